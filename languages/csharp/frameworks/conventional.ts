/** The URLs that an application gives to actions without a template of their own, as `MapControllerRoute` does. */
import { preferring } from "../../../schema/group.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, calledName, isCall, optionOf, sourcesOf, termOf, textOf } from "../../evaluator/terms.ts";
import * as E from "../../facts/expr.ts";
import { Flag, has, type Decl, type Outline } from "../../facts/model.ts";
import { projectOf, sees } from "../link/projects.ts";
import { ROUTING_KEY } from "../vocabulary.ts";
import { PARAMETER, defaultIn } from "./templates.ts";

/** What names an action. The area is empty if it has none. */
export type Tokens = Readonly<Record<"area" | "controller" | "action", string>>;

const TOKENS = ["area", "controller", "action"] as const;
const DEFAULT_TEMPLATE = "{controller=Home}/{action=Index}/{id?}";

/** Those of the file's own project, or else of the projects that refer to it. */
function settingsFor(cx: Linker, { path }: Outline): readonly Decl[] {
  const hosts = (paths: readonly string[]): readonly string[] =>
    preferring(
      paths.filter((each) => sees(cx, projectOf(cx, each), path)),
      (each) => projectOf(cx, each) === projectOf(cx, path),
    );
  return cx.index.published(ROUTING_KEY, hosts).filter(({ file }) => !has(file.root, Flag.Test));
}

/** A transformer is code, which is not run. Its name tells the usual one, which writes `MyOrders` as `my-orders`. */
const transformed = (value: string, transformer: string): string =>
  /slug|kebab/i.test(transformer) ? value.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase() : value;

/** The template of an attribute, with the names of an action for `[controller]` and the like. */
export function withTokens(cx: Linker, file: Outline, template: string, tokens: Tokens): string {
  const convention = settingsFor(cx, file).find(({ name }) => name === "RouteTokenTransformerConvention");
  const [made] = sourcesOf(cx, convention?.values[0] && termOf(convention.values[0])).filter(isCall);
  return template.replace(/\[(area|controller|action)\]/gi, (_, token: string) =>
    transformed(tokens[token.toLowerCase() as keyof Tokens], made ? calledName(made) : ""),
  );
}

const isSame = (a: string | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

function templatesBy(cx: Linker, { name, values }: Decl, tokens: Tokens): string[] {
  const call = termOf(E.bareCall(E.UNKNOWN, values, false));
  const shift = name.includes("Area") ? 1 : 0;
  const written = argumentOf(call, undefined, "template") ?? argumentOf(call, 1 + shift, "pattern");
  const template = name.includes("Default") ? DEFAULT_TEMPLATE : textOf(cx, written);
  if (template === undefined) return [];
  const parameters = new Map([...template.matchAll(PARAMETER)].map(([, , key, rest]) => [key!.toLowerCase(), rest!]));
  const usual = (token: string): string | undefined =>
    token === "area" && shift > 0
      ? textOf(cx, argumentOf(call, 1, "areaName"))
      : (defaultIn(parameters.get(token) ?? "") ??
        textOf(cx, optionOf(cx, argumentOf(call, 2 + shift, "defaults"), token)));
  const reaches = (token: keyof Tokens): boolean =>
    parameters.has(token) && !(token === "area" && shift > 0)
      ? tokens[token] !== ""
      : isSame(usual(token) ?? "", tokens[token]);
  if (!TOKENS.every(reaches)) return [];

  const tokenOf = (key: string): keyof Tokens | undefined => TOKENS.find((token) => isSame(token, key));
  const filled = (text: string): string =>
    text.replace(PARAMETER, (whole, _, key: string, rest: string) =>
      tokenOf(key) ? transformed(tokens[tokenOf(key)!], rest) : whole,
    );
  // From its end, a URL may leave out what is optional, and each name that is the default.
  const [templates, segments] = [[filled(template)], template.split("/")];
  while (segments.length > 0) {
    const [, key, rest = ""] = /^\{(\w+)(.*)\}$/.exec(segments.pop()!) ?? [];
    const token = key && tokenOf(key);
    if (token ? !isSame(usual(token), tokens[token]) : !/\?$|=/.test(rest)) break;
    if (token) templates.push(filled(segments.join("/")));
  }
  return templates;
}

export const conventionalTemplates = (cx: Linker, file: Outline, tokens: Tokens): string[] => [
  ...new Set(settingsFor(cx, file).flatMap((setting) => templatesBy(cx, setting, tokens))),
];
