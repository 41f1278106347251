/** Puts the server's entry into the text of a host's file. Flags and fields that the user added to the entry stay. */
import { isDeepStrictEqual } from "node:util";
import { TOKEN_VARIABLE } from "../token.ts";
import { SERVER_NAME, type AgentHost, type Entry } from "./hosts.ts";
import { SYNTAXES } from "./syntax.ts";

/** The fields of one transport, which a host may refuse beside those of the other. */
const STDIO_FIELDS = ["command", "args", "cwd", "env", "env_vars", "environment", "envFile"];
const URL_FIELDS = ["url", "httpUrl"];
const HTTP_FIELDS = [...URL_FIELDS, "headers", "oauth", "bearer_token_env_var", "http_headers", "env_http_headers"];

const isTable = (value: unknown): value is Entry =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const wordsOf = (entry: Entry): unknown[] => [entry.command ?? [], entry.args ?? []].flat();

const isHttp = (entry: Entry): boolean => URL_FIELDS.some((field) => field in entry);

const isOurs = (entry: Entry): boolean =>
  wordsOf(entry).some((word) => word === "serve" || word === "start") ||
  (isHttp(entry) && JSON.stringify(entry).includes(TOKEN_VARIABLE));

/** The fields that must be set, or removed if they are undefined. */
function changesTo(found: Entry, wanted: Entry): Entry {
  const hasCommand = wordsOf(wanted).every((word, index) => wordsOf(found)[index] === word);
  const valueOf = (key: string): unknown => {
    const [old, value] = [found[key], wanted[key]];
    if (key === "command" || key === "args") return hasCommand && value ? old : value;
    if (Array.isArray(value) && Array.isArray(old)) return [...new Set([...old, ...value])];
    return isTable(value) && isTable(old) ? { ...old, ...value } : value;
  };
  const isSwitch = URL_FIELDS.some((field) => field in found !== field in wanted);
  const former = isHttp(found) ? HTTP_FIELDS : STDIO_FIELDS;
  // An entry that works without a `type` is left so.
  const keys = isSwitch
    ? ["type", ...former, ...Object.keys(wanted)]
    : Object.keys(wanted).filter((key) => key !== "type");
  return Object.fromEntries(
    keys.map((key) => [key, valueOf(key)] as const).filter(([key, value]) => !isDeepStrictEqual(found[key], value)),
  );
}

export function withEntry(text: string, host: AgentHost, wanted: Entry): string {
  const syntax = SYNTAXES[host.syntax];
  const entryIn = (source: string): Entry | undefined => {
    const document = syntax.parse(source);
    const servers = isTable(document) && (document[host.section] ?? {});
    if (!isTable(servers)) throw new Error(`it must hold an object under "${host.section}"`);
    const entry = servers[SERVER_NAME];
    // A parser's tables may have no prototype, which a strict comparison would count as a difference.
    return entry === undefined ? undefined : isTable(entry) ? structuredClone(entry) : {};
  };

  const found = entryIn(text);
  if (found && !isOurs(found)) throw new Error(`its "${SERVER_NAME}" entry is not one that this command wrote`);
  const changes = found ? changesTo(found, wanted) : wanted;
  if (Object.keys(changes).length === 0) return text;
  const edited = syntax.set(text, host.section, changes, found !== undefined);
  if (Object.keys(changesTo(entryIn(edited) ?? {}, wanted)).length > 0) {
    throw new Error(`its "${SERVER_NAME}" entry is laid out in an unusual way`);
  }
  return edited;
}
