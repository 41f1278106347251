/**
 * The **flows** of a file: which of the project's types it puts into which slots. `Client(Wire())` puts a `Wire` into the
 * first parameter of `Client`'s constructor, and `self.open.append(chan)` puts `chan` among the elements of `open`.
 * `slots.ts` is the other side, which reads them in the next round.
 */
import type { DecodedBodies } from "../facts/decode.ts";
import { isConstant } from "../facts/expr.ts";
import { Flag, Space, has, isFunction, isLocal, type Decl, type Expr, type Store } from "../facts/model.ts";
import { isStoredIn, isUntyped, takesAnyArguments } from "../facts/notes.ts";
import { asCallable, callsOf, chooseOverload, type Signature } from "./calls.ts";
import { evaluate, lookUp, valueOf } from "./evaluate.ts";
import { basesOf, memberOf } from "./members.ts";
import type { OpenFile } from "./outline-index.ts";
import type { Linker } from "./policy.ts";
import { isInUntypedCode, isOwnType, slotOf, type Part } from "./slots.ts";
import { isStandIn, ofProject, storeType, type StoredType } from "./stored-types.ts";
import { isTyped, optionsOf, staticOf, type Maybe, type Meaning, type Typed } from "./values.ts";

/** A slot, and a stored type as JSON. */
export type Flow = readonly [slot: string, type: string];

/** What a call hands over. Each is evaluated only if some parameter wants it. */
interface Arguments {
  readonly positional: (() => Maybe)[];
  readonly named: Map<string, () => Maybe>;
}

/** Collects the flows of one file. */
export class Flows {
  private readonly found = new Map<string, Set<string>>();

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
    for (const option of optionsOf(value)) this.addStored(owner, part, storeType(this.cx, option));
  }

  private addStored(owner: Decl, part: Part, stored: StoredType): void {
    const type = ofProject(stored);
    if (!type) return;
    const slot = slotOf(this.cx, owner, part);
    if (!this.found.has(slot)) this.found.set(slot, new Set());
    this.found.get(slot)!.add(JSON.stringify(type));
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
    const { positional, named } = this.spreadOut(args);
    const filled = fn.params.length - params.length;
    let isPastRest = false;
    params.forEach((parameter, i) => {
      isPastRest ||= has(parameter, Flag.Rest);
      const given = named.get(parameter.name) ?? (isPastRest ? undefined : positional[i]);
      named.delete(parameter.name);
      if (!parameter.type) this.add(fn, filled + i, given?.());
    });
    if (!takesAnyArguments.of(fn)) return;
    this.add(fn, "*", { kind: "tuple", items: [...new Array<Maybe>(filled), ...positional.map((given) => given())] });
    const members = [...named].map(([name, given]) => [name, storeType(this.cx, given(), 1)] as const);
    this.addStored(fn, "**", { kind: "object", path: fn.file.path, members });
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
    return [...this.found].flatMap(([slot, types]) => [...types].map((type): Flow => [slot, type]));
  }
}

/** Whether a test file defines or imports any test code that could take a type. Most only call the code under test. */
function hasHelpers(cx: Linker, { definitions, imports, stores }: DecodedBodies): boolean {
  const isOfTests = (module: Maybe): boolean => isTyped(module) && has(module.decl.file.root, Flag.Test);
  return (
    stores.length > 0 ||
    definitions.some(({ decl }) => decl.kind === "class" || decl.params.length > 0) ||
    imports.some(({ module }) => optionsOf(evaluate(cx, module)).some(isOfTests))
  );
}

export function flowsOf(cx: Linker, { outline, bodies }: OpenFile): Flow[] {
  const isTest = has(outline.root, Flag.Test);
  const flows = new Flows(cx, isTest);
  if (isTest && !hasHelpers(cx, bodies)) return [];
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
  for (let reference = bodies.nextReference(); reference; reference = bodies.nextReference()) {
    const { kind, expr } = reference;
    if (kind !== "call" || expr.kind !== "call" || expr.args.every(isConstant)) continue;
    // Tests mostly call the code under test, to which they give nothing. Their own helpers are at most one dot away.
    if (isTest && expr.callee.kind === "member" && expr.callee.object.kind === "call") continue;
    cx.memo.guarded(() => {
      for (const call of callsOf(cx, expr)) {
        if (call.choice) flows.pass(call.choice.signature, call.args);
        cx.policy.inference!.flows?.(cx, call, flows);
      }
    });
  }
  return flows.all();
}
