/**
 * Tells which service of gRPC a value belongs to, in any language.
 *
 * Stubs are generated from a `.proto`, and many projects do not commit them, so a client often has no known type. What it
 * always has is a *trail*: the names that lead to it from code that is generated or missing. After `c := pb.NewCartClient(conn)`
 * the trail of `c` is `example.com/shop/pb.NewCartClient()`; with the stubs at hand it is `pb/cart_grpc.pb.go.CartClient`. A
 * family reads the service's name from a trail with a pattern. What the project has written itself has no trail, whatever its
 * name, and the stage `frameworks` keeps only the services and rpcs that a `.proto` declares.
 */
import { foldedName } from "../../schema/tables/frameworks.ts";
import { resolveCall } from "../evaluator/calls.ts";
import { evaluate, lookUp } from "../evaluator/evaluate.ts";
import type { CallRule } from "../evaluator/framework.ts";
import { lineageOf, memberOf, selfOf } from "../evaluator/members.ts";
import { parameterFor } from "../evaluator/overloads.ts";
import type { Linker } from "../evaluator/policy.ts";
import { routerKey } from "../evaluator/routers.ts";
import { symbolOf } from "../evaluator/targets.ts";
import { beside, isCall, sourcesOf, termOf, textOf, writtenCallee, type Term } from "../evaluator/terms.ts";
import { firstOf, isTyped, optionsOf, type Maybe } from "../evaluator/values.ts";
import type { Wiring } from "../evaluator/wiring.ts";
import * as E from "../facts/expr.ts";
import { Flag, Space, has, isClassLike, isFunction, isLocal, isModule } from "../facts/model.ts";
import type { CallExpr, Decl, Expr, MemberExpr } from "../facts/model.ts";
import { isGeneratedFile } from "../facts/notes.ts";

/** How one family's generators name things. The first group that a pattern captures is the service. */
export interface Stubs {
  /** Matches the trail of a client. */
  readonly client: RegExp;
  /** Matches the trail of what an implementation derives from. */
  readonly base: RegExp;
  /** Whether a method is spelled just as its rpc is. Otherwise their case and underscores may differ. */
  readonly keepsNames?: boolean;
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
  /** Whether a method has the form of a handler. Default: yes. */
  mayHandle?(method: Decl): boolean;
}

export interface Service {
  readonly name: string;
  /** It tells services of one name apart. */
  readonly trail: string;
}

const MOST_STEPS = 60;

export const isInStubs = ({ file }: Decl): boolean => isGeneratedFile.of(file.root);

const wholeName = (decl: Decl): string =>
  decl.parent ? wholeName(decl.parent) + (decl.name && `.${decl.name}`) : decl.file.path;

const withoutEnding = (name: string): string => name.replace(/(\(\))+$/, "");

/** Any parameter without a type might be given a client. Only those that are named like one are followed. */
const mayBeGivenClient = ({ kind, type, name }: Decl): boolean =>
  kind === "parameter" && !type && /client|stub|service/i.test(name);

/** Such a parameter counts as a service of its own, and each caller says which real one it stands for. */
const parameterName = (cx: Linker, parameter: Decl): string => `@${routerKey(cx, parameter)}`;

const PARAMETER = /^(@.*)@$/;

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

const spelled = (stubs: Stubs, name: string): string => (stubs.keepsNames ? name : foldedName(name));

/** Says that a function handles the rpc of a name, should the service have one. */
export function handle(w: Wiring, stubs: Stubs, { name, trail }: Service, method: string, handler: Decl): void {
  if (!isInStubs(handler) && !handler.file.isPrelude) w.rpc(name, trail, spelled(stubs, method), handler);
}

/** The same for each method that a type has, itself or from the project's own ancestors. */
function serveType(w: Wiring, stubs: Stubs, service: Service, type: Maybe): void {
  const { cx } = w;
  for (const option of optionsOf(type)) {
    const seen = new Set<string>();
    for (const { decl } of lineageOf(cx, option).filter(isTyped)) {
      if (isInStubs(decl) || decl.file.isPrelude || decl.kind === "interface" || decl.kind === "trait") continue;
      const named = stubs.methods?.(cx, decl).map((method) => [method.name, [method]] as const);
      for (const [name, members] of named ?? cx.index.allMembers(decl)) {
        const fitting = seen.has(name) ? [] : members.filter((member) => stubs.mayHandle?.(member) ?? true);
        if (fitting.length > 0) seen.add(name);
        for (const member of fitting) {
          const held = (): Decl | undefined => symbolOf(memberOf(cx, option, name, Space.Value));
          const handler = isFunction(member) ? member : w.codeOf(termOf(E.decl(held() ?? member))).at(-1);
          if (handler && !has(handler, Flag.Abstract)) handle(w, stubs, service, name, handler);
        }
      }
    }
  }
}

/** Says that a value, which is handed to a server, implements a service. */
export function serve(w: Wiring, stubs: Stubs, service: Service, value: Term | undefined): void {
  if (!value || isInStubs(w.file.root)) return;
  // Its declared type may be the generated interface, and then only what it was given tells.
  for (const { expr } of [value, ...sourcesOf(w.cx, value)]) serveType(w, stubs, service, evaluate(w.cx, expr));
}

/** The rule for the types that derive from a generated base. */
export const servers =
  (stubs: Stubs) =>
  (defined: Decl, w: Wiring): void => {
    // A class without a name is no definition, but its methods are.
    const decl = defined.kind === "method" && defined.parent!.kind === "object" ? defined.parent! : defined;
    if (decl.bases.length === 0 || decl.kind === "interface" || isInStubs(decl)) return;
    const { cx } = w;
    for (const service of decl.bases.flatMap((base) => servicesOf(cx, stubs, termOf(base), stubs.base))) {
      if (decl.kind !== "impl") serveType(w, stubs, service, selfOf(cx, decl));
      else
        for (const method of [...cx.index.allMembers(decl).values()].flat().filter(isFunction))
          handle(w, stubs, service, method.name, method);
    }
  };

/** The method that a call runs, unless that is one which the project has written. */
function foreignMethod(cx: Linker, stubs: Stubs, call: CallExpr): MemberExpr | undefined {
  const written = writtenCallee(call);
  if (written.kind !== "member") return undefined;
  const callee = stubs.invokers?.test(written.name) && written.object.kind === "member" ? written.object : written;
  const method = symbolOf(lookUp(cx, callee));
  return !method || isInStubs(method) || method.parent?.kind === "interface" ? callee : undefined;
}

/** The rule for the calls of a client's methods. */
export const clients = (stubs: Stubs, names: RegExp = /./): CallRule => [
  names,
  (site, w) => {
    const { object, name: method } = foreignMethod(w.cx, stubs, site.expr)!;
    if (isInStubs(w.file.root)) return;
    for (const { name, trail } of servicesOf(w.cx, stubs, beside(site, object), stubs.client, PARAMETER))
      w.rpc(name, trail, spelled(stubs, method));
  },
  (cx, call) => foreignMethod(cx, stubs, call) !== undefined,
];

const parametersOf = (cx: Linker, call: CallExpr): readonly Decl[] =>
  resolveCall(cx, call)?.choice?.signature.params ?? [];

/** The rule that follows clients into the project's functions, in a language that need not declare types. */
export const passingClients = (stubs: Stubs): CallRule => [
  /./,
  (site, w) => {
    const { cx } = w;
    site.expr.args.forEach((arg, i, args) => {
      const parameter = parameterFor(parametersOf(cx, site.expr), args, i);
      if (!parameter || !mayBeGivenClient(parameter)) return;
      for (const { name, trail } of servicesOf(cx, stubs, beside(site, arg), stubs.client, PARAMETER))
        w.rpc(name, trail, parameterName(cx, parameter));
    });
  },
  (cx, call) => call.args.length > 0 && parametersOf(cx, call).some(mayBeGivenClient),
];

/** The rule for a generated function that hands an implementation to a server. `names` captures the service. */
export const registrars = (
  stubs: Stubs,
  names: RegExp,
  given: (call: Term<CallExpr>) => Term | undefined,
): CallRule => [
  names,
  (site, w) => {
    const pattern = new RegExp(names.source.replace("^", "(?:^|\\.)"));
    for (const service of servicesOf(w.cx, stubs, beside(site, writtenCallee(site.expr)), pattern))
      serve(w, stubs, service, given(site));
  },
];
