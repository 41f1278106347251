/**
 * What each variable holds at a point of a function.
 *
 * A variable of PHP has no type of its own, and no block hides it. So each assignment starts a new local, each branch
 * is walked in a layer that holds only what it changes, and the layers are joined where the branches meet. After
 * `if (…) { $x = new A; } else { return; }`, only the first branch goes on, and `$x` is an `A`.
 */
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import type { Decl, Expr } from "../../facts/model.ts";
import { op } from "../vocabulary.ts";

interface Binding {
  readonly value: Expr;
  /** A number for the assignment that it goes back to, which narrowing keeps. 0 if this function has none. */
  readonly origin: number;
  /** Whether `instanceof` has told what it is. */
  readonly isNarrowed: boolean;
}

type Layer = Map<string, Binding>;

/** What a branch has changed; undefined if it does not come to its end. */
export type Arm = Layer | undefined;

/** A join of more values than this tells nothing. */
const MOST_JOINED = 16;

export class Variables {
  private readonly layers: Layer[] = [new Map()];
  /** For each loop or `switch` around this place: its first layer, and the branches that leave it early. */
  private readonly loops: { readonly depth: number; readonly exits: Arm[] }[] = [];
  private isLeft = false;
  private origins: number;

  /** An arrow function sees the variables of `outer`. */
  constructor(
    private readonly b: Builder,
    private readonly outer?: Variables,
  ) {
    this.origins = outer?.origins ?? 0;
  }

  private find(key: string): Binding | undefined {
    for (let i = this.layers.length - 1; i >= 0; i--) {
      const binding = this.layers[i]!.get(key);
      if (binding) return binding;
    }
    return this.outer?.find(key);
  }

  get(key: string): Expr | undefined {
    return this.find(key)?.value;
  }

  /** The key of a property or item of a variable, as in `->items`. It lapses when the variable is assigned to. */
  keyOfPart(variable: string, path: string): string {
    return `${variable} ${this.find(variable)?.origin ?? 0} ${path}`;
  }

  private held(key: string, value: Expr): Expr {
    if (value === E.UNKNOWN || value.kind === "decl") return value;
    return E.decl(this.b.local(key, { value, unnamed: true }));
  }

  set(key: string, value: Expr): void {
    this.layers.at(-1)!.set(key, { value: this.held(key, value), origin: ++this.origins, isNarrowed: false });
  }

  /** Gives a variable the value of a parameter, or of a local that a closure has captured. */
  take(decl: Decl): void {
    this.set(decl.name, E.decl(decl));
  }

  narrow(key: string, value: Expr, type: Expr, outcome: boolean): void {
    const { origin = 0, isNarrowed = false } = this.find(key) ?? {};
    const narrowed = this.held(key, op({ name: "narrowed", value, type, outcome }));
    this.layers.at(-1)!.set(key, { value: narrowed, origin, isNarrowed: outcome || isNarrowed });
  }

  /** Says that the code after this place is not reached from it. */
  leave(): void {
    this.isLeft = true;
  }

  /** `break` or `continue`. */
  leaveLoop(): void {
    const loop = this.loops.at(-1);
    if (!this.isLeft) loop?.exits.push(new Map(this.layers.slice(loop.depth).flatMap((layer) => [...layer])));
    this.leave();
  }

  branch(walk: () => unknown): Arm {
    const { isLeft } = this;
    this.layers.push(new Map());
    this.isLeft = false;
    walk();
    const layer = this.layers.pop()!;
    const arm = this.isLeft ? undefined : layer;
    this.isLeft = isLeft;
    return arm;
  }

  /** Walks the branches of a loop or `switch`, and joins them with those that leave it early. */
  loop(walk: () => Arm[]): void {
    const exits: Arm[] = [];
    this.loops.push({ depth: this.layers.length, exits });
    const arms = walk();
    this.loops.pop();
    this.join([...arms, ...exits]);
  }

  /** Walks code that may or may not run. */
  maybe(walk: () => unknown): void {
    this.join([this.branch(walk), new Map()]);
  }

  join(arms: readonly Arm[]): void {
    const open = arms.filter((arm) => arm !== undefined);
    if (open.length === 0) return this.leave();
    const changes = new Map<string, Binding[]>();
    for (const arm of open)
      for (const [key, binding] of arm) (changes.get(key) ?? changes.set(key, []).get(key)!).push(binding);
    for (const [key, bindings] of changes) {
      const before = this.find(key);
      const isKept = bindings.length < open.length;
      const joined = this.joined(key, isKept && before ? [before, ...bindings] : bindings, before, isKept);
      if (joined) this.layers.at(-1)!.set(key, joined);
    }
  }

  private joined(key: string, all: Binding[], before: Binding | undefined, isKept: boolean): Binding | undefined {
    if (all.length === 1 && !isKept) return all[0];
    const isOnlyTested = all.every(({ origin }) => origin === (before?.origin ?? 0));
    const isNarrowed = !isKept && all.every((binding) => binding.isNarrowed);
    if (isOnlyTested && !isNarrowed) return undefined;
    // A property that only some branches assign to has the type that it declares.
    if (isKept && !before && key.includes(" ")) return undefined;
    const values = [...new Set(all.map(({ value }) => value))];
    const value = values.length > MOST_JOINED ? E.UNKNOWN : this.held(key, E.union(values));
    return { value, origin: isOnlyTested ? all[0]!.origin : ++this.origins, isNarrowed };
  }
}
