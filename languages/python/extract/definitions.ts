/** Functions and classes. */
import { isNotebook } from "../../../project/notebook.ts";
import type { TestRole, Visibility } from "../../../schema/vocabulary.ts";
import { publishContract } from "../../common/structural.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, has, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { passing, takesAnyArguments } from "../../facts/notes.ts";
import { dedent, headLine } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import { annotation } from "./annotations.ts";
import { expression } from "./expressions.ts";
import { statements } from "./statements.ts";
import { CLASS_METHOD, FIXTURE, STATIC_METHOD, isPrivateName, op, protocols } from "../vocabulary.ts";
import { isUnconditional } from "./bindings.ts";
import { containerOf } from "./containers.ts";
import { noteTable } from "./models.ts";
import { type Walk } from "./walk.ts";

const HOOKS =
  /^((async)?(setUp|SetUp|tearDown|TearDown)(Class|Module)?|(setup|teardown)(_(module|class|method|function))?)$/;
const IMPLICIT_CLASS_METHODS = /^__(new|init_subclass|class_getitem)__$/;

export function visibilityOf(w: Walk, name: string, owner: Decl): { flags: number; visibility: Visibility } {
  const isPublic = owner.kind === "file" && w.all ? w.all.has(name) : !isPrivateName(name);
  return {
    flags: isPublic ? Flag.Exported : 0,
    visibility: isPublic ? "public" : isPrivateName(name) ? "private" : "internal",
  };
}

const stringValue = ({ tree }: Walk, node: Node | undefined): string => tree.text(tree.child(node, "string_content"));

function docstring(w: Walk, statement: Node | undefined): string | undefined {
  const string = w.tree.type(statement) === "expression_statement" ? w.tree.first(statement) : undefined;
  return w.tree.type(string) === "string" ? dedent(stringValue(w, string)) : undefined;
}

/** A variable is documented by a string that follows its assignment. */
export function docstringAfter(w: Walk, assignment: Node): string | undefined {
  const statement = w.tree.parent(assignment)!;
  return w.tree.type(statement) === "expression_statement" ? docstring(w, w.tree.next(statement)) : undefined;
}

/** The last part of a decorator's name: `fixture` for `@pytest.fixture(scope="module")`. */
const decoratorName = (text: string): string => /(\w*)\s*(\(|$)/.exec(text)![1]!;

function applyDecorators(w: Walk, decl: Decl, decorators: readonly Node[]): void {
  const { b, tree } = w;
  for (const decorator of decorators) {
    const node = tree.first(decorator);
    const value = expression(w, node);
    if (value.kind === "name" || value.kind === "member") b.call(value, [], decorator);
    decl.decorators = decl.decorators.concat(value);
    // The outermost decorator has the last word on what the name stands for.
    if (decl.kind === "function") decl.context ??= op({ name: "decorated", decorator: value });
    const args = tree.children(tree.field(node, "arguments"));
    if (decoratorName(tree.text(node)) === "usefixtures")
      for (const arg of args) requestFixture(w, decl, stringValue(w, arg), arg);
    if (value.kind === "call" && E.nameOf(value.callee) === "parametrize") noteCases(w, decl, value, args[0]);
    const alias = args.find((arg) => tree.text(tree.field(arg, "name")) === "name");
    if (has(decl, FIXTURE) && alias !== undefined)
      addMember(decl.parent!, decl, stringValue(w, tree.field(alias, "value")));
  }
}

const NO_CASES: ReadonlyMap<string, Expr> = new Map();

/** The parameters that `@pytest.mark.parametrize` fills, with their values. Those that are `indirect` are fixtures. */
function noteCases(w: Walk, test: Decl, { args }: CallExpr, written: Node | undefined): void {
  const [, cases] = args;
  if (!cases || cases.kind === "named" || args.some((arg) => arg.kind === "named" && arg.name === "indirect")) return;
  const text = w.tree.text(written);
  const names = /^[([]?\s*["']/.test(text) ? (text.match(/\w+/g) ?? []) : [];
  const isAlone = names.length === 1 && w.tree.type(written) === "string";
  const each = E.element(cases);
  const entries = names.map((name, i): [string, Expr] => [name, isAlone ? each : E.item(each, i)]);
  w.parametrized.set(test, new Map([...(w.parametrized.get(test) ?? []), ...entries]));
}

function requestFixture(w: Walk, user: Decl, name: string, at: Node): Expr {
  return w.b.refer("value", op({ name: "fixture", requested: name, user }), name, w.tree.start(at));
}

function typeParameters(w: Walk, owner: Decl, list: Node | undefined): void {
  const { b, tree } = w;
  for (const item of tree.children(list)) {
    const inner = tree.first(item);
    const [name, bound] = tree.type(inner) === "constrained_type" ? tree.children(inner) : [inner];
    const parameter = b.typeParameter(tree.text(name).replace(/^\*+/, ""), { owner, spaces: Space.Any });
    if (bound !== undefined) parameter.bases = [annotation(w, bound)];
  }
}

/** Declares a function's parameters. Their defaults are evaluated outside it. */
export function parameters(w: Walk, fn: Decl, list: Node | undefined): void {
  const { b, tree } = w;
  const takesFixtures = has(fn, FIXTURE) || b.symbols.get(fn)?.testRole === "case";
  const cases = w.parametrized.get(fn) ?? NO_CASES;
  let isPastStar = false;
  for (const node of tree.children(list)) {
    isPastStar ||= tree.type(node) === "keyword_separator";
    if (tree.type(node) === "positional_separator") for (const each of fn.params) passing.set(each, "by position");
    const isWrapped = tree.type(node).endsWith("_parameter");
    const pattern = isWrapped ? (tree.field(node, "name") ?? tree.first(node)) : node;
    if (pattern === undefined || tree.type(pattern).endsWith("_separator")) continue;
    const isRest = tree.type(pattern).endsWith("splat_pattern");
    const name = tree.text(isRest ? tree.first(pattern) : pattern);
    const [typeNode, defaultNode] = [tree.field(node, "type"), tree.field(node, "value")];
    const initial = expression(w, defaultNode);
    b.passed(initial);
    const type = typeNode === undefined ? undefined : b.header(fn, () => annotation(w, typeNode));
    const parameter = b.parameter(name, {
      owner: fn,
      type,
      flags: isRest ? Flag.Rest : defaultNode === undefined ? 0 : Flag.Optional,
    });

    if (isPastStar) passing.set(parameter, "by name");
    if (isRest) {
      const each = type ? E.instance(type) : E.UNKNOWN;
      const isList = tree.type(pattern) === "list_splat_pattern";
      const declared = isList ? containerOf("tuple", [each]) : containerOf("dict", [E.literal("str"), each]);
      const given = isList ? E.rest(E.given(fn, "*"), fn.params.length - 1) : E.given(fn, "**");
      takesAnyArguments.set(fn, true);
      passing.set(parameter, isList ? "by position" : "by name");
      isPastStar = true;
      b.local(name, { owner: fn, value: type ? declared : E.union([declared, given]) });
    } else if (
      fn.params.length === 1 &&
      fn.parent!.kind === "class" &&
      fn.kind !== "lambda" &&
      !has(fn, STATIC_METHOD)
    ) {
      const onClass = has(fn, CLASS_METHOD) || IMPLICIT_CLASS_METHODS.test(fn.name);
      parameter.flags |= Flag.Receiver | (onClass ? Flag.Static : 0);
      parameter.type = undefined;
      parameter.values = [onClass ? E.selfClass(fn.parent!) : E.self(fn.parent!)];
      // With `self: T`, the function's `T` is the type of the receiver.
      parameter.bases = type ? [type] : [];
    } else if (takesFixtures && cases.has(name)) {
      b.assign(parameter, cases.get(name)!);
    } else if (takesFixtures && defaultNode === undefined) {
      b.assign(parameter, op({ name: "provided", fixture: requestFixture(w, fn, name, pattern) }));
    } else if (
      initial.kind === "text" ||
      initial.kind === "call" ||
      initial.kind === "name" ||
      initial.kind === "member"
    ) {
      b.assign(parameter, initial);
    }
  }
}

const FIXTURE_DECORATOR = /^@(pytest\w*\.)?(yield_)?fixture\b/;

/** The framework whose tests the current scope holds. */
function frameworkHere({ b }: Walk): string | undefined {
  if (b.scope.kind === "file") return has(b.root, Flag.Test) && !isNotebook(b.outline.path) ? "pytest" : undefined;
  return b.scope.kind === "class" ? b.symbols.get(b.scope)?.testFramework : undefined;
}

function testRoleOf(w: Walk, name: string, fixture: string | undefined): TestRole | undefined {
  if (fixture) return /autouse\s*=\s*True/.test(fixture) ? "hook" : "fixture";
  if (!frameworkHere(w)) return undefined;
  return name.startsWith("test") ? "case" : HOOKS.test(name) ? "hook" : undefined;
}

function flagsOfDecorator(name: string): number {
  if (name === "overload") return Flag.Declaration;
  return name === "abstractmethod" ? Flag.Abstract : /property$/i.test(name) ? Flag.Property : 0;
}

/** What functions and classes have in common. */
interface Head {
  readonly outer: Node;
  readonly body: Node | undefined;
  readonly doc: string | undefined;
  readonly signature: string;
  readonly decoratorNodes: readonly Node[];
  readonly decorators: readonly string[];
}

function head(w: Walk, node: Node): Head {
  const { tree } = w;
  const outer = tree.type(tree.parent(node)) === "decorated_definition" ? tree.parent(node)! : node;
  const decoratorNodes = outer === node ? [] : tree.children(outer).filter((child) => tree.type(child) === "decorator");
  const body = tree.field(node, "body");
  const signature = headLine(tree.source.slice(tree.start(node), tree.start(tree.child(node, ":") ?? body ?? node)));
  const decorators = decoratorNodes.map((decorator) => `@${headLine(tree.text(tree.first(decorator)))}`);
  return { outer, body, doc: docstring(w, tree.first(body)), signature, decoratorNodes, decorators };
}

export function functionDefinition(w: Walk, node: Node): void {
  const { b, tree } = w;
  const nameNode = tree.field(node, "name");
  if (nameNode === undefined) return;
  const name = tree.text(nameNode);
  const { outer, body, doc, signature, decoratorNodes, decorators } = head(w, node);
  const names = decorators.map(decoratorName);
  const inClass = b.scope.kind === "class";
  const kind = !inClass ? "function" : name === "__init__" || name === "__new__" ? "constructor" : "method";
  const isAccessor = names.includes("setter") || names.includes("deleter");
  const fixture = decorators.find((text) => FIXTURE_DECORATOR.test(text));
  const testRole = testRoleOf(w, name, fixture);
  const { flags, visibility } = visibilityOf(w, name, b.scope);
  const decorated = names.reduce((all, each) => all | flagsOfDecorator(each), 0) & (inClass ? ~0 : ~Flag.Property);

  const fn = b.symbol(kind, nameNode, node, {
    outer,
    doc,
    signature,
    decorators,
    visibility,
    testRole,
    testFramework: fixture ? "pytest" : testRole && frameworkHere(w),
    unnamed: isAccessor || (name === "_" && names.includes("register")),
    overload: decorated & Flag.Declaration ? tree.text(tree.field(node, "parameters")).replace(/\s/g, "") : undefined,
    flags: flags | decorated | Flag.Hoisted | (fixture ? FIXTURE : 0) | (testRole ? Flag.Test : 0),
  });
  fn.flags |= names.includes("staticmethod") ? STATIC_METHOD : names.includes("classmethod") ? CLASS_METHOD : 0;

  b.crediting(fn, () => {
    applyDecorators(w, fn, decoratorNodes);
    typeParameters(w, fn, tree.field(node, "type_parameters"));
    parameters(w, fn, tree.field(node, "parameters"));
  });
  const returnType = tree.field(node, "return_type");
  if (returnType !== undefined) fn.type = b.header(fn, () => annotation(w, returnType));
  if (inClass && !isAccessor) b.locals.declare(b.scope, fn, name);
  const replaced = b.scope === b.root && isUnconditional(w, node) ? b.root.members!.get(name)?.at(-2) : undefined;
  // The module's statements between the two definitions call the earlier one.
  if (replaced?.kind === "function" && !has(replaced, Flag.Declaration))
    for (const each of [replaced, fn]) b.locals.declare(b.root, each, name);
  b.within(fn, () => statements(w, body));
}

export function classDefinition(w: Walk, node: Node): void {
  const { b, tree } = w;
  const nameNode = tree.field(node, "name");
  if (nameNode === undefined) return;
  const name = tree.text(nameNode);
  const { decoratorNodes, ...options } = head(w, node);
  const baseNodes = tree.children(tree.field(node, "superclasses"));
  const baseNames = baseNodes.map((base) => tree.text(base));
  const inTests = has(b.root, Flag.Test);
  const isUnittest = baseNames.some((base) => (inTests ? /Test(Case|s|Base)?$/ : /\bunittest\.TestCase$/).test(base));
  const testFramework = isUnittest
    ? "unittest"
    : inTests && /^Test|Tests?(Mixin|Case)?$/.test(name)
      ? "pytest"
      : undefined;
  const { flags, visibility } = visibilityOf(w, name, b.scope);

  // `class A(A)` extends an earlier `A`, which only a name recorded before the class can see.
  const earlier = baseNames.includes(name)
    ? (b.scope.members?.get(name)?.at(-1) ?? b.locals.find(b.scope, name))
    : undefined;
  const type = b.symbol("class", nameNode, node, {
    ...options,
    visibility,
    testFramework,
    testRole: testFramework && "suite",
    flags: flags | Flag.Shallow | Flag.Hoisted | (testFramework ? Flag.Test : 0),
  });
  if (b.scope.kind === "class") b.locals.declare(b.scope, type, name);
  b.crediting(type, () => {
    applyDecorators(w, type, decoratorNodes);
    typeParameters(w, type, tree.field(node, "type_parameters"));
  });
  const readBase = (base: Node): Expr => {
    if (tree.text(base) === name) return earlier ? E.decl(earlier) : E.UNKNOWN;
    return tree.type(base) === "subscript" ? annotation(w, base) : expression(w, base);
  };
  const bases =
    type.typeParams.length > 0
      ? b.header(type, () => baseNodes.map(readBase))
      : b.crediting(type, () => baseNodes.map(readBase));
  type.bases = bases.filter((base) => base.kind !== "named" && base.kind !== "spread");

  const lateFields: (() => void)[] = [];
  w.lateFields.set(type, lateFields);
  b.within(type, () => statements(w, options.body));
  noteTable(w, type, baseNames);
  if (baseNames.some((base) => /^(t\w*\.)?Protocol\b/.test(base))) publishContract(b, type, protocols);
  for (const declare of lateFields) declare();
}

export function typeAlias(w: Walk, node: Node): void {
  const { b, tree } = w;
  const [left, right] = tree.children(node);
  const generic = tree.child(left, "generic_type");
  const name = tree.first(generic ?? left);
  if (name === undefined || right === undefined) return;
  const alias = b.symbol("type", name, node, visibilityOf(w, tree.text(name), b.scope));
  typeParameters(w, alias, tree.child(generic, "type_parameter"));
  alias.type = b.header(alias, () => annotation(w, right));
}
