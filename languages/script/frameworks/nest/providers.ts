/** What NestJS runs of its providers, and which class it injects for a token. */
import * as E from "../../../facts/expr.ts";
import type { Decl } from "../../../facts/model.ts";
import type { Call } from "../../../evaluator/calls.ts";
import { evaluate, lookUp, typeFrom } from "../../../evaluator/evaluate.ts";
import type { CallRule } from "../../../evaluator/framework.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { symbolOf } from "../../../evaluator/targets.ts";
import { argumentOf, isFrom, outsideNames, receiverOf, termOf, textOf } from "../../../evaluator/terms.ts";
import { type Term } from "../../../evaluator/terms.ts";
import { asInstance, declOf, instanceOf, type Maybe } from "../../../evaluator/values.ts";
import type { Site, Wiring } from "../../../evaluator/wiring.ts";
import { standardInstance } from "../../../common/standard.ts";
import { comesFrom, declsOf, flattened, propertyOf, resultsOf, stringsOf, writtenName } from "../written.ts";
import { NEST, baseCalls, classesOf, decoratorNamed, decoratorsOf, methodsOf, nestName } from "./decorators.ts";
import { aroundAll, aroundIn } from "./routes.ts";

const BY_DECORATOR: readonly (readonly [RegExp, string])[] = [
  [/^(Cron|Interval|Timeout)$/, "a scheduled task"],
  [/^(OnEvent|MessagePattern|EventPattern|SubscribeMessage|Saga)$/, "receives events"],
  [/^(Process|On(Global)?Queue\w+|OnWorkerEvent)$/, "works on a queue"],
  [/^(Query|Mutation|Subscription|ResolveField|ResolveReference)$/, "a GraphQL resolver"],
];

const LIFECYCLE = /^(onModule(Init|Destroy)|onApplication(Bootstrap|Shutdown)|beforeApplicationShutdown)$/;

/** The methods that Nest calls on a class with a decorator, or with an ancestor of its own. */
const BY_CLASS: readonly (readonly [RegExp, RegExp])[] = [
  [/./, /^(canActivate|handleRequest|intercept|transform|catch|use|configure|create\w+Options)$/],
  [/^Processor$/, /^process$/],
  [/^(Command|Query)Handler$/, /^execute$/],
  [/^EventsHandler$/, /^handle$/],
  [/^(Sub)?Command$/, /^run$/],
  [/^WebSocketGateway$/, /^(afterInit|handle(Connection|Disconnect))$/],
];

/** A name for what is injected that every file comes to alike. */
function tokenOf(cx: Linker, term: Term | undefined): string | undefined {
  const symbol = term && symbolOf(lookUp(cx, term.expr));
  return textOf(cx, term) ?? (symbol?.id === undefined ? undefined : cx.index.addressOf(symbol));
}

/** The name of the strategy that `extends PassportStrategy(Strategy, "name")` makes. By default it is its package's. */
function strategyOf(cx: Linker, type: Decl): string | undefined {
  const call = baseCalls(type).find((base) => nestName(cx, base) === "PassportStrategy");
  const [outside = ""] = outsideNames(cx, evaluate(cx, call?.expr.args[0]));
  return call && (textOf(cx, argumentOf(call, 1)) ?? /passport-([a-z]+)/.exec(outside)?.[1] ?? "");
}

export function method(decl: Decl, w: Wiring): void {
  const { cx } = w;
  const type = decl.parent!;
  const ofClass = decoratorsOf(cx, type);
  const queue = ofClass.find(({ name }) => name === "Processor");
  for (const decorator of decoratorsOf(cx, decl)) {
    const reason = BY_DECORATOR.find(([names]) => names.test(decorator.name))?.[1];
    if (reason) w.entry(decl, reason);
    if (decorator.name === "OnEvent") for (const name of stringsOf(cx, argumentOf(decorator, 0))) w.listen(name, decl);
  }
  if (queue && (decl.name === "process" || decoratorNamed(cx, decl, "Process")))
    w.listen(`queue ${tokenOf(cx, argumentOf(queue, 0))}`, decl);
  const strategy = decl.name === "validate" ? strategyOf(cx, type) : undefined;
  if (strategy !== undefined) w.listen(`strategy ${strategy}`, decl);
  const isCalled = ([classes, methods]: readonly [RegExp, RegExp]): boolean =>
    methods.test(decl.name) && ofClass.some(({ name }) => classes.test(name)) && isOfContract(cx, type, classes);
  if (LIFECYCLE.test(decl.name)) w.entry(decl, "a hook of NestJS");
  else if (strategy !== undefined || BY_CLASS.some(isCalled)) w.entry(decl, "called by NestJS");
}

/** Any provider may have a `use` or a `transform` of its own, so those count only where it implements something of Nest's. */
const isOfContract = (cx: Linker, type: Decl, classes: RegExp): boolean =>
  classes.source !== "." || outsideNames(cx, instanceOf(type)).some((name) => NEST.test(name));

/**
 * `{ provide: Token, useClass: Class }`. The class need not say that it implements the type by which it is used, so each of
 * its methods listens for its name under the token, and the namesakes in that type send it.
 */
function provider(entry: Term, w: Wiring): void {
  const { cx } = w;
  const option = (name: string): Term | undefined => propertyOf(cx, entry, name);
  const [provided, factory] = [option("provide"), option("useFactory")];
  w.entry(factory, "makes a provider");
  const made = [option("useClass"), option("useExisting"), option("useValue"), ...resultsOf(cx, factory)];
  if (/^APP_(GUARD|INTERCEPTOR|PIPE|FILTER)$/.test(writtenName(provided?.expr)))
    return aroundAll(
      made.flatMap((each) => aroundIn(cx, each)),
      w,
    );
  const [token, declared] = [tokenOf(cx, provided), classesOf(cx, provided)];
  const types = made.flatMap((each) => classesOf(cx, each)).filter((type) => !declared.includes(type));
  if (token === undefined || types.length === 0) return;
  for (const type of types) for (const each of methodsOf(cx, type)) w.listen(`${token}.${each.name}`, each);
  for (const type of declared) sendFor(token, type, w);
}

function sendFor(token: string, type: Decl, w: Wiring): void {
  for (const each of methodsOf(w.cx, type)) w.emit(`${token}.${each.name}`, each);
}

function module(site: Site, w: Wiring): void {
  if (nestName(w.cx, site) !== "Module") return;
  for (const entry of flattened(w.cx, propertyOf(w.cx, argumentOf(site, 0), "providers"))) provider(entry, w);
}

/** `@Inject(Token) store: Store`, on a field or on the parameters of a constructor. */
export function injected(decl: Decl, w: Wiring): void {
  const { cx } = w;
  for (const each of decl.kind === "constructor" ? decl.params : [decl]) {
    const decorator = decoratorNamed(cx, each, "Inject");
    const [token, type] = decorator ? [tokenOf(cx, argumentOf(decorator, 0)), declOf(typeFrom(cx, each.type))] : [];
    if (token !== undefined && type && !type.file.isPrelude) sendFor(token, type, w);
  }
}

function emit(site: Site, w: Wiring): void {
  if (isFrom(w.cx, receiverOf(site)?.expr, /^package:(@nestjs\/event-emitter|eventemitter2)\b/))
    for (const name of stringsOf(w.cx, argumentOf(site, 0))) w.emit(name);
}

function enqueue(site: Site, w: Wiring): void {
  for (const holder of declsOf(w.cx, receiverOf(site))) {
    const decorator = decoratorNamed(w.cx, holder, "InjectQueue");
    if (decorator) w.emit(`queue ${tokenOf(w.cx, argumentOf(decorator, 0))}`);
  }
}

/** The options of `forRootAsync({ useFactory })` and its kin. */
function asyncOptions(site: Site, w: Wiring): void {
  w.entry(propertyOf(w.cx, argumentOf(site, 0), "useFactory"), "makes a provider");
}

export const PROVIDER_RULES: CallRule[] = [
  [/^Module$/, module],
  [/^emit(Async)?$/, emit],
  [/^add(Bulk)?$/, enqueue],
  [/^(forRoot|forFeature|register\w*)Async$/, asyncOptions],
];

/** `module.get(Class)` and `app.get<Type>(token)` give an instance. */
export function provided(cx: Linker, { expr, args }: Call): Maybe {
  const head = E.withoutArguments(expr.callee);
  if (head.kind !== "member" || !(head.name === "get" || head.name === "resolve") || args.length === 0)
    return undefined;
  const named = evaluate(cx, expr.callee.kind === "generic" ? expr.callee.args[0] : args[0]);
  if (named?.kind !== "static" || !comesFrom(cx, termOf(head.object), NEST)) return undefined;
  return head.name === "get" ? asInstance(named) : standardInstance(cx, "Promise", [asInstance(named)]);
}
