/** What Django runs by itself: the code that the settings name, the hooks of its classes, commands, and signals' receivers. */
import { evaluate, lookUp } from "../../../evaluator/evaluate.ts";
import type { CallRule, Framework } from "../../../evaluator/framework.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { symbolOf } from "../../../evaluator/targets.ts";
import {
  argumentOf,
  decoratorsOf,
  isFrom,
  oneOrMany,
  receiverOf,
  textOf,
  valuesOf,
  type Term,
} from "../../../evaluator/terms.ts";
import { declOf, lastName, type Maybe } from "../../../evaluator/values.ts";
import { EVERY_ROUTER, type Code, type Site, type Wiring } from "../../../evaluator/wiring.ts";
import { isFunction, type CallExpr, type Decl } from "../../../facts/model.ts";
import { STANDARD_MODULES } from "../../link/standard-modules.ts";
import { ownLineage } from "../../../common/members.ts";
import { derivesFrom, isInTests, memberNamed, outsideBases, ownMembers } from "./classes.ts";
import { ABOUT_MODEL, VIEW, isModel, modelIn, modelOfClass } from "./models.ts";
import { settingsModules } from "./settings.ts";
import { ACTION } from "./views.ts";

/** A test sends it with each request, even with one that reaches no route. */
export const REQUEST = "request";
export const RENDER = "render";
const SOME_REQUESTS = "some requests";
const [LOG, LOGIN, API, REVERSE] = ["log", "login", "api", "reverse"];

/** What runs the code that a setting names, where that is known. Any request may. */
const EVENTS_OF_SETTINGS: Readonly<Record<string, string>> = {
  LOGGING: LOG,
  AUTHENTICATION_BACKENDS: LOGIN,
  TEMPLATES: RENDER,
  REST_FRAMEWORK: API,
};

/** A class with its methods, for a framework that makes an instance of it and calls those. */
const withMethods = (cx: Linker, code: Decl): Decl[] =>
  code.kind === "class" ? [code, ...ownMembers(cx, code).filter(isFunction)] : [code];

export const readSetting: Framework["string"] = ({ source, expr }, target, w) => {
  const { cx } = w;
  if (!target || expr.text === "" || !(isFunction(target) || target.kind === "class")) return;
  if (!settingsModules(cx).includes(w.file.root) && !/(^|\/)settings(\/|\.py$)/.test(w.file.path)) return;
  const name = source?.name ?? "";
  const isMiddleware = name.includes("MIDDLEWARE") || (name === "" && target.name.endsWith("Middleware"));
  for (const code of withMethods(cx, target)) {
    if (isMiddleware && (code === target || code.name.startsWith("process_"))) w.middleware(EVERY_ROUTER, code);
    listenToRequests(w, code);
    if (Object.hasOwn(EVENTS_OF_SETTINGS, name)) w.listen(EVENTS_OF_SETTINGS[name]!, code);
  }
};

/** For code that few requests run. The second step makes the tests that get here less likely than those that call it. */
function listenToRequests(w: Wiring, code: Code): void {
  w.relay(REQUEST, SOME_REQUESTS, { path: w.file.path, line: 1 }, true);
  w.listen(SOME_REQUESTS, code);
}

/** The bases of Django, and of the packages around it, read the attributes and methods of their heirs by name. */
const isDeclarative = (base: string): boolean => base.includes(".") && !STANDARD_MODULES.has(base.split(".")[0]!);
const HOOK =
  /^((get|has|perform|clean|validate|form|to|save|delete|check|filter)(_\w+)?|post|put|patch|head|options|dispatch|setup|initial|create|update|list|retrieve|partial_update|destroy|is_valid|full_clean|test_func|handle_\w+|ready|render\w*|queryset|lookups|authenticate\w*)$/;

/** Using a class may run its hooks, and what its attributes name, as `form_class` does. A view's method runs with its class. */
function readClass(type: Decl, w: Wiring): void {
  const { cx } = w;
  const event = `use ${type.id}`;
  const isRun = (member: Decl): boolean =>
    member.kind === "field"
      ? valuesOf(member).some(({ kind }) => kind !== "text" && kind !== "instance")
      : member.kind === "class" || HOOK.test(member.name) || decoratorsOf(cx, member, ACTION).length > 0;
  const isView = derivesFrom(cx, type, VIEW);
  const isHandler = (member: Decl): boolean =>
    isView &&
    member.parent === type &&
    (/^(get|post|put|patch|delete|list|create|retrieve|update|partial_update|destroy)$/.test(member.name) ||
      decoratorsOf(cx, member, ACTION).length > 0);
  const meta = memberNamed(cx, type, "Meta");
  const members = [...ownMembers(cx, type), ...(meta ? ownMembers(cx, meta) : [])].filter(isRun);
  for (const source of [type, ...members.filter(isHandler)]) w.emit(event, source, true);
  for (const member of members) if (!isHandler(member)) w.listen(event, member);
  if (isView) w.listen(event, type);
  if (isView) w.emit(derivesFrom(cx, type, /^rest_framework\./) ? API : RENDER, type, true);
  if (derivesFrom(cx, type, ABOUT_MODEL))
    for (const each of writesOf(cx, modelOfClass(cx, type))) w.emit(each, type, true);
}

const writeEvent = (model: Decl | string): string =>
  `write ${typeof model === "string" ? model : `${model.name} ${model.id}`}`;

/** The events of saving or deleting a model: for the receivers of any model, and for those of it and of its bases. */
function writesOf(cx: Linker, model: Maybe): string[] {
  const own = declOf(model);
  const names = own ? ownLineage(cx, own) : model?.kind === "external" ? [model.name] : [];
  return model ? ["any", ...names].map(writeEvent) : [];
}

function readModel(model: Decl, w: Wiring): void {
  const { cx } = w;
  const event = writeEvent(model);
  w.emit(event, model, true);
  const hasCode = (value: Term["expr"]): boolean =>
    value.kind === "call" &&
    value.args.some(
      (arg) =>
        arg.kind === "named" &&
        /^(default|upload_to|validators)$/.test(arg.name) &&
        !/^(text|instance)$/.test(arg.value.kind),
    );
  for (const member of ownMembers(cx, model))
    if (/^(save|delete|clean)$/.test(member.name) || (member.kind === "field" && valuesOf(member).some(hasCode)))
      w.listen(event, member);
}

export function readDefinition(decl: Decl, w: Wiring): void {
  const { cx } = w;
  if (decl.kind === "class" && /^(Meta|Media)$/.test(decl.name) && outsideBases(cx, decl.parent!).length > 0)
    w.listen("options of a class", decl);
  if (decl.kind !== "class" || decl.bases.length === 0) return;
  const { path } = w.file;
  const command =
    decl.name === "Command" ? /(?:^|\/)management\/commands\/([^_/][^/]*)\.py$/.exec(path)?.[1] : undefined;
  if (command) {
    w.entry(decl, `the management command ${command}`);
    const hooks = ["add_arguments", "execute", "handle"].map((name) => memberNamed(cx, decl, name));
    for (const event of [`command ${command}`, `command ${decl.id}`])
      for (const code of [decl, ...hooks]) w.listen(event, code);
    return;
  }
  const isMigration = derivesFrom(cx, decl, /^django\.db\.migrations\.(migration\.)?Migration$/);
  if (isMigration || derivesFrom(cx, decl, /^django\.([\w.]+\.)?apps\.[\w.]*Config$/)) {
    for (const code of [decl, memberNamed(cx, decl, "ready")])
      w.entry(code, isMigration ? "a migration" : "run when Django starts");
    return w.starts();
  }
  if (isModel(cx, decl)) readModel(decl, w);
  else if (
    !isInTests(decl) &&
    outsideBases(cx, decl).some(isDeclarative) &&
    !derivesFrom(cx, decl, /^django\.Rows$|Choices$/)
  )
    readClass(decl, w);
}

function eventOfSignal(cx: Linker, signal: Term, sender: Term | undefined): string | undefined {
  const own = symbolOf(lookUp(cx, signal.expr));
  if (own?.id !== undefined) return isFrom(cx, signal.expr, /^django\.dispatch\./) ? `signal ${own.id}` : undefined;
  const outside = evaluate(cx, signal.expr);
  if (outside?.kind !== "external" || !/\.signals\.\w+$|^django\.contrib\.auth\.user_\w+$/.test(outside.name))
    return undefined;
  if (!/^(pre|post)_(save|delete|init)$|^m2m_changed$/.test(lastName(outside.name)))
    return lastName(outside.name).startsWith("user_") ? LOGIN : SOME_REQUESTS;
  const [any, nearest] = writesOf(cx, modelIn(cx, evaluate(cx, sender?.expr)));
  return nearest ?? any ?? writeEvent("any");
}

function receive(w: Wiring, signals: Term | undefined, call: Term<CallExpr>, code: Code): void {
  const { cx } = w;
  for (const signal of oneOrMany(cx, signals)) {
    const event = eventOfSignal(cx, signal, argumentOf(call, 1, "sender"));
    if (event === undefined) continue;
    w.entry(code, "receives a signal");
    w.listen(event, code);
    if (event === LOGIN || event === SOME_REQUESTS) listenToRequests(w, code);
  }
}

const ofCallee =
  (names: RegExp, read: (site: Site, w: Wiring) => void): CallRule[1] =>
  (site, w) => {
    if (isFrom(w.cx, site.expr.callee, names)) read(site, w);
  };

function send(site: Site, w: Wiring): void {
  const signal = receiverOf(site);
  const event = signal && eventOfSignal(w.cx, signal, undefined);
  if (event !== undefined) w.emit(event);
}

function write(site: Site, w: Wiring): void {
  const { cx } = w;
  for (const event of writesOf(cx, modelIn(cx, evaluate(cx, receiverOf(site)?.expr)))) w.emit(event);
}

function registerConverter(site: Site, w: Wiring): void {
  for (const converter of w.codeOf(argumentOf(site, 0, "converter"))) {
    w.entry(converter, "converts a part of a URL");
    for (const name of ["to_python", "to_url"]) listenToRequests(w, memberNamed(w.cx, converter, name));
    w.listen(REVERSE, memberNamed(w.cx, converter, "to_url"));
  }
}

function callCommand(site: Site, w: Wiring): void {
  const given = argumentOf(site, 0, "command_name");
  const name = textOf(w.cx, given) ?? declOf(evaluate(w.cx, given?.expr))?.id;
  if (name !== undefined) w.emit(`command ${name}`);
}

const emits =
  (event: string) =>
  (_site: Site, w: Wiring): void =>
    w.emit(event, undefined, true);

export const eventRules: readonly CallRule[] = [
  [
    /^receiver$/,
    ofCallee(/^django\.dispatch\./, (site, w) => receive(w, argumentOf(site, 0, "signal"), site, site.decorated)),
  ],
  [/^connect$/, (site, w) => receive(w, receiverOf(site), site, argumentOf(site, 0, "receiver"))],
  [/^a?send(_robust)?$/, send],
  [/^a?(save|delete|create(_\w*user)?|(get|update)_or_create|full_clean)$/, write],
  [/^call_command$/, ofCallee(/^django\.core\.management\./, callCommand)],
  [/^register_converter$/, ofCallee(/^django\.urls\./, registerConverter)],
  [/^reverse$/, ofCallee(/^django\.urls\./, emits(REVERSE))],
  [
    /^a?(authenticate|(force_)?login|logout)$/,
    (site, w) => void (!symbolOf(lookUp(w.cx, site.expr.callee)) && w.emit(LOGIN, undefined, true)),
  ],
  [/^getLogger$/, ofCallee(/^logging\./, emits(LOG))],
  [
    /^RunPython$/,
    ofCallee(/^django\.db\.migrations\./, (site, w) =>
      site.expr.args.forEach((expr) => w.entry({ ...site, expr }, "a migration")),
    ),
  ],
];
