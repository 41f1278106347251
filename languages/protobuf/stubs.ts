/**
 * Tells which service of gRPC a value belongs to, in any language.
 *
 * Stubs are generated from a `.proto`, and many projects do not commit them, so a client often has no known type. What it
 * always has is a *trail*: the names that lead to it from code that is generated or missing. After `c := pb.NewCartClient(conn)`
 * the trail of `c` is `example.com/shop/pb.NewCartClient()`; with the stubs at hand it is `pb/cart_grpc.pb.go.CartClient`. A
 * family reads the service's name from a trail with a pattern. What the project has written itself has no trail, whatever its
 * name, and the stage `frameworks` keeps only the services and rpcs that a `.proto` declares.
 */
import { evaluate, lookUp } from "../evaluator/evaluate.ts";
import { lineageOf } from "../evaluator/members.ts";
import type { Linker } from "../evaluator/policy.ts";
import { routerKey } from "../evaluator/routers.ts";
import { symbolOf } from "../evaluator/targets.ts";
import { beside, isCall, sourcesOf, termOf, textOf, writtenCallee, type Term } from "../evaluator/terms.ts";
import { firstOf, isTyped, optionsOf } from "../evaluator/values.ts";
import * as E from "../facts/expr.ts";
import { isClassLike, isFunction, isLocal, isModule } from "../facts/model.ts";
import type { Decl, Expr } from "../facts/model.ts";
import { holdsStubs } from "../facts/notes.ts";

/** How one family's generators name things. The first group that a pattern captures is the service. */
export interface Stubs {
  /** Matches the trail of a client. */
  readonly client: RegExp;
  /** Matches the trail of what an implementation derives from. */
  readonly base: RegExp;
  /** Whether a method is spelled just as its rpc is. Otherwise their case and underscores may differ. */
  readonly keepsNames?: boolean;
  /** Matches what a client's method may have after the name of its rpc. */
  readonly suffix?: RegExp;
  /** Matches the names of the generic types that stand for their first argument, as pointers do. */
  readonly pointers?: RegExp;
  /** Matches the members by which a client's method is called, as in `stub.Get.future(request)`. */
  readonly invokers?: RegExp;
  /** Matches the functions that are given a service by its name. Their trail has it in the parentheses. */
  readonly finders?: RegExp;
  /** The operand whose value an operation passes on. */
  operand?(expr: Expr): Expr | undefined;
  /** The names in an import, where those are not an expression. */
  imported?(alias: Decl): string;
  /** The methods that a type declares. Default: its members. */
  methods?(cx: Linker, type: Decl): readonly Decl[];
  /** The definition of a method that its class only declares. */
  defined?(cx: Linker, method: Decl): Decl;
  /** Whether a method has the form of a handler. Default: yes. */
  mayHandle?(method: Decl): boolean;
}

export interface Service {
  readonly name: string;
  /** It tells services of one name apart. */
  readonly trail: string;
}

const MOST_STEPS = 60;

export const isInStubs = ({ file }: Decl): boolean => holdsStubs.of(file.root);

const wholeName = (decl: Decl): string =>
  decl.parent ? wholeName(decl.parent) + (decl.name && `.${decl.name}`) : decl.file.path;

const withoutEnding = (name: string): string => name.replace(/(\(\))+$/, "");

/** Any parameter without a type might be given a client. Only those that are named like one are followed. */
export const mayBeGivenClient = ({ kind, type, name }: Decl): boolean =>
  kind === "parameter" && !type && /client|stub|service/i.test(name);

/** Such a parameter counts as a service of its own, and each caller says which real one it stands for. */
export const parameterName = (cx: Linker, parameter: Decl): string => `@${routerKey(cx, parameter)}`;

export const PARAMETER = /^(@.*)@$/;

class Trails {
  private steps = MOST_STEPS;

  constructor(
    private readonly cx: Linker,
    private readonly stubs: Stubs,
  ) {}

  /** Of a value of a generated type: by its type if that is known, or else by the way to it. */
  of(term: Term): string[] {
    if (this.steps-- <= 0) return [];
    const { cx } = this;
    const { expr } = term;
    const named = expr.kind === "call" ? undefined : symbolOf(lookUp(cx, expr));
    // What a script exports may have no name of its own.
    if (named && isInStubs(named) && !isLocal(named))
      return [named.name ? wholeName(named) : `${named.file.path}.${E.nameOf(expr)}`];
    const types = optionsOf(evaluate(cx, expr)).flatMap((option) => lineageOf(cx, option));
    const generated = types.filter(isTyped).filter(({ decl }) => isClassLike(decl) && isInStubs(decl));
    if (generated.length > 0) return generated.map(({ decl }) => wholeName(decl));
    if (named && isModule(named)) return [wholeName(named)];
    if (named && isClassLike(named)) return named.bases.flatMap((base) => this.of(termOf(base)));
    const declared = named?.type && !isFunction(named) ? this.ofType(named.type) : [];
    const made = isCall(term) ? this.written(term) : [];
    const sources = sourcesOf(cx, term).filter((source) => source.expr !== expr || !isCall(term));
    const outside = types.flatMap((type) => (type.kind === "external" ? type.name : []));
    return [...declared, ...made, ...sources.flatMap((source) => this.written(source)), ...outside];
  }

  private ofType(type: Expr): string[] {
    return this.of(termOf(type)).map((name) => `${withoutEnding(name)}()`);
  }

  /** The names in an expression, where they lead to nothing that the project has written. */
  private written(term: Term): string[] {
    const { cx, stubs } = this;
    const { expr } = term;
    const onward = (next: Expr | undefined): string[] => (next ? this.of(beside(term, next)) : []);
    switch (expr.kind) {
      case "module":
        return [expr.specifier];
      case "name":
      case "member": {
        const meaning = lookUp(cx, expr);
        if (symbolOf(meaning)?.file.isPrelude === false) return [];
        if (expr.kind === "member") return onward(expr.object).map((object) => `${object}.${expr.name}`);
        const imported = this.importOf(expr.scope, expr.name);
        return imported
          ? this.written(beside(term, E.decl(imported)))
          : [meaning?.kind === "package" ? meaning.name : expr.name];
      }
      case "decl": {
        const { decl } = expr;
        if (decl.kind === "import") return stubs.imported ? [stubs.imported(decl)] : onward(decl.values[0]);
        if (mayBeGivenClient(decl)) return [`${parameterName(cx, decl)}@`];
        return decl.type && !isFunction(decl) ? this.ofType(decl.type) : [];
      }
      case "call": {
        const callee = writtenCallee(expr);
        const fn = symbolOf(lookUp(cx, callee));
        if (fn && isFunction(fn) && !fn.file.isPrelude && !isInStubs(fn)) return fn.type ? this.ofType(fn.type) : [];
        const [first] = stubs.finders?.test(E.nameOf(callee)) ? expr.args : [];
        return onward(callee).map((name) => `${name}(${textOf(cx, first && beside(term, first)) ?? ""})`);
      }
      case "generic":
        return onward(stubs.pointers?.test(E.nameOf(expr.base)) ? expr.args[0] : expr.base);
      case "instance":
        return this.ofType(expr.type);
      case "item":
        return expr.index === 0 ? onward(expr.whole) : [];
      default:
        return onward(stubs.operand?.(expr));
    }
  }

  private importOf(scope: Decl | undefined, name: string): Decl | undefined {
    if (!scope) return undefined;
    return (
      this.cx.index.members(scope, name).find(({ kind }) => kind === "import") ?? this.importOf(scope.parent, name)
    );
  }
}

/** The services that a pattern finds in the trails of a value, each by its first trail. */
export function servicesOf(cx: Linker, stubs: Stubs, term: Term | undefined, ...patterns: RegExp[]): Service[] {
  const services = new Map<string, Service>();
  for (const trail of term ? new Trails(cx, stubs).of(term) : []) {
    const name = firstOf(patterns, (pattern) => pattern.exec(trail)?.slice(1).find(Boolean));
    if (name && !services.has(name)) services.set(name, { name, trail });
  }
  return [...services.values()];
}
