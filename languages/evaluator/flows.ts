/**
 * The **flows** of a file: which of the project's types it puts into which slots. `Client(Wire())` puts a `Wire` into the
 * first parameter of `Client`'s constructor, and `self.open.append(chan)` puts `chan` among the elements of `open`.
 * `slots.ts` is the other side, which reads them in the next round.
 */
import type { DecodedBodies } from "../facts/decode.ts";
import { isConstant } from "../facts/expr.ts";
import {
  Flag,
  NONE,
  Space,
  has,
  isFunction,
  isLocal,
  type CallExpr,
  type Decl,
  type Expr,
  type Store,
} from "../facts/model.ts";
import { isStoredIn, isUntyped, takesAnyArguments } from "../facts/notes.ts";
import { asCallable, callsOf, chooseOverload, type Signature } from "./calls.ts";
import { evaluate, evaluateAll, lookUp, valueOf } from "./evaluate.ts";
import { basesOf, memberOf } from "./members.ts";
import type { OpenFile } from "./outline-index.ts";
import type { Linker } from "./policy.ts";
import { isInUntypedCode, isOwnType, type Part } from "./slots.ts";
import { isStandIn, ofProject, storeType, type StoredType } from "./stored-types.ts";
import {
  instanceOf,
  isTyped,
  optionsOf,
  staticOf,
  type Maybe,
  type Meaning,
  type Typed,
  type Value,
} from "./values.ts";

/** A slot, and a stored type as JSON. */
export type Flow = readonly [slot: string, type: string];

/** What a call hands over. Each is evaluated only if some parameter wants it. */
interface Arguments {
  readonly positional: (() => Maybe)[];
  readonly named: Map<string, () => Maybe>;
}

const isPositional = ({ kind }: Expr): boolean => kind !== "named" && kind !== "spread";

/** As JSON; undefined if nothing in it is the project's. */
function spellStored(stored: StoredType): string | undefined {
  const type = ofProject(stored);
  return type ? JSON.stringify(type) : undefined;
}

const spellInstance = (cx: Linker, type: Decl): string | undefined => spellStored(storeType(cx, instanceOf(type)));

function spell(cx: Linker, value: Value): string | undefined {
  if (value.kind === "external") return undefined;
  // Most are instances of a plain class, whose spelling is always the same.
  const isPlain = value.kind === "instance" && value.decl.kind === "class" && value.args.length === 0;
  return isPlain ? cx.memo.derived(value.decl, "spelled", spellInstance, cx) : spellStored(storeType(cx, value));
}

/** Collects the flows of one file. */
export class Flows {
  /** By address, and then by part. */
  private readonly found = new Map<string, Map<Part, Set<string>>>();

  constructor(
    private readonly cx: Linker,
    private readonly isTest: boolean,
  ) {}

  /** Tests give no types to the code that they test, or their doubles would become its callees. */
  private accepts(owner: Decl): boolean {
    return !owner.file.isPrelude && (!this.isTest || has(owner.file.root, Flag.Test));
  }

  add(owner: Decl, part: Part, value: Maybe): void {
    if (!value || !this.accepts(owner) || (isLocal(owner) && !isStoredIn.of(owner))) return;
    if (value.kind !== "union") return this.addSpelled(owner, part, spell(this.cx, value));
    for (const option of value.items) this.addSpelled(owner, part, option && spell(this.cx, option));
  }

  private addSpelled(owner: Decl, part: Part, type: string | undefined): void {
    if (type === undefined) return;
    const address = this.cx.index.addressOf(owner);
    let parts = this.found.get(address);
    if (!parts) this.found.set(address, (parts = new Map()));
    const types = parts.get(part);
    if (types) types.add(type);
    else parts.set(part, new Set<string>().add(type));
  }

  /** A call as it is written. */
  read(expr: CallExpr): void {
    for (const call of callsOf(this.cx, expr)) {
      if (call.choice) this.pass(call.choice.signature, call.args);
      this.cx.policy.inference!.flows?.(this.cx, call, this);
    }
  }

  /** A call of whatever functions a value may be. */
  call(callee: Maybe, args: readonly Expr[]): void {
    for (const option of optionsOf(callee)) {
      const fn = asCallable(this.cx, option);
      const choice = fn && chooseOverload(this.cx, fn, args);
      if (choice) this.pass(choice.signature, args);
    }
  }

  pass({ decl: fn, params }: Signature, args: readonly Expr[]): void {
    if (args.length === 0 || !this.accepts(fn) || !isInUntypedCode(fn)) return;
    const filled = fn.params.length - params.length;
    if (!args.every(isPositional)) return this.passAny(fn, params, this.spreadOut(args));
    for (let i = 0; i < args.length && i < params.length && !has(params[i]!, Flag.Rest); i++)
      if (!params[i]!.type) this.add(fn, filled + i, evaluate(this.cx, args[i]));
    if (takesAnyArguments.of(fn)) this.addAll(fn, filled, evaluateAll(this.cx, args));
  }

  private passAny(fn: Decl, params: readonly Decl[], { positional, named }: Arguments): void {
    const filled = fn.params.length - params.length;
    let isPastRest = false;
    params.forEach((parameter, i) => {
      isPastRest ||= has(parameter, Flag.Rest);
      const given = named.get(parameter.name) ?? (isPastRest ? undefined : positional[i]);
      named.delete(parameter.name);
      if (!parameter.type) this.add(fn, filled + i, given?.());
    });
    if (!takesAnyArguments.of(fn)) return;
    this.addAll(
      fn,
      filled,
      positional.map((given) => given()),
    );
    const members = [...named].map(([name, given]) => [name, storeType(this.cx, given(), 1)] as const);
    this.addSpelled(fn, "**", spellStored({ kind: "object", path: fn.file.path, members }));
  }

  /** All the arguments by position, after those that the receiver has `filled`. */
  private addAll(fn: Decl, filled: number, values: readonly Maybe[]): void {
    if (values.some(Boolean)) this.add(fn, "*", { kind: "tuple", items: [...new Array<Maybe>(filled), ...values] });
  }

  /** After a spread of unknown length, no position is known. */
  private spreadOut(args: readonly Expr[]): Arguments {
    const { cx } = this;
    const given: Arguments = { positional: [], named: new Map() };
    let isCounted = true;
    for (const arg of args) {
      if (arg.kind === "named") given.named.set(arg.name, () => evaluate(cx, arg.value));
      else if (arg.kind !== "spread" && isCounted) given.positional.push(() => evaluate(cx, arg));
      if (arg.kind !== "spread") continue;
      for (const whole of optionsOf(evaluate(cx, arg.value))) {
        if (whole.kind === "tuple" && isCounted) given.positional.push(...whole.items.map((item) => () => item));
        for (const name of whole.kind === "instance" && isStandIn(whole.decl) ? whole.decl.members!.keys() : [])
          given.named.set(name, () => valueOf(cx, memberOf(cx, whole, name, Space.Value)));
      }
      isCounted = false;
    }
    return given;
  }

  store({ target, value }: Store): void {
    const { cx } = this;
    const into = (holder: Meaning, part: Part): void => {
      const decl = holder?.kind === "found" ? holder.decls[0]! : undefined;
      const isVariable = decl && !isFunction(decl) && decl.kind !== "class" && !isStandIn(decl);
      if (decl && !decl.type && (isVariable || target.kind === "decl") && this.accepts(decl))
        this.add(decl, part, evaluate(cx, value));
    };
    const place = target.kind === "element" ? target.collection : target;
    const part = target.kind === "element" ? "element" : "value";
    if (place.kind !== "member") return into(lookUp(cx, place), part);
    for (const object of optionsOf(evaluate(cx, place.object)).filter(isOwnType)) {
      const member = cx.policy.member!(cx, object, place.name, place.spaces);
      if (member?.kind === "found") into(member, part);
      else if (part === "value" && !isStandIn(object.decl)) this.attach(object, place.name, evaluate(cx, value));
    }
  }

  /** A member that its type does not declare. A function that is put there is called on that type. */
  attach(object: Typed, name: string, value: Maybe): void {
    this.add(object.decl, `.${object.kind === "static" ? "static " : ""}${name}`, value);
  }

  all(): Flow[] {
    const flows: Flow[] = [];
    this.found.forEach((parts, address) =>
      parts.forEach((types, part) => types.forEach((type) => flows.push([`${address} ${part}`, type]))),
    );
    return flows;
  }
}

function importsTests(cx: Linker, { imports }: DecodedBodies): boolean {
  const isOfTests = (module: Maybe): boolean => isTyped(module) && has(module.decl.file.root, Flag.Test);
  return imports.some(({ module }) => optionsOf(evaluate(cx, module)).some(isOfTests));
}

const takesTypes = (decl: Decl): boolean => decl.kind === "class" || decl.params.length > 0;

/** A parameter of a test that its runner fills, as a fixture does, may hold test code of any other file. */
const isFilledByRunner = (decl: Decl): boolean =>
  has(decl, Flag.Test) && decl.params.some((each) => !has(each, Flag.Receiver) && each.values.length > 0);

/**
 * Tests mostly call the code under test, to which they give nothing. This tells the calls that may be of test code.
 * A helper is at most one dot away; and in a file that sees no other tests, it has a name that the file declares.
 */
function mayCallTests(
  cx: Linker,
  { definitions, decls }: DecodedBodies,
  seesTests: boolean,
): (call: CallExpr) => boolean {
  const isAlone = !seesTests && !definitions.some(({ decl }) => isFilledByRunner(decl));
  const declared = new Set<string>();
  for (const decl of isAlone ? decls : NONE)
    if (decl && decl.kind !== "import" && !isLocal(decl)) declared.add(decl.name);
  return ({ callee }) => {
    if (callee.kind === "member" && callee.object.kind === "call") return false;
    if (!isAlone || (callee.kind !== "name" && callee.kind !== "member")) return true;
    return declared.has(callee.name) || cx.policy.inference!.passesOn?.test(callee.name) === true;
  };
}

export function flowsOf(cx: Linker, { outline, bodies }: OpenFile): Flow[] {
  const isTest = has(outline.root, Flag.Test);
  const flows = new Flows(cx, isTest);
  const seesTests = isTest && importsTests(cx, bodies);
  const hasHelpers = seesTests || bodies.stores.length > 0 || bodies.definitions.some(({ decl }) => takesTypes(decl));
  if (isTest && !hasHelpers) return [];
  for (const store of bodies.stores) cx.memo.guarded(() => flows.store(store));
  if (!isUntyped.of(outline.root)) return flows.all();
  for (const { decl } of bodies.definitions) {
    if (decl.bases.length === 0) continue;
    const bases = cx.memo.guarded(() => basesOf(cx, decl).filter(isOwnType));
    for (const base of bases ?? []) {
      flows.add(base.decl, "heirs", staticOf(decl));
      flows.add(decl, "bases", staticOf(base.decl));
    }
  }
  const calls = isTest ? bodies.calls().filter(mayCallTests(cx, bodies, seesTests)) : bodies.calls();
  for (const expr of calls) if (!expr.args.every(isConstant)) cx.memo.guarded(() => flows.read(expr));
  return flows.all();
}
