/** The routes that `Route::resource` and its kin stand for. */
import type { Linker } from "../../../evaluator/policy.ts";
import { calledName, textOf, textsOf, type Term } from "../../../evaluator/terms.ts";
import { argumentsOf, entryOf, wordsOf, type CallTerm } from "../reading.ts";

interface Action {
  readonly action: string;
  readonly methods: readonly string[];
  readonly url: string;
  readonly name: string;
}

/** Each with its methods, whether it is for one item, and what ends its URL. */
const ACTIONS: readonly (readonly [action: string, methods: string[], isForItem: boolean, end: string])[] = [
  ["index", ["GET"], false, ""],
  ["create", ["GET"], false, "/create"],
  ["store", ["POST"], false, ""],
  ["show", ["GET"], true, ""],
  ["edit", ["GET"], true, "/edit"],
  ["update", ["PUT", "PATCH"], true, ""],
  ["destroy", ["DELETE"], true, ""],
];

/** For regular English words. It only names a parameter, so no request is matched otherwise if it errs. */
const singular = (word: string): string => word.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh|us)es$|(?<![su])s$/, "");

/** An option is a method that follows in the chain, or a key of the array of options. */
export function resourceRoutes(
  cx: Linker,
  kind: string,
  resource: Term | undefined,
  options: Term | undefined,
  after: readonly CallTerm[],
): Action[] {
  const callsOf = (name: string): CallTerm[] => after.filter((call) => calledName(call) === name);
  const option = (name: string): Term[] => [
    ...callsOf(name).flatMap(argumentsOf),
    ...[entryOf(cx, options, name) ?? []].flat(),
  ];
  const isSet = (name: string): boolean => callsOf(name).length > 0 || entryOf(cx, options, name) !== undefined;
  /** As in `names(['index' => 'all'])` or `name('index', 'all')`. */
  const renamed = (what: string, key: string): string | undefined => {
    const single = callsOf(what)
      .map(argumentsOf)
      .find(([first]) => textOf(cx, first) === key)?.[1];
    return textOf(cx, single ?? entryOf(cx, option(`${what}s`)[0], key));
  };
  const [only, except] = ["only", "except"].map((name) => option(name).flatMap((each) => wordsOf(cx, each)));
  const isSingleton = /singleton/i.test(kind);
  const isOffered = (action: string): boolean => {
    if (kind.startsWith("api") && (action === "create" || action === "edit")) return false;
    if (!isSingleton || /show|edit|update/.test(action)) return true;
    return action !== "index" && (isSet("creatable") || (action === "destroy" && isSet("destroyable")));
  };
  const [, folder = "", dotted = ""] = /^(.*\/)?(.*)$/s.exec((textsOf(cx, resource)[0] ?? "").replace(/\/$/, ""))!;
  const parents = dotted.split(".");
  const last = parents.pop()!;
  const withItem = (word: string): string =>
    `${word}/{${(renamed("parameter", word) ?? singular(word)).replaceAll("-", "_")}}`;
  return ACTIONS.filter(
    ([action]) => isOffered(action) && (!isSet("only") || only!.includes(action)) && !except!.includes(action),
  ).map(([action, methods, isForItem, end]) => {
    const above = isForItem && isSet("shallow") ? [] : parents;
    const url = folder + [...above.map(withItem), isForItem && !isSingleton ? withItem(last) : last].join("/") + end;
    const stem = textOf(cx, option("names")[0]) ?? [...above, last].join(".");
    return { action, methods, url, name: renamed("name", action) ?? `${stem}.${action}` };
  });
}
