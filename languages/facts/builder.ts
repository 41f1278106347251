import type { RefKind, SymbolKind } from "../../schema/vocabulary.ts";
import type { Node, Tree } from "../syntax/tree.ts";
import * as E from "./expr.ts";
import { Lines } from "./lines.ts";
import { Locals } from "./locals.ts";
import {
  Flag,
  NONE,
  Space,
  WILDCARD,
  addMember,
  addTo,
  enclosing,
  isFunction,
  isLocal,
  isModule,
  isTypeBody,
  newDecl,
  standsFor,
} from "./model.ts";
import type { Bodies, CallExpr, Decl, DeclKind, Expr, Import, NameExpr, Outline, RecordedUse, Store } from "./model.ts";
import { isStoredIn, isUntyped } from "./notes.ts";
import type { SymbolDraft } from "./symbols.ts";
import { headLine } from "./text.ts";

export interface DeclOptions {
  flags?: number;
  spaces?: number;
  type?: Expr | undefined;
  value?: Expr | undefined;
  /** The scope to declare it in. Default: the current one. */
  owner?: Decl | undefined;
  /** Code cannot refer to it by its name. */
  unnamed?: boolean;
}

export interface SymbolOptions
  extends DeclOptions, Partial<Omit<SymbolDraft, "decl" | "nameAt" | "start" | "end" | "branches">> {
  /** Default: the text of the name's node. */
  name?: string;
  /** The signature, unless it is given, runs from the start of the definition to this. */
  body?: Node | undefined;
  /** A wrapper or decorator at which the symbol's text begins. */
  outer?: Node | undefined;
}

export interface ImportOptions extends Partial<Omit<Import, "line" | "col">> {
  specifier: string;
  module: Expr;
}

const NO_OPTIONS: DeclOptions = {};

/** `concat` calls into the runtime, which takes several times as long. */
const appended = <Item>(items: readonly Item[], item: Item): Item[] => (items.length === 0 ? [item] : [...items, item]);

const holdsMembers = (scope: Decl): boolean => isModule(scope) || isTypeBody(scope) || scope.kind === "type";

/** Collects the facts of one file as an extractor walks its tree. */
export class Builder {
  readonly root: Decl;
  /** The innermost scope at this point of the walk. */
  scope: Decl;
  readonly lines: Lines;
  readonly symbols = new Map<Decl, SymbolDraft>();
  readonly locals = new Locals();
  private readonly bodies: Bodies = { definitions: [], imports: [], stores: [], spans: [], references: [] };
  /** Whether the file has imported a framework so far. More of its values are then worth keeping. */
  importsFramework = false;
  private source: SymbolDraft | undefined;

  constructor(
    readonly outline: Outline,
    /** The tree that is being walked. It may be that of an altered text; `text` is the file's own. */
    public tree: Tree,
    readonly text: string,
    /** Matches the specifiers by which a file imports a framework. */
    private readonly frameworkImports?: RegExp,
  ) {
    this.root = this.scope = outline.root;
    this.lines = new Lines(text);
  }

  /** Declares a member, in a scope that has members, or else a local. */
  declare(kind: DeclKind, name: string, options: DeclOptions = NO_OPTIONS, spaces: number = Space.Any): Decl {
    const owner = options.owner ?? this.scope;
    const decl = newDecl(kind, name, this.outline, owner);
    decl.flags = options.flags ?? 0;
    decl.spaces = options.spaces ?? spaces;
    decl.type = options.type;
    if (options.value) this.assign(decl, options.value);
    if (options.unnamed || name === "") return decl;
    if (name === WILDCARD) owner.flags |= holdsMembers(owner) ? 0 : Flag.Lexical;
    const isHidden = kind === "local" || kind === "parameter" || kind === "type_parameter" || !holdsMembers(owner);
    if (isHidden && name !== WILDCARD) this.locals.declare(owner, decl, name);
    else addMember(owner, decl);
    return decl;
  }

  /** Declares something that is a row of `symbols`. `node` is its whole definition. */
  symbol(kind: SymbolKind, nameNode: Node, node: Node, options: SymbolOptions = {}): Decl {
    const { tree } = this;
    const decl = this.declare(kind, options.name ?? tree.text(nameNode), options);
    const signatureEnd = options.body === undefined ? tree.end(node) : tree.start(options.body);
    this.symbols.set(decl, {
      decl,
      nameAt: tree.start(nameNode),
      start: Math.min(tree.start(options.outer ?? node), tree.start(node)),
      end: tree.end(node),
      signature: options.signature ?? headLine(this.text.slice(tree.start(node), signatureEnd)),
      doc: options.doc,
      decorators: options.decorators,
      visibility: options.visibility,
      overload: options.overload,
      qualifier: options.qualifier,
      testRole: options.testRole,
      testFramework: options.testFramework,
      feature: options.feature,
      branches: 0,
    });
    this.relate(decl, nameNode);
    return decl;
  }

  /** Has the linker look for the relations of a declaration. Symbols are included already; impls are not. */
  relate(decl: Decl, at: Node): void {
    this.bodies.definitions.push({ decl, line: this.lines.lineAt(this.tree.start(at)) });
  }

  local(name: string, options: DeclOptions = NO_OPTIONS): Decl {
    return this.declare("local", name, options, Space.Value);
  }

  /** Adds a parameter to the function that is the current scope. */
  parameter(name: string, options: DeclOptions = NO_OPTIONS): Decl {
    const decl = this.declare("parameter", name, options, Space.Value);
    decl.parent!.params = appended(decl.parent!.params, decl);
    return decl;
  }

  typeParameter(name: string, options: DeclOptions = NO_OPTIONS): Decl {
    const decl = this.declare("type_parameter", name, { spaces: Space.Type, flags: Flag.Hoisted, ...options });
    decl.parent!.typeParams = appended(decl.parent!.typeParams, decl);
    return decl;
  }

  /** A function without a name, or a function type, as a value. `walk` reads its parts inside it. */
  lambda(walk: (fn: Decl) => void): Expr {
    const fn = this.declare("lambda", "");
    this.within(fn, () => walk(fn));
    return E.decl(fn);
  }

  /** Records something that a variable is given, or that a function returns. */
  assign(decl: Decl, value: Expr): void {
    if (isFunction(decl)) E.expect(value, E.returned(decl));
    else if (decl.type) E.expect(value, E.instance(decl.type));
    // With a declared type nobody asks for the values, and without them the outline is smaller and changes less.
    if (value === E.UNKNOWN) return;
    if (decl.type) {
      const isWanted = this.importsFramework || value.kind === "text";
      if (isWanted && decl.initials.length < MOST_VALUES) decl.initials = appended(decl.initials, value);
      return;
    }
    if (decl.values.length > 0 && isUntyped.of(this.root)) this.store(E.decl(decl), value);
    if (decl.values.length < MOST_VALUES) decl.values = appended(decl.values, value);
  }

  /** Tells inference that a value is put into a variable, a member, or the `element` of a container. */
  store(target: Expr, value: Expr): void {
    if (!E.isConstant(value)) this.bodies.stores.push({ target, value });
  }

  /** Records what the enclosing function returns. */
  returns(value: Expr): void {
    const fn = enclosing(this.scope, isFunction);
    if (fn) this.assign(fn, value);
  }

  /** Walks a part of the tree inside a scope. References are credited to the innermost symbol. */
  within<Result>(scope: Decl, walk: () => Result): Result {
    const { scope: outerScope, source: outerSource } = this;
    this.scope = scope;
    this.source = this.symbols.get(scope) ?? outerSource;
    const before = this.bodies.references.length;
    const result = walk();
    if (scope.kind === "lambda") this.noteSpan(scope, before);
    this.scope = outerScope;
    this.source = outerSource;
    return result;
  }

  private noteSpan(decl: Decl, firstReference: number): void {
    const { references, spans } = this.bodies;
    let [start, end] = [Infinity, -1];
    for (let i = firstReference; i < references.length; i++) {
      start = Math.min(start, references[i]!.offset);
      end = Math.max(end, references[i]!.offset);
    }
    if (end >= 0) spans.push({ decl, line: this.lines.lineAt(start), endLine: this.lines.lineAt(end) });
  }

  block<Result>(walk: () => Result): Result {
    return this.within(newDecl("block", "", this.outline, this.scope), walk);
  }

  /** Credits references to a symbol without entering its scope, as for its decorators or its initialiser. */
  crediting<Result>(symbol: Decl, walk: () => Result): Result {
    const { source } = this;
    this.source = this.symbols.get(symbol) ?? source;
    const result = walk();
    this.source = source;
    return result;
  }

  /** Walks a type's bases and bounds, which see its type parameters but not its members. */
  header<Result>(type: Decl, walk: () => Result): Result {
    const scope = newDecl("block", "", this.outline, type.parent);
    this.locals.share(type, scope);
    return this.within(type, () => this.within(scope, walk));
  }

  /** Counts a branch towards the complexity of the enclosing symbol. */
  branch(): void {
    if (this.source) this.source.branches++;
  }

  /** A name as seen from the current scope, with no reference recorded. */
  lookUp(name: string, space: number = Space.Value): NameExpr {
    const expr = E.name(name, space, this.scope);
    this.locals.use(expr);
    return expr;
  }

  /** A use of the name that a node spells. */
  name(node: Node, space: number = Space.Value): Expr {
    const name = this.tree.text(node);
    return this.use(this.lookUp(name, space), node, space, name);
  }

  /** A use of the member that a node names, unless the node is missing. */
  member(object: Expr, node: Node | undefined, space: number = Space.Value): Expr {
    if (node === undefined) return E.UNKNOWN;
    const name = this.tree.text(node);
    return this.use(E.member(object, name, space), node, space, name);
  }

  /** Records that a node is a use of whatever an expression names. */
  use(expr: Expr, node: Node, space: number = Space.Value, name: string = this.tree.text(node)): Expr {
    return this.refer(space === Space.Type ? "type" : "value", expr, name, this.tree.start(node));
  }

  /** Records a reference at an offset, and returns its expression. */
  refer(kind: RefKind, expr: Expr, name: string, offset: number): Expr {
    const reference: RecordedUse = { kind, expr, name, offset, source: this.source?.decl };
    this.bodies.references.push(reference);
    if (expr !== E.UNKNOWN) expr.use = reference;
    return expr;
  }

  /** A call site. The callee's reference becomes the call's; a callee without a name gets one at `node`. */
  call(callee: Expr, args: readonly Expr[], node: Node, isConstruction: boolean = false): CallExpr {
    const call = E.call(callee, args, isConstruction);
    const reference = referenceOf(callee);
    if (reference && reference.kind !== "call") {
      reference.kind = "call";
      reference.expr = call;
    } else {
      this.refer("call", call, "()", this.tree.start(node));
    }
    for (let i = 0; i < args.length; i++) this.passed(args[i]!);
    return call;
  }

  /** Marks a value as passed on or stored, which makes the reference to a function a `callback`. */
  passed(value: Expr): Expr {
    const reference = referenceOf(value);
    if (reference?.kind === "value") reference.kind = "callback";
    return value;
  }

  /** Records a row of `imports`. To bind a name to what is imported, declare an `import` as well. */
  import(node: Node, options: ImportOptions): void {
    const { specifier, module, name = null, alias = null, isReexport = false, feature = null, target } = options;
    const offset = this.tree.start(node);
    this.importsFramework ||= this.frameworkImports?.test(specifier) ?? false;
    const [line, col] = [this.lines.lineAt(offset), this.lines.columnAt(offset)];
    this.bodies.imports.push({
      line,
      col,
      specifier,
      name,
      alias: alias === name ? null : alias,
      isReexport,
      isTypeOnly: options.isTypeOnly ?? false,
      isDeferred: options.isDeferred ?? false,
      usedIn: options.usedIn ?? Space.Any,
      feature,
      module,
      target,
    });
  }

  /** Lets other files find a declaration by a key. Begin the key with the language's family. */
  publish(key: string, decl: Decl): void {
    addTo(this.outline.published, key, decl);
  }

  finish(): Bodies {
    this.locals.bindAll();
    const mayNameSymbol = ({ expr }: RecordedUse): boolean => {
      const decl = expr.kind === "name" ? expr.local : expr.kind === "decl" ? expr.decl : undefined;
      if (decl) return decl.kind === "import" || this.symbols.has(standsFor(decl));
      return expr.kind !== "member" || expr.object !== E.UNKNOWN;
    };
    // Only one that is passed to a call can be a handler, and the others need not be stored at all.
    const spans = this.bodies.spans.filter(({ decl }) => decl.context?.kind === "argument");
    return {
      ...this.bodies,
      spans,
      stores: this.usefulStores(),
      references: this.bodies.references.filter(mayNameSymbol),
    };
  }

  /** The further values of a local are worth a round of inference only if it, or one of its methods, is called. */
  private usefulStores(): Store[] {
    const { stores, references } = this.bodies;
    const called = new Set<Decl | undefined>();
    for (const { expr } of stores.length > 0 ? references : NONE)
      if (expr.kind === "call") called.add(localOf(expr.callee.kind === "member" ? expr.callee.object : expr.callee));
    return stores.filter(({ target }) => {
      const local = localOf(target.kind === "element" ? target.collection : target);
      const isUseful = !local || target.kind === "element" || called.has(local);
      if (local && isUseful) isStoredIn.set(local, true);
      return isUseful;
    });
  }
}

const MOST_VALUES = 6;

function localOf(expr: Expr): Decl | undefined {
  const decl = expr.kind === "name" ? expr.local : expr.kind === "decl" ? expr.decl : undefined;
  return decl && isLocal(decl) ? decl : undefined;
}

function referenceOf(expr: Expr): RecordedUse | undefined {
  if (expr.kind === "generic") return referenceOf(expr.base);
  return expr.kind === "named" || expr.kind === "spread" ? referenceOf(expr.value) : expr.use;
}
