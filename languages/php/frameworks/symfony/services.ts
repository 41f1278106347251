/** What Symfony runs by itself: subscribers, listeners, handlers of messages, commands, and what services are set up with. */
import { evaluate } from "../../../evaluator/evaluate.ts";
import type { CallRule } from "../../../evaluator/framework.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { argumentOf, oneOrMany, textOf, type Term } from "../../../evaluator/terms.ts";
import { EVERY_ROUTER, type Wiring } from "../../../evaluator/wiring.ts";
import * as E from "../../../facts/expr.ts";
import { type Decl } from "../../../facts/model.ts";
import { stringsIn, tableIn } from "../../link/composer.ts";
import { fullName, simpleName } from "../../vocabulary.ts";
import {
  argumentsOf,
  attributesOf,
  chainOf,
  classNamedBy,
  classNamesOf,
  entriesOf,
  firstParameterTypes,
  isBelow,
  isCalledOn,
  methodOf,
  methodsOf,
  nameIn,
} from "../reading.ts";
import { reasonToRun, returnedFrom, settingOf, studly, type Hook } from "../reading.ts";
import { configurationOf, serviceClass } from "./configuration.ts";

const COMMAND = /^Symfony\\Component\\Console\\Command\\Command$/;
const SUBSCRIBER = /^Symfony\\Component\\EventDispatcher\\EventSubscriberInterface$/;
const DISPATCHER = /^(Symfony|Psr)\\.*\\(EventDispatcher|MessageBus)(Interface)?$/;
const AROUND_REQUESTS =
  /^(kernel\.|Symfony\\Component\\HttpKernel\\Event\\)(request|controller|view|response|exception|finish|terminate)/i;

const HOOKS: readonly Hook[] = [
  [COMMAND, /^(configure|initialize|interact|execute)$/, "a command"],
  [SUBSCRIBER, /^getSubscribedEvents$/, "a subscriber"],
  [/^Symfony\\Component\\Security\\Core\\Authorization\\Voter\\Voter$/, /^(supports|voteOnAttribute)$/, "a voter"],
  [
    /^Symfony\\Component\\DependencyInjection\\.*(CompilerPassInterface|Extension)$/,
    /^(process|load|prepend)$/,
    "builds the container",
  ],
  [/^Twig\\Extension\\AbstractExtension$/, /^get(Filters|Functions|Tests|TokenParsers)$/, "an extension of Twig"],
];

/** The constants of the kernel's events are not in the project, but are spelled as their values. */
function eventIn(cx: Linker, term: Term | undefined): string | undefined {
  const expr = term?.expr.kind === "named" ? term.expr.value : term?.expr;
  const constant = expr?.kind === "first" ? expr.options[0] : expr;
  if (constant?.kind !== "member") return nameIn(cx, term);
  const owner = E.nameOf(constant.object);
  return (
    nameIn(cx, term) ??
    (simpleName(owner) === "KernelEvents" ? `kernel.${constant.name.toLowerCase()}` : `${owner}::${constant.name}`)
  );
}

function listen(w: Wiring, event: string | undefined, method: Decl | undefined, reason: string = "a listener"): void {
  if (!method) return;
  w.entry(method, reason);
  for (const each of event === undefined ? firstParameterTypes(w.cx, method) : [event]) {
    if (AROUND_REQUESTS.test(each)) w.middleware(EVERY_ROUTER, method);
    else w.listen(each, method);
  }
}

/** Without a `method`, it is the one that is named after the event, or else `__invoke`. */
const listenerIn = (cx: Linker, type: Decl, method: string | undefined, event: string = ""): Decl | undefined =>
  methodsOf(cx, type, method ? [method] : [`on${studly(simpleName(event).replaceAll(".", "_"))}`, "__invoke"])[0];

function readAttributes(decl: Decl, w: Wiring): void {
  const { cx } = w;
  for (const attribute of attributesOf(decl, /^(Symfony|Doctrine|Twig)\\.*\\(As[A-Z]\w+|Required|Callback)$/)) {
    const name = simpleName(E.nameOf(attribute.expr.callee));
    const event = /Listener$|Handler$/.test(name)
      ? eventIn(
          cx,
          argumentOf(
            attribute,
            name === "AsMessageHandler" ? undefined : 0,
            name === "AsMessageHandler" ? "handles" : "event",
          ),
        )
      : undefined;
    const method =
      decl.kind === "class"
        ? listenerIn(cx, decl, textOf(cx, argumentOf(attribute, undefined, "method")), event)
        : decl;
    if (name === "AsEventListener") listen(w, event, method);
    else if (name === "AsMessageHandler") listen(w, event, method, "a handler of messages");
    else w.entry(method ?? decl, name === "AsCommand" ? "a command" : `has the attribute ${name}`);
  }
}

function readConfigured(type: Decl, w: Wiring): void {
  const { cx } = w;
  const { services } = configurationOf(cx, w.file);
  for (const [id, { tags, calls }] of services) {
    if (serviceClass(services, id) !== fullName.of(type)) continue;
    w.entry(type, "a service");
    for (const tag of [tags].flat().map(tableIn)) {
      const [event, method] = [stringsIn(tag.event)[0], stringsIn(tag.method)[0]];
      if (event) listen(w, event, listenerIn(cx, type, method, event) ?? methodOf(cx, type, event));
    }
    const called = [calls]
      .flat()
      .flatMap((call) =>
        Array.isArray(call) ? stringsIn(call[0]) : stringsIn(tableIn(call).method ?? Object.keys(tableIn(call))),
      );
    for (const method of methodsOf(cx, type, called)) w.entry(method, "sets a service up");
  }
}

function readClass(type: Decl, w: Wiring): void {
  const { cx } = w;
  readConfigured(type, w);
  if (isBelow(cx, type, SUBSCRIBER)) {
    // Each event has a method, a method with its priority, or a list of those.
    for (const { key, value } of entriesOf(cx, returnedFrom(cx, type, "getSubscribedEvents")))
      for (const name of oneOrMany(cx, value)
        .flatMap((each) => oneOrMany(cx, each))
        .flatMap((each) => textOf(cx, each) ?? []))
        listen(w, eventIn(cx, key), methodOf(cx, type, name));
  }
  if (isBelow(cx, type, /^Symfony\\Component\\Messenger\\Handler\\MessageHandlerInterface$/))
    listen(w, undefined, methodOf(cx, type, "__invoke"), "a handler of messages");
  const [attribute] = attributesOf(type, /^Symfony\\Component\\Console\\Attribute\\AsCommand$/);
  const name = textOf(
    cx,
    attribute
      ? argumentOf(attribute, 0, "name")
      : isBelow(cx, type, COMMAND)
        ? settingOf(cx, type, "defaultName")
        : undefined,
  );
  if (name) listenToCommand(w, type, name);
}

function listenToCommand(w: Wiring, type: Decl, name: string): void {
  for (const method of methodsOf(w.cx, type, ["initialize", "interact", "execute", "__invoke"]))
    w.listen(`command ${name}`, method);
}

export function readServices(decl: Decl, w: Wiring): void {
  if (decl.kind === "class") readClass(decl, w);
  if (decl.decorators.length > 0) readAttributes(decl, w);
  const reason = reasonToRun(w.cx, decl, HOOKS);
  if (reason) w.entry(decl, reason);
}

export const SERVICE_RULES: readonly CallRule[] = [
  [
    /^dispatch$/,
    (site, w) => {
      // Before Symfony 5, the name came first.
      const named = argumentsOf(site)
        .slice(0, 2)
        .flatMap((arg) => (arg.expr.kind === "text" || arg.expr.kind === "member" ? (eventIn(w.cx, arg) ?? []) : []));
      for (const event of [...named, ...classNamesOf(w.cx, evaluate(w.cx, site.expr.args[0]))]) w.emit(event);
    },
    (cx, call) => isCalledOn(cx, call, DISPATCHER),
  ],
  [
    /^addListener$/,
    (site, w) => {
      const event = eventIn(w.cx, argumentOf(site, 0));
      if (event) w.listen(event, argumentOf(site, 1));
    },
    (cx, call) => isCalledOn(cx, call, DISPATCHER),
  ],
  [
    /^setName$/,
    (site, w) => {
      const [{ start }, name] = [chainOf(site), textOf(w.cx, argumentOf(site, 0))];
      if (start.kind === "self" && name && isBelow(w.cx, start.owner, COMMAND)) listenToCommand(w, start.owner, name);
    },
  ],
  [
    /^(find|get)$/,
    (site, w) => {
      const name = textOf(w.cx, argumentOf(site, 0));
      if (name) w.emit(`command ${name}`);
    },
    (cx, call) => isCalledOn(cx, call, /^Symfony\\(Component|Bundle\\FrameworkBundle)\\Console\\Application$/),
  ],
  [
    /^create(Form|Named|Builder)?$/,
    (site, w) => {
      const form = argumentsOf(site)
        .map((arg) => classNamedBy(w.cx, w.file, arg))
        .find((type) => isBelow(w.cx, type, /^Symfony\\Component\\Form\\AbstractType$/));
      for (const method of methodsOf(w.cx, form, ["buildForm", "configureOptions"])) w.refer("callback", method);
    },
    (cx, call) => isCalledOn(cx, call, /^Symfony\\.*\\(AbstractController|FormFactoryInterface)$/),
  ],
];
