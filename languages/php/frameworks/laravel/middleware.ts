/**
 * Which middleware runs for which route.
 *
 * A route names its middleware by a word, and the kernel or `bootstrap/app.php` says in another file what the word
 * means. So each word is a router without routes: one file adds code to it, and those that name it `share` it, which
 * gives them its middleware. What a controller adds for one of its methods goes the same way.
 */
import { typeOf } from "../../../evaluator/evaluate.ts";
import type { CallRule } from "../../../evaluator/framework.ts";
import {
  argumentOf,
  beside,
  calledName,
  isCall,
  oneOrMany,
  sourcesOf,
  textsOf,
  type Term,
} from "../../../evaluator/terms.ts";
import { declOf } from "../../../evaluator/values.ts";
import { EVERY_ROUTER, type Router, type Wiring } from "../../../evaluator/wiring.ts";
import { HOLE, type Decl } from "../../../facts/model.ts";
import { packagesAbove } from "../../link/composer.ts";
import {
  allMethodsOf,
  argumentsOf,
  chainOf,
  classNamedBy,
  endsChain,
  entriesOf,
  entryOf,
  isBelow,
  isCalledOn,
} from "../reading.ts";
import { methodsOf, returnedFrom, settingOf, wordsOf, type CallTerm } from "../reading.ts";

const KERNEL = /^Illuminate\\Foundation\\Http\\Kernel$/;
const CONFIGURATION = /^Illuminate\\Foundation\\Configuration\\Middleware$/;
const CONTROLLER = /^Illuminate\\Routing\\Controller$/;
const HAS_MIDDLEWARE = /^Illuminate\\Routing\\Controllers\\HasMiddleware$/;
const FORM_REQUEST = /^Illuminate\\Foundation\\Http\\FormRequest$/;
export const ROUTER = /^Illuminate\\(Support\\Facades\\Route|Routing\\Router|Contracts\\Routing\\Registrar)$/;

/** A repository may hold several applications, each with its own words. */
function wordRouter({ cx, file }: Wiring, word: string): Router {
  const application = packagesAbove(cx, file.path).findLast(({ manifest }) => manifest.type === "project");
  return { key: `middleware ${application?.folder ?? ""} ${word}` };
}

export const handlerRouter = (handler: Decl): Router => ({ key: `middleware of ${handler.id}` });

/** A word or a class, without the parameters in `throttle:60` or `Role::class . ':admin'`. */
export function middlewareIn(w: Wiring, term: Term | undefined): (string | Decl)[] {
  const { cx } = w;
  return oneOrMany(cx, term).flatMap((item): (string | Decl)[] => {
    const { expr } = item;
    const head = expr.kind === "text" && expr.text.startsWith(`${HOLE}:`) ? beside(item, expr.holes[0]!) : item;
    const type = classNamedBy(cx, w.file, head);
    if (type) return [type];
    const words = textsOf(cx, head).flatMap((text) => text.split("|").map((each) => each.replace(/:.*/, "")));
    return words.filter((word) => !word.includes(HOLE));
  });
}

export function runAround(w: Wiring, router: Router, all: readonly (string | Decl)[]): void {
  for (const each of all) {
    if (typeof each === "string") w.share(router, wordRouter(w, each));
    else for (const method of methodsOf(w.cx, each, ["handle", "terminate"])) w.middleware(router, method);
  }
}

function defineWord(w: Wiring, word: Term | undefined, meaning: Term | undefined): void {
  for (const each of wordsOf(w.cx, word)) runAround(w, wordRouter(w, each), middlewareIn(w, meaning));
}

function defineWords(w: Wiring, words: Term | undefined): void {
  for (const { key, value } of entriesOf(w.cx, words)) defineWord(w, key, value);
}

/** `only` and `except` choose among the methods of a controller. */
function forMethods(
  w: Wiring,
  controller: Decl,
  middleware: Term | undefined,
  option: (name: string) => string[],
): void {
  const [only, except] = [option("only"), option("except")];
  for (const method of allMethodsOf(w.cx, controller)) {
    const isChosen = (only.length === 0 || only.includes(method.name)) && !except.includes(method.name);
    if (isChosen && method.parent === controller) runAround(w, handlerRouter(method), middlewareIn(w, middleware));
  }
}

const argumentWords = (w: Wiring, calls: readonly CallTerm[], name: string): string[] =>
  calls
    .filter((call) => calledName(call) === name)
    .flatMap(argumentsOf)
    .flatMap((arg) => wordsOf(w.cx, arg));

export function readMiddleware(decl: Decl, w: Wiring): void {
  const { cx } = w;
  if (decl.kind === "method") {
    // A form request checks the input before the method that takes it runs.
    for (const type of decl.params.map((parameter) => parameter.type && declOf(typeOf(cx, parameter))))
      if (isBelow(cx, type, FORM_REQUEST))
        for (const hook of methodsOf(cx, type, FORM_HOOKS)) w.middleware(handlerRouter(decl), hook);
  } else if (decl.kind === "class" && isBelow(cx, decl, KERNEL)) {
    runAround(w, EVERY_ROUTER, middlewareIn(w, settingOf(cx, decl, "middleware")));
    for (const name of ["middlewareGroups", "middlewareAliases", "routeMiddleware"])
      defineWords(w, settingOf(cx, decl, name));
  } else if (decl.kind === "class" && isBelow(cx, decl, HAS_MIDDLEWARE)) {
    for (const { value } of entriesOf(cx, returnedFrom(cx, decl, "middleware"))) {
      const made = sourcesOf(cx, value).find(isCall);
      const option = (name: string): string[] => wordsOf(cx, made && argumentOf(made, name === "only" ? 1 : 2, name));
      forMethods(w, decl, made ? argumentOf(made, 0, "middleware") : value, option);
    }
  }
}

const FORM_HOOKS = [
  "prepareForValidation",
  "authorize",
  "rules",
  "messages",
  "withValidator",
  "after",
  "passedValidation",
];

export const MIDDLEWARE_RULES: readonly CallRule[] = [
  [
    /^(alias|use|append|prepend|web|api|group|(ap|pre)pendToGroup)$/,
    (site, w) => {
      const [first, second] = argumentsOf(site);
      if (site.name === "alias") defineWords(w, first);
      else if (/group$/i.test(site.name)) defineWord(w, first, second);
      else if (!/^(web|api)$/.test(site.name)) runAround(w, EVERY_ROUTER, middlewareIn(w, first));
      else
        for (const [position, name] of ["append", "prepend"].entries())
          runAround(w, wordRouter(w, site.name), middlewareIn(w, argumentOf(site, position, name)));
    },
    (cx, call) => isCalledOn(cx, call, CONFIGURATION),
  ],
  [
    /^(aliasMiddleware|middlewareGroup|(push|prepend)MiddlewareToGroup)$/,
    (site, w) => defineWord(w, argumentOf(site, 0), argumentOf(site, 1)),
    (cx, call) => isCalledOn(cx, call, ROUTER),
  ],
  [
    /^(middleware|only|except)$/,
    (site, w) => {
      const { start, calls } = chainOf(site);
      const [first] = calls;
      if (start.kind !== "self" || calledName(first!) !== "middleware" || !isBelow(w.cx, start.owner, CONTROLLER))
        return;
      const option = (name: string): string[] => [
        ...argumentWords(w, calls, name),
        ...wordsOf(w.cx, entryOf(w.cx, argumentOf(first!, 1), name)),
      ];
      forMethods(w, start.owner, argumentOf(first!, 0), option);
    },
    endsChain,
  ],
];
