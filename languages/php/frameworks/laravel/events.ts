/** What Laravel runs for the code that asks for it: listeners, jobs, mail, commands, policies and observers. */
import { evaluate } from "../../../evaluator/evaluate.ts";
import type { CallRule } from "../../../evaluator/framework.ts";
import { argumentOf, oneOrMany, textOf, textsOf, writtenCallee, type Term } from "../../../evaluator/terms.ts";
import { declOf, type Maybe } from "../../../evaluator/values.ts";
import type { Site, Wiring } from "../../../evaluator/wiring.ts";
import { Flag, HOLE, has, type Decl } from "../../../facts/model.ts";
import { isOfClass, namedClass } from "../../link/types.ts";
import { CONSTRUCTOR, fullName, simpleName } from "../../vocabulary.ts";
import {
  allMethodsOf,
  argumentsOf,
  attributesOf,
  classCalled,
  classNamedBy,
  classNamesOf,
  entriesOf,
  firstParameterTypes,
} from "../reading.ts";
import {
  isBelow,
  isCalledOn,
  methodOf,
  methodsOf,
  nameIn,
  outsideFunction,
  returnedFrom,
  settingOf,
  studly,
} from "../reading.ts";
import { MODEL, factoryOf } from "./eloquent.ts";

const DISPATCHER = /^(Illuminate\\(Support\\Facades\\Event|(Contracts\\)?Events\\Dispatcher)|Event)$/;
const SENDS_ITSELF = /^Illuminate\\Foundation\\Events\\Dispatchable$/;
const JOB = /^Illuminate\\(Foundation\\(Bus\\Dispatchable|Queue\\Queueable)|Contracts\\Queue\\ShouldQueue)$/;
const COMMAND = /^Illuminate\\Console\\Command$/;
const ARTISAN =
  /^(Illuminate\\(Support\\Facades\\(Artisan|Schedule)|Console\\(Command|Scheduling\\Schedule)|Foundation\\Testing\\TestCase)|Artisan)$/;
const GATE =
  /^(Illuminate\\(Support\\Facades\\Gate|Contracts\\Auth\\Access\\(Gate|Authorizable)|Foundation\\Auth\\(User|Access\\\w+))|Gate)$/;

/** Whoever makes an object of such a class hands it to Laravel, which calls these methods. */
const RUN_WHEN_MADE: readonly (readonly [bases: RegExp, methods: readonly string[]])[] = [
  [JOB, ["handle", "__invoke", "failed", "middleware"]],
  [/^Illuminate\\Mail\\Mailable$/, ["build", "envelope", "content", "attachments"]],
  [/^Illuminate\\Notifications\\Notification$/, ["via", "toMail", "toArray", "toDatabase", "toBroadcast"]],
  [/^Illuminate\\Http\\Resources\\Json\\(JsonResource|ResourceCollection)$/, ["toArray", "with"]],
  [/^Illuminate\\Contracts\\Validation\\\w*Rule$/, ["validate", "passes", "message"]],
  [/^Illuminate\\Database\\Seeder$/, ["run"]],
];

const runWhenMade = (w: Wiring, type: Decl | undefined): Decl[] =>
  RUN_WHEN_MADE.flatMap(([bases, methods]) => (isBelow(w.cx, type, bases) ? methodsOf(w.cx, type, methods) : []));

function receiverOf(w: Wiring, { expr }: Site): Maybe {
  const callee = writtenCallee(expr);
  return evaluate(w.cx, callee.kind === "member" ? callee.object : undefined);
}

function emit(w: Wiring, event: Term | undefined): void {
  const name = nameIn(w.cx, event);
  for (const each of name ? [name] : classNamesOf(w.cx, evaluate(w.cx, event?.expr))) w.emit(each);
}

/** A class, `'Class@method'`, a pair, a closure, or the name of a method of the subscriber `own`. */
function listenersIn(w: Wiring, listener: Term, own?: Decl): Decl[] {
  const { cx, file } = w;
  const [name, method] = textOf(cx, listener)?.split("@") ?? [];
  const type = name ? classCalled(cx, file, name) : classNamedBy(cx, file, listener);
  if (type) return methodsOf(cx, type, method ? [method] : ["handle", "__invoke"]).slice(0, 1);
  return name ? methodsOf(cx, own, [name]) : w.codeOf(listener);
}

function listenByMap(w: Wiring, map: Term | undefined, own?: Decl): void {
  for (const { key, value } of entriesOf(w.cx, map)) {
    const event = nameIn(w.cx, key);
    for (const each of event ? oneOrMany(w.cx, value) : [])
      for (const fn of listenersIn(w, each, own)) listen(w, event!, fn);
  }
}

function listen(w: Wiring, event: string, listener: Decl): void {
  w.listen(event, listener);
  if (listener.id !== undefined) w.entry(listener, "a listener");
}

const MODEL_EVENTS =
  "retrieved creating created updating updated saving saved deleting deleted restoring restored forceDeleted".split(
    " ",
  );

function observe(w: Wiring, observers: Term | undefined): void {
  for (const observer of oneOrMany(w.cx, observers))
    for (const method of methodsOf(w.cx, classNamedBy(w.cx, w.file, observer), MODEL_EVENTS))
      w.entry(method, "an observer of a model");
}

const commandEvent = (line: string): string => `command ${line.split(" ")[0]}`;

/** A policy goes by the name of its model: `PostPolicy` is for `Post`. */
const abilityEvent = (model: string, ability: string): string => `may ${studly(ability)} ${simpleName(model)}`;

function readClass(type: Decl, w: Wiring): void {
  const { cx } = w;
  const name = fullName.of(type);
  if (isBelow(cx, type, COMMAND)) {
    const attribute = attributesOf(type, /\\(AsCommand|Signature)$/)[0];
    const line =
      settingOf(cx, type, "signature") ??
      settingOf(cx, type, "name") ??
      (attribute && argumentOf(attribute, 0, "name"));
    for (const method of methodsOf(cx, type, ["handle", "__invoke"]))
      for (const event of [name, ...textsOf(cx, line)]) w.listen(commandEvent(event), method);
  } else if (isBelow(cx, type, /^Illuminate\\Foundation\\Support\\Providers\\EventServiceProvider$/)) {
    listenByMap(w, settingOf(cx, type, "listen"));
    for (const { value } of entriesOf(cx, settingOf(cx, type, "observers"))) observe(w, value);
  } else if (/\\Policies\\.*Policy$/.test(name)) {
    for (const method of allMethodsOf(cx, type)) {
      w.entry(method, "a rule of a policy");
      w.listen(abilityEvent(name.replace(/Policy$/, ""), method.name), method);
    }
  }
  for (const attribute of attributesOf(type, /^Illuminate\\Database\\Eloquent\\Attributes\\ObservedBy$/))
    observe(w, argumentOf(attribute, 0));
}

export function readListeners(decl: Decl, w: Wiring): void {
  if (decl.kind === "class") return readClass(decl, w);
  if (decl.kind !== "method" || has(decl, Flag.Private) || !/^(handle|__invoke$|subscribe$)/.test(decl.name)) return;
  const taken = firstParameterTypes(w.cx, decl);
  if (decl.name !== "subscribe") {
    // Laravel finds the listeners in this folder by itself.
    if (/(^|\/)Listeners\//.test(w.file.path)) for (const event of taken) listen(w, event, decl);
  } else if (taken.some((name) => DISPATCHER.test(name))) {
    w.entry(decl, "a subscriber");
    listenByMap(w, returnedFrom(w.cx, decl.parent!, "subscribe"), decl.parent);
  }
}

export const EVENT_RULES: readonly CallRule[] = [
  [
    /./,
    (site, w) => {
      for (const method of runWhenMade(w, declOf(evaluate(w.cx, site.expr.callee)))) w.refer("callback", method);
    },
    (_cx, call) => call.isConstruction,
  ],
  [
    /^(dispatch(If|Unless|Sync|Now|AfterResponse)?|broadcast|make|collection|factory)$/,
    (site, w) => {
      const receiver = receiverOf(w, site);
      if (receiver?.kind !== "static" || methodOf(w.cx, receiver.decl, site.name)) return;
      const factory =
        site.name === "factory" && isBelow(w.cx, receiver.decl, MODEL) ? factoryOf(w.cx, receiver.decl) : undefined;
      const isEvent = isOfClass(w.cx, receiver, SENDS_ITSELF);
      const methods = [...runWhenMade(w, receiver.decl), ...methodsOf(w.cx, factory, ["definition", "configure"])];
      if (isEvent) for (const name of classNamesOf(w.cx, receiver)) w.emit(name);
      if (isEvent || (methods.length > 0 && !factory)) methods.push(...methodsOf(w.cx, receiver.decl, [CONSTRUCTOR]));
      for (const method of methods) w.refer("call", method);
    },
  ],
  [/^(event|broadcast)$/, (site, w) => emit(w, argumentOf(site, 0)), (cx, call) => outsideFunction(cx, call) !== ""],
  [
    /^(dispatch|fire|until)$/,
    (site, w) => emit(w, argumentOf(site, 0)),
    (cx, call) => isCalledOn(cx, call, DISPATCHER),
  ],
  [
    /^listen$/,
    (site, w) => {
      const [first, second] = argumentsOf(site);
      for (const fn of first ? listenersIn(w, second ?? first) : []) {
        const events = second
          ? oneOrMany(w.cx, first).flatMap((each) => nameIn(w.cx, each) ?? [])
          : firstParameterTypes(w.cx, fn);
        for (const event of events) listen(w, event, fn);
      }
    },
    (cx, call) => isCalledOn(cx, call, DISPATCHER),
  ],
  [
    /^(composer|creator)$/,
    (site, w) => {
      const method = site.name === "composer" ? "compose" : "create";
      w.entry(methodOf(w.cx, classNamedBy(w.cx, w.file, argumentOf(site, 1)), method), "prepares a view");
    },
    (cx, call) => isCalledOn(cx, call, /^(Illuminate\\(Support\\Facades|Contracts\\View)\\)?View$/),
  ],
  [/^observe$/, (site, w) => observe(w, argumentOf(site, 0)), (cx, call) => isCalledOn(cx, call, MODEL)],
  [
    /^(artisan|call|callSilent(ly)?|queue|command)$/,
    (site, w) => {
      const [first, second] = argumentsOf(site);
      const [closure] = site.name === "command" ? w.codeOf(second) : [];
      for (const line of [nameIn(w.cx, first) ?? textsOf(w.cx, first)[0] ?? HOLE].filter(
        (each) => !each.startsWith(HOLE),
      )) {
        if (closure) w.listen(commandEvent(line), closure);
        else if (!/^[A-Z]+$/.test(line)) w.emit(commandEvent(line));
      }
    },
    (cx, call) => isCalledOn(cx, call, ARTISAN) || outsideFunction(cx, call) === "Pest\\Laravel\\artisan",
  ],
  [
    /^(call|seed)$/,
    (site, w) => {
      for (const seeder of oneOrMany(w.cx, argumentOf(site, 0)))
        for (const method of runWhenMade(w, classNamedBy(w.cx, w.file, seeder))) w.refer("call", method);
    },
    (cx, call) => isCalledOn(cx, call, /^Illuminate\\(Database\\Seeder|Foundation\\Testing\\TestCase)$/),
  ],
  [
    /^(authorize|can|cannot|cant|allows|denies|check|inspect)$/,
    (site, w) => {
      const ability = textOf(w.cx, argumentOf(site, 0));
      const subject = evaluate(w.cx, oneOrMany(w.cx, argumentOf(site, 1))[0]?.expr);
      for (const name of ability ? classNamesOf(w.cx, namedClass(subject) ?? subject) : [])
        w.emit(abilityEvent(name, ability!));
    },
    (cx, call) => isCalledOn(cx, call, GATE),
  ],
];
