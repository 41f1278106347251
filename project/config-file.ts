import { basename, dirname } from "node:path";
import { isMap, isScalar } from "yaml";
import { DEFAULT_CONFIG } from "./config-defaults.ts";
import { configSchema, type Config } from "./config-schema.ts";
import { invalid, keyName, parseYaml, place, unknownKey, valuesOf, type Path } from "./yaml-file.ts";

/** Other spellings of values: bot-brain's, and those of YAML 1.1, in which its file is written. */
const SYNONYMS: Readonly<Record<string, ReadonlyMap<unknown, string>>> = {
  "search.strategy": new Map([["keyword+graph", "keyword"]]),
  "watcher.observer_type": new Map([["inotify", "native"]]),
  "parsing.semantic_backend": new Map([[false, "off"]]),
};

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Reads a value as its writer plainly meant it: `yes` for true, one pattern for a list of one, 2024 as a name. */
function asMeant(value: unknown, standard: unknown, key: string): unknown {
  if (Array.isArray(standard)) {
    return isRecord(value) ? value : [value].flat().map((item) => asMeant(item, "", key));
  }
  const word = typeof value === "string" ? value.toLowerCase() : value;
  if (typeof standard === "boolean" && /^(true|yes|on|false|no|off)$/.test(String(word)))
    return /true|yes|on/.test(String(word));
  if (typeof standard === "string" && typeof value === "number") return String(value);
  if (typeof standard === "number" && /^\d+(_\d+)*(\.\d+)?$/.test(String(value))) {
    return Number(String(value).replaceAll("_", ""));
  }
  return SYNONYMS[key]?.get(word) ?? value;
}

/** Lays the file's values over the defaults. A key without a value keeps its default. */
function overlay(
  standard: unknown,
  value: unknown,
  path: Path,
  onUnknown: (path: Path, known: string[]) => void,
): unknown {
  if (value === null || value === undefined) return standard;
  if (!isRecord(standard)) return asMeant(value, standard, keyName(path));
  if (!isRecord(value) || keyName(path) === "project.extensions") return value;
  const known = Object.keys(standard);
  for (const key of Object.keys(value)) if (!known.includes(key)) onUnknown([...path, key], known);
  return Object.fromEntries(known.map((key) => [key, overlay(standard[key], value[key], [...path, key], onUnknown)]));
}

export interface ParsedConfig {
  readonly config: Config;
  readonly notes: readonly string[];
  /** `file:line` of a key. */
  readonly placeOf: (key: Path) => string;
}

/** The file's values, over those of `base`. */
export function parseConfig(file: string, text: string, base: Config = DEFAULT_CONFIG): ParsedConfig {
  const source = parseYaml(file, text);
  const foreign = basename(dirname(file)) === ".botbrain";
  const notes: string[] = [];
  const merged = overlay(base, valuesOf(source), [], (path, known) => {
    if (!foreign) throw unknownKey(source, path, known);
    const value = source.document.getIn(path);
    const keys = isMap(value) ? value.items.map(({ key }) => [...path, String(key)]) : [path];
    notes.push(...keys.map((key) => `${place(source, key)}: ${keyName(key)} has no meaning in brain and is ignored.`));
  });
  const result = configSchema.safeParse(merged, { reportInput: true });
  if (result.success) return { config: result.data, notes, placeOf: (key) => place(source, key) };
  const { path, message, input } = result.error.issues[0]!;
  const subject = `${typeof path.at(-1) === "number" ? "an item of " : ""}${keyName(path) || "the file"}`;
  throw invalid(`${place(source, path)}: ${subject} ${message} (found ${JSON.stringify(input)}): correct the line.`);
}

/** The file's text with one key set, and its comments and other keys as they were. */
export function withKey(file: string, text: string, key: string, value: unknown): string {
  parseConfig(file, text);
  const { document } = parseYaml(file, text);
  const path = key.split(".");
  for (let depth = 0; depth < path.length; depth++) {
    const section = path.slice(0, depth);
    const node = document.getIn(section, true);
    if (!isScalar(node)) continue;
    const empty = Object.assign(document.createNode({}), { commentBefore: node.comment ?? node.commentBefore });
    if (depth === 0) document.contents = empty;
    else document.setIn(section, empty);
  }
  document.setIn(path, value);
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  parseConfig(file, edited);
  return edited;
}
