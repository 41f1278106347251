/**
 * Follows a value back to where it is written. Types do not tell a framework's rules enough: of
 * `app.use(config.prefix, router)` they need the string that `prefix` holds, and the call that made `router`.
 *
 * So this is a second, small evaluator, whose results are expressions. It leads through variables, imports, members,
 * lists and the results of the project's functions, and gives every expression at which it can go no further.
 */
import * as E from "../facts/expr.ts";
import { Flag, HOLE, NONE, Space, has, isClassLike, isFunction, isModule } from "../facts/model.ts";
import type { CallExpr, Decl, Expr } from "../facts/model.ts";
import { resolveCall } from "./calls.ts";
import { evaluate, lookUp } from "./evaluate.ts";
import { ancestorsOf, memberOf } from "./members.ts";
import { parameterFor } from "./overloads.ts";
import type { Linker } from "./policy.ts";
import { symbolOf } from "./targets.ts";
import { instanceOf, isTyped, optionsOf, type Maybe } from "./values.ts";

/** An expression, and what is known of the place where it stands. */
export interface Term<Kind extends Expr = Expr> {
  readonly expr: Kind;
  /** The values of the parameters of the calls that led here, and of the variables of loops. */
  readonly bound: ReadonlyMap<Decl, Term>;
  /** For each function on the way here, the outermost first: the last variable that held the value, or that function. */
  readonly holders: readonly Decl[];
}

const UNBOUND: Term["bound"] = new Map();

export const termOf = <Kind extends Expr>(expr: Kind): Term<Kind> => ({ expr, bound: UNBOUND, holders: NONE });

/** Another expression that stands in the same place. */
export const beside = <Kind extends Expr>({ bound }: Term, expr: Kind): Term<Kind> => ({ expr, bound, holders: NONE });

export const isCall = (term: Term): term is Term<CallExpr> => term.expr.kind === "call";

/** A variable may be given itself, and a function may call itself, so a search has only so many steps. */
const MOST_STEPS = 400;
const MOST_DEPTH = 24;
const MOST_TEXTS = 8;

export const valuesOf = (decl: Decl): readonly Expr[] => (decl.values.length > 0 ? decl.values : decl.initials);

class Search {
  private steps = MOST_STEPS;
  private readonly open: Decl[] = [];

  constructor(private readonly cx: Linker) {}

  sources(term: Term): Term[] {
    const { expr } = term;
    if (this.steps-- <= 0) return [{ ...term, expr: E.UNKNOWN }];
    const onward = (next: Expr): Term[] => this.sources({ ...term, expr: next });
    const unfolded = expr.kind === "op" || expr.kind === "call" || expr.kind === "builtin" || expr.kind === "member";
    const plainer = unfolded ? this.cx.policy.unfold?.(this.cx, expr) : undefined;
    if (plainer) return onward(plainer);
    switch (expr.kind) {
      case "named":
        return onward(expr.value);
      case "union":
        return expr.options.flatMap(onward);
      case "first":
        return onward(expr.options[0]!);
      case "call":
        return this.returned({ ...term, expr }) ?? [term];
      case "element":
        return this.eachOf(term, this.items(beside(term, expr.collection)));
      case "item":
        return this.eachOf(term, this.items(beside(term, expr.whole)).slice(expr.index, expr.index + 1));
      case "member": {
        const members = this.members(beside(term, expr.object), expr.name, term.holders);
        return members.length > 0 ? members : this.named(term);
      }
      case "name":
      case "decl":
      case "op":
        return this.named(term);
      default:
        return [term];
    }
  }

  private eachOf(whole: Term, parts: readonly Term[]): Term[] {
    return parts.length > 0 ? parts.flatMap((part) => this.sources(part)) : [whole];
  }

  private named(term: Term): Term[] {
    const { expr } = term;
    // A local that is taken from an object, as in `{ url } = options`, is an import of that member.
    const alias = expr.kind === "decl" && expr.decl.kind === "import" ? expr.decl.values[0] : undefined;
    if (alias?.kind === "member" && alias.object.kind !== "module") return this.sources({ ...term, expr: alias });
    const decl = symbolOf(lookUp(this.cx, expr));
    const holder = !decl || decl.kind === "file" ? this.cx.policy.aliasOf?.(this.cx, expr) : undefined;
    if (holder) return this.held(term, holder);
    return decl && !decl.file.isPrelude && !this.cx.isForeign(decl) ? this.held(term, decl) : [term];
  }

  /** What a declaration holds. One that is a value itself, or of which nothing more is known, is given as a `decl`. */
  private held(term: Term, decl: Decl): Term[] {
    const given = term.bound.get(decl);
    if (given) return this.sources(given);
    const isValue = (isFunction(decl) && !has(decl, Flag.Property)) || isClassLike(decl) || isModule(decl);
    const inner = { ...term, holders: [...term.holders.slice(0, -1), decl] };
    const sources = isValue || decl.kind === "object" || has(decl, Flag.Receiver) ? [] : this.inside(decl, inner);
    return sources.length > 0 ? sources : [{ ...term, expr: E.decl(decl) }];
  }

  private inside(decl: Decl, term: Term): Term[] {
    if (this.open.length > MOST_DEPTH || this.open.includes(decl)) return [];
    this.open.push(decl);
    const sources = valuesOf(decl).flatMap((expr) => this.sources({ ...term, expr }));
    this.open.pop();
    return sources;
  }

  private returned(call: Term<CallExpr>): Term[] | undefined {
    const { args } = call.expr;
    const signature = resolveCall(this.cx, call.expr)?.choice?.signature;
    const fn = signature?.decl;
    if (!fn || fn.kind === "constructor" || fn.file.isPrelude || this.cx.isForeign(fn)) return undefined;
    const bound = new Map(call.bound);
    args.forEach((arg, i) => {
      const parameter = parameterFor(signature.params, args, i);
      if (parameter && !has(parameter, Flag.Rest)) bound.set(parameter, beside(call, arg));
    });
    const sources = this.inside(fn, { expr: call.expr, bound, holders: [...call.holders, fn] });
    return sources.length > 0 ? sources : undefined;
  }

  /** The values of a member of an object literal, or of a keyword argument of a construction. */
  members(object: Term, name: string, holders: readonly Decl[] = NONE): Term[] {
    return this.sources(object).flatMap((source) => {
      const { expr } = source;
      if (expr.kind === "call" && resolveCall(this.cx, expr)?.constructed)
        return expr.args.flatMap((arg) =>
          arg.kind === "named" && arg.name === name ? this.sources(beside(source, arg)) : [],
        );
      const isLiteral = expr.kind === "decl" && expr.decl.kind === "object";
      const member = isLiteral ? symbolOf(memberOf(this.cx, instanceOf(expr.decl), name, Space.Value)) : undefined;
      return member && !member.file.isPrelude ? this.held({ ...source, holders }, member) : [];
    });
  }

  items(list: Term): Term[] {
    return this.sources(list).flatMap((source) =>
      (source.expr.kind === "tuple" ? source.expr.items : NONE).flatMap((item) =>
        item.kind === "spread" ? this.items(beside(source, item.value)) : [beside(source, item)],
      ),
    );
  }

  texts(term: Term, depth: number = 0): string[] {
    const all = (depth < MOST_DEPTH ? this.sources(term) : []).flatMap((source) => {
      if (source.expr.kind !== "text") return [];
      const { text, holes } = source.expr;
      const [first, ...parts] = text.split(HOLE);
      let texts = [first!];
      for (const [i, part] of parts.entries()) {
        const fillings = this.texts(beside(source, holes[i] ?? E.UNKNOWN), depth + 1);
        texts = texts.flatMap((head) => fillings.map((filling) => head + filling + part)).slice(0, MOST_TEXTS);
      }
      return texts;
    });
    return all.length > 0 ? [...new Set(all)].slice(0, MOST_TEXTS) : [HOLE];
  }
}

/** Where a value is written. A function, a class, an object literal or a variable that leads no further is a `decl`. */
export const sourcesOf = (cx: Linker, term: Term | undefined): Term[] => (term ? new Search(cx).sources(term) : []);

/** The items of a list that is written out; none for any other value. */
export const itemsOf = (cx: Linker, list: Term | undefined): Term[] => (list ? new Search(cx).items(list) : []);

/** The items of a list, or else the value itself. */
export function oneOrMany(cx: Linker, term: Term | undefined): Term[] {
  const isList = sourcesOf(cx, term).some(({ expr }) => expr.kind === "tuple");
  return isList ? itemsOf(cx, term) : term ? [term] : [];
}

/** A member of an object that is written out, as options are. */
export const optionOf = (cx: Linker, object: Term | undefined, name: string): Term | undefined =>
  object && new Search(cx).members(object, name).length > 0
    ? beside(object, E.member(object.expr, name, Space.Value))
    : undefined;

/** The strings that a value may be, with a `HOLE` for each part that is not known. None if there is no term. */
export const textsOf = (cx: Linker, term: Term | undefined): string[] => (term ? new Search(cx).texts(term) : []);

/** The first string that a value may be, if all of it is known. */
export const textOf = (cx: Linker, term: Term | undefined): string | undefined =>
  textsOf(cx, term).find((text) => !text.includes(HOLE));

/** The argument that is passed by a name, or else at a position. */
export function argumentOf(call: Term<CallExpr>, position: number | undefined, name?: string): Term | undefined {
  const { args } = call.expr;
  const named = name === undefined ? undefined : args.find((arg) => arg.kind === "named" && arg.name === name);
  const arg = named ?? (position === undefined ? undefined : args.filter(({ kind }) => kind !== "named").at(position));
  return arg && beside(call, arg);
}

/** A callee as it is written: without type arguments, and without an operation that holds it as its `callee`. */
export function writtenCallee(call: CallExpr): Expr {
  const callee = E.withoutArguments(call.callee);
  return callee.kind === "op" && E.isExpr(callee.op.callee) ? callee.op.callee : callee;
}

/** The `a` of `a.b()`. It continues the way to the call, since in a chain of calls each gives back its receiver. */
export function receiverOf(call: Term<CallExpr>): Term | undefined {
  const callee = writtenCallee(call.expr);
  return callee.kind === "member" ? { ...call, expr: callee.object } : undefined;
}

/** The name that a call is written with. */
export const calledName = ({ expr }: Term<CallExpr>): string => E.nameOf(writtenCallee(expr));

/** The whole names of what a value is outside the project, or of its ancestors there. A stub's is `file.Name`. */
export function outsideNames(cx: Linker, value: Maybe): string[] {
  return optionsOf(value)
    .flatMap((option) => (isTyped(option) ? [option, ...ancestorsOf(cx, option.decl)] : option))
    .flatMap((type) => {
      if (type.kind === "external" || type.kind === "package") return [type.name];
      const decl = isTyped(type) ? type.decl : type.kind === "function" ? type.decls[0] : undefined;
      return decl?.file.isPrelude ? [`${/[^/.]+(?=\.)/.exec(decl.file.path)![0]}.${decl.name}`] : [];
    });
}

/** Whether an expression is something outside the project whose name matches, or is derived from it. */
export const isFrom = (cx: Linker, expr: Expr | undefined, names: RegExp): boolean =>
  outsideNames(cx, evaluate(cx, expr)).some((name) => names.test(name));

/** The decorators of a declaration whose whole name matches, each as a call, even if it is written without arguments. */
export const decoratorsOf = (cx: Linker, decl: Decl, names: RegExp): Term<CallExpr>[] =>
  decl.decorators
    .map((expr) => (expr.kind === "call" ? expr : E.bareCall(expr, NONE, false)))
    .filter(({ callee }) => isFrom(cx, callee, names))
    .map(termOf);
