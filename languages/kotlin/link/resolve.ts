/**
 * Finds what a name means where it is used.
 *
 * The compiler looks through levels in turn, and stops at the first that has a candidate which takes the arguments:
 * locals; then for each receiver, the innermost first, its members and the extensions for it; then what is imported.
 * In `with(order) { total() }`, the member `total` of `order` comes before an extension `Order.total`, and both before a
 * top-level `total`. An extension that only may fit its receiver, whose type is not known well enough, is taken only if
 * no later level has anything.
 */
import { isCapitalized } from "../../common/syntax.ts";
import { asCallable } from "../../evaluator/calls.ts";
import { typeOf, valueOf } from "../../evaluator/evaluate.ts";
import { fromList } from "../../evaluator/lists.ts";
import { lineageOf } from "../../evaluator/members.ts";
import type { External, Found, Maybe, Value } from "../../evaluator/values.ts";
import { external, firstOf, found, isTyped, optionsOf, substitute } from "../../evaluator/values.ts";
import { NONE, enclosing, has, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import { isFinal, standardName } from "../../java/link/overloads.ts";
import { outsideWildcards } from "../../java/link/packages.ts";
import { OBJECT, memberKey, receiverParameter } from "../vocabulary.ts";
import { candidatesIn, isVariable, membersOf, objectMembers, type NameUse } from "./candidates.ts";
import { packageMember, topLevel, type Level } from "./names.ts";
import { choose, match, type Candidate, type Match } from "./overloads.ts";
import { receiversOf, type Receiver } from "./receivers.ts";
import { Fit, asValue, fit, isArray, seenFrom, typeOfValue } from "./types.ts";

/** One candidate, or several that nothing tells apart; or something outside the project. */
export type Resolved = readonly Candidate[] | External | undefined;

const MOST_EXTERNAL_NAME = 200;

class Search {
  /** The extensions that may fit. */
  private readonly doubtful = new Map<Decl, Match>();
  /** Whether the project has a candidate that did not fit, so that the fault may be ours, or the call's. */
  private hasRefused = false;
  private readonly receivers: readonly Receiver[];

  constructor(
    private readonly use: NameUse,
    private readonly locals: readonly Decl[],
  ) {
    this.receivers = receiversOf(use.cx, use.scope);
  }

  /** Whether it is the project's, and only the arguments stand against it. */
  private isInSight(candidate: Candidate): boolean {
    if (candidate.decl.file.isPrelude) return false;
    return match({ ...this.use, args: undefined, types: NONE }, candidate)?.receiverFit === Fit.Yes;
  }

  /** In `fun Outside.find(name: String) = find(keyOf(name))`, the inner call is of a member that cannot be seen. */
  private mayBeWrapped({ candidate: { decl, receiver }, slots }: Match): boolean {
    if (receiver?.kind !== "external" || isArray(receiver) || slots.slice(1).every(({ fit }) => fit === Fit.Yes))
      return false;
    return enclosing(this.use.scope, (scope) => scope === decl) !== undefined;
  }

  private best(candidates: readonly Candidate[]): Candidate[] | undefined {
    if (candidates.length === 0) return undefined;
    const matches = candidates
      .flatMap((each) => match(this.use, each) ?? [])
      .filter((each) => !this.mayBeWrapped(each));
    if (matches.length === 0) this.hasRefused ||= candidates.some((each) => this.isInSight(each));
    if (matches.some(({ receiverFit }) => receiverFit === Fit.Yes))
      return choose(this.use, matches).map(({ candidate }) => candidate);
    for (const each of matches)
      if (!this.doubtful.has(each.candidate.decl)) this.doubtful.set(each.candidate.decl, each);
    return undefined;
  }

  /** A variable is called if its value is a function, or has an `invoke`. */
  private invoked({ decl, env, receiver }: Candidate, mayBeUnknown: boolean): Resolved {
    const { cx, scope } = this.use;
    const value = seenFrom(cx, asValue(cx, substitute(typeOf(cx, decl), env)), scope);
    const fn = optionsOf(value)
      .flatMap((each) => lineageOf(cx, each))
      .find(({ kind }) => kind === "function");
    const model = asCallable(cx, fn);
    if (model) {
      // The receiver of a function type is either its first argument or implicit.
      const [signature, args] = [model.decls[0]!, this.use.args!];
      const skipped = signature.params.length - args.length;
      const takes = (arg: Expr, i: number): boolean =>
        fit(
          { cx, scope, free: NONE },
          typeOfValue(cx, arg),
          substitute(typeOf(cx, signature.params[skipped + i]!), model.env),
        ) !== Fit.No || arg.kind === "instance";
      const fits = (skipped === 0 || (skipped === 1 && receiverParameter(signature))) && args.every(takes);
      return fits ? [{ decl: model.decls[0]!, env: model.env, receiver, holder: decl }] : undefined;
    }
    const invoke = value && new Search({ ...this.use, name: "invoke" }, NONE).onReceiver({ value });
    return invoke ?? (mayBeUnknown && (!value || value.kind === "external") ? [{ decl, holder: decl }] : undefined);
  }

  private among(level: Level, extended?: Receiver, areMembers: boolean = false): Resolved {
    const { use } = this;
    if (level.length === 0) return undefined;
    const candidates = level.map((each) => candidatesIn(use, each, extended));
    // The members of the types that a smart cast gives, or the properties of a lineage, override one another.
    const own = areMembers ? firstOf(candidates, (some) => this.best(some)) : this.best(candidates.flat());
    if (own ?? (use.kind !== "call" || areMembers)) return own;
    return (
      this.held(level, extended) ??
      (extended ? undefined : firstOf(level, ({ decls }) => this.companionInvoked(decls[0]!)))
    );
  }

  private companionInvoked(type: Decl): Resolved {
    const { cx } = this.use;
    const value = isCapitalized(type.name) && !isFunction(type) ? asValue(cx, valueOf(cx, found([type]))) : undefined;
    return isTyped(value) && has(value.decl, OBJECT)
      ? new Search({ ...this.use, name: "invoke" }, NONE).onReceiver({ value })
      : undefined;
  }

  private held(level: Level, extended?: Receiver): Resolved {
    if (this.use.name === "invoke" || this.use.isInNamesake) return undefined;
    const asProperty: NameUse = { ...this.use, kind: "property", args: undefined, types: NONE };
    const hasVariable = (decls: readonly Decl[]): boolean =>
      fromList(this.use.cx, decls, "variable", () => decls.some(isVariable));
    const variables = level
      .flatMap((each) => (hasVariable(each.decls) ? candidatesIn(asProperty, each, extended) : []))
      .filter((each) => isVariable(each.decl) && match(asProperty, each)?.receiverFit === Fit.Yes);
    return firstOf(variables, (each) => this.invoked(each, false));
  }

  private members(value: Maybe): Resolved {
    const { use } = this;
    const members = membersOf(use, value);
    const own = this.among(members, undefined, true);
    if (own ?? use.kind !== "call") return own;
    const nested = firstOf(members, ({ decls }) => this.companionInvoked(decls[0]!));
    return nested ?? this.held(membersOf({ ...use, kind: "property" }, value));
  }

  private extensions(extended: Receiver): Resolved {
    const { use } = this;
    const { cx, scope, name } = use;
    const variables = (value: Maybe): Found[] =>
      use.kind === "call" ? membersOf({ ...use, kind: "property" }, value) : [];
    const takesReceiver = (decl: Decl): boolean => {
      const type = isVariable(decl) && decl.type ? typeOf(cx, decl) : undefined;
      return type?.kind === "function" && receiverParameter(type.decls[0]!) !== undefined;
    };
    const blocks = (decls: readonly Decl[]): Resolved =>
      use.kind === "call" ? firstOf(decls.filter(takesReceiver), (decl) => this.invoked({ decl }, false)) : undefined;
    return (
      this.among(this.locals.length > 0 ? [found(this.locals)] : NONE, extended) ??
      blocks(this.locals) ??
      firstOf(this.receivers, ({ value }) =>
        value?.kind === "static"
          ? undefined
          : (this.among(membersOf(use, value), extended, true) ??
            blocks(variables(value).flatMap(({ decls }) => decls))),
      ) ??
      firstOf(topLevel(cx, scope.file, name).levels, (level) => this.among(level, extended))
    );
  }

  onReceiver(receiver: Receiver): Resolved {
    const { value, isDoubtful } = receiver;
    if (value?.kind === "static") return this.members(value);
    const own =
      this.members(value) ?? (isDoubtful || !value ? undefined : this.among(objectMembers(this.use), undefined, true));
    return own ?? this.extensions(receiver);
  }

  private ownDoubtful(): Match[] {
    return [...this.doubtful.values()].filter(({ candidate }) => !candidate.decl.file.isPrelude);
  }

  /** An extension of the project that may fit is taken only if no member, and nothing from outside, may be meant instead. */
  private fallback(): Resolved {
    const { cx, scope, name } = this.use;
    const { levels, outside } = topLevel(cx, scope.file, name);
    const matches = this.ownDoubtful();
    if (matches.length === 0) return undefined;
    const isImported = levels[0].some(({ decls }) => decls.includes(matches[0]!.candidate.decl));
    const mayBeMember = matches.some(({ candidate }) => !candidate.receiver) && cx.index.isPublished(memberKey(name));
    const hasRival = mayBeMember || outside !== undefined || (matches.length < this.doubtful.size && !isImported);
    return hasRival ? undefined : choose(this.use, matches).map(({ candidate }) => candidate);
  }

  private isOutside(value: Maybe): boolean {
    return optionsOf(value).some((each) =>
      lineageOf(this.use.cx, each).some((type) => type.kind === "function" || standardName(type) !== undefined),
    );
  }

  /** `receiver.name`. The name of a class stands for its static members, and then for its companion. */
  withReceiver(written: Maybe): Resolved {
    const { cx, scope, name, kind } = this.use;
    if (written?.kind === "package") {
      const member = packageMember(cx, written, name, false);
      return member?.kind === "found" ? this.among([member]) : member?.kind === "external" ? member : undefined;
    }
    const value = seenFrom(cx, asValue(cx, written), scope);
    const isType = written?.kind === "static" && !has(written.decl, OBJECT);
    const unbound: Maybe =
      isType && kind === "referred" ? { ...written, kind: "instance", memo: undefined } : undefined;
    const own =
      (isType ? this.members(written) : undefined) ??
      (unbound && this.extensions({ value: unbound })) ??
      (isType && (!value || (written.decl.file.isPrelude && !isFinal(written)))
        ? undefined
        : this.onReceiver({ value })) ??
      this.fallback();
    if (own) return own;
    const { outside, levels } = topLevel(cx, scope.file, name);
    if (outside ?? (!(value ?? isType) || this.ownDoubtful().length > 0)) return outside;
    if (this.hasRefused && levels[3].length === 0) return undefined;
    if (this.isOutside(value) || this.isOutside(isType ? written : undefined))
      return external(`${nameOf(isType ? written : value!)}.${name}`.slice(-MOST_EXTERNAL_NAME));
    return !this.hasRefused && levels[3].length > 0 ? external(name) : undefined;
  }

  withoutReceiver(): Resolved {
    const { cx, scope, name, kind } = this.use;
    const local = firstOf(this.locals, (decl) =>
      isVariable(decl) && kind === "call" ? this.invoked({ decl }, false) : this.among([found([decl])]),
    );
    const { levels, outside } = topLevel(cx, scope.file, name);
    const own =
      local ??
      firstOf(this.receivers, (receiver) => this.onReceiver(receiver)) ??
      this.among(levels[0]) ??
      outside ??
      firstOf(levels.slice(1), (level) => this.among(level)) ??
      this.fallback() ??
      firstOf(kind === "call" ? this.locals.filter(isVariable) : NONE, (decl) => this.invoked({ decl }, true));
    if (own ?? (this.hasRefused || this.locals.length > 0 || this.ownDoubtful().length > 0)) return own;
    if (kind !== "call" || this.receivers.some(({ value }) => !value)) return undefined;
    const containers = outsideWildcards(cx, scope.file);
    const mayBeOutside =
      containers.length > 0 || levels[3].length > 0 || this.receivers.some(({ value }) => this.isOutside(value));
    return mayBeOutside ? external(name) : undefined;
  }
}

const nameOf = (value: Value): string =>
  value.kind === "external" ? value.name : isTyped(value) ? value.decl.name : "?";

/** `receiver` is undefined if none is written, and holds no value if its type is not known. */
export function resolve(use: NameUse, receiver: Receiver | undefined, locals: readonly Decl[] = NONE): Resolved {
  const search = new Search(use, locals);
  return receiver ? search.withReceiver(receiver.value) : search.withoutReceiver();
}
