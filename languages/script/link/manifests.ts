/** Reads the JSON of manifests, which may have comments, be broken, or hold anything at all under any key. */
import { parse } from "jsonc-parser";
import type { Linker } from "../../evaluator/policy.ts";

export type Json = Readonly<Record<string, unknown>>;

export const asObject = (value: unknown): Json =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Json) : {};

/** The strings of a value that may be one string or a list. */
export const stringsIn = (value: unknown): string[] =>
  (Array.isArray(value) ? (value as unknown[]) : [value]).filter((each) => typeof each === "string");

export const JSON_OPTIONS = { allowTrailingComma: true } as const;

export const readJson = (cx: Linker, path: string): Json | undefined =>
  cx.memo.cached(cx.project, `json ${path}`, () => {
    const text = cx.index.manifest(path);
    return text === undefined ? undefined : asObject(parse(text, [], JSON_OPTIONS));
  });

export interface Match {
  readonly entry: unknown;
  /** What the `*` of the pattern stands for. */
  readonly star: string;
}

/** The entry of a table for a key: the exact one, or else the first of the patterns with the longest prefix. */
export function matchPattern(table: Json, key: string, patterns: string[] = Object.keys(table)): Match | undefined {
  if (Object.hasOwn(table, key)) return { entry: table[key], star: "" };
  let best: Match | undefined;
  let longest = -1;
  for (const pattern of patterns) {
    const [prefix = "", suffix] = pattern.split("*");
    if (suffix === undefined || prefix.length <= longest || key.length < pattern.length - 1) continue;
    if (!key.startsWith(prefix) || !key.endsWith(suffix)) continue;
    longest = prefix.length;
    best = { entry: table[pattern], star: key.slice(prefix.length, key.length - suffix.length) };
  }
  return best;
}
