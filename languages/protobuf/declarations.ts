/**
 * Reads the rpcs that a `.proto` file declares, or that the code generated from one repeats. Only the top level of a file
 * and of its services matters, so this follows braces and needs no grammar.
 */
import type { ProtoRow } from "../../schema/tables/frameworks.ts";
import { frameworkKey } from "../facts/keys.ts";
import { Lines } from "../facts/lines.ts";

export interface Declarations {
  readonly rows: ProtoRow[];
  /** The first thing that is wrong with the file. */
  readonly fault?: string | undefined;
}

/** Finds the `.proto` files that declare an rpc. A project has those rpcs even if none of its code imports gRPC. */
export const RPCS_KEY: number = frameworkKey("protobuf");

export const isProto = (path: string): boolean => /\.proto$/i.test(path);

/** A comment, a string, a word or a sign. A string that does not end is only its opening quote. */
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|\/\*[^]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|^[<=>]{7}.*|[\w.]+|\S/gm;
const RPC = /^rpc (\w+) \( [\w. ]+ \) returns \( [\w. ]+ \) [;{]$/;
const OF_FILE = /^(syntax|edition|package|import|option|message|enum|extend|export|local|[;}]$)/;

/** The words up to a `;`, `{` or `}`, and that sign, with a space between each two. */
interface Statement {
  readonly text: string;
  readonly offset: number;
}

type Complain = (cause: string, offset: number) => void;

function* statementsOf(text: string, complain: Complain): Generator<Statement> {
  const words: string[] = [];
  let offset = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("/*") && !token.endsWith("*/")) complain("a comment that does not end", index);
    else if (token === '"' || token === "'") complain("a string that does not end", index);
    else if (/^[<=>]{7}/.test(token)) complain("a merge conflict", index);
    if (/^(\/[/*]|[<=>]{7})/.test(token)) continue;
    // An rpc is read even where the statement before it is cut short.
    if (token === "rpc" && words[0] === "rpc" && words.length > 1) yield { text: words.splice(0).join(" "), offset };
    if (words.push(token) === 1) offset = index;
    if (/^[;{}]$/.test(token)) yield { text: words.splice(0).join(" "), offset };
  }
  if (words.length > 0) complain("a statement that does not end", offset);
}

export function readProto(path: string, text: string): Declarations {
  const lines = new Lines(text);
  let fault: string | undefined;
  const complain: Complain = (cause, offset) => (fault ??= `${cause} on line ${lines.lineAt(offset)}`);
  const found: { kind: ProtoRow["kind"]; name: string; line: number }[] = [];
  const open: Statement[] = [];
  const packages: string[] = [];
  let prefix = "";
  for (const statement of statementsOf(text, complain)) {
    const { text: words, offset } = statement;
    const add = (kind: ProtoRow["kind"], name: string): number =>
      found.push({ kind, name, line: lines.lineAt(offset) });
    const service = /^service (\w+) \{$/.exec(open.at(-1)?.text ?? "")?.[1];
    if (service) {
      const method = RPC.exec(words)?.[1];
      if (method) add("rpc", `${service}/${method}`);
      else if (!/^(option\b|[;}]$)/.test(words)) complain("an rpc that cannot be read", offset);
    } else if (open.length === 0) {
      const [, word, value = ""] =
        /^(package|import|option \w+_package =) (?:\w+ )?["']?([^"' ]+)["']? ;$/.exec(words) ?? [];
      if (word === "package") prefix = `${value}.`;
      else if (word === "import") add("import", value);
      else if (word) packages.push(value);
      else if (/^(package|import)\b/.test(words) || !(OF_FILE.test(words) || /^service \w+ \{$/.test(words)))
        complain("a statement that cannot be read", offset);
    }
    if (words.endsWith("{")) open.push(statement);
    else if (words.endsWith("}") && !open.pop()) complain("a `}` too many", offset);
  }
  if (open[0]) complain("a `{` that is not closed", open[0].offset);
  const rows = found.map(({ kind, name, line }) => ({
    ...{ path, line, kind, packages: packages.join(" ") },
    name: kind === "rpc" ? `/${prefix}${name}` : name,
  }));
  return { rows, fault: fault && `${fault}; until it is corrected, some of its rpcs may be missing` };
}

const USES_GRPC = /\bgrpc(::|[.-]\w|")|\btonic::|connectrpc\.com/;
const WHOLE_NAME = /["'](\/[\w.]+\/\w+)["']/g;
const SERVICE_IN_JAVA = /\bSERVICE_NAME = "([\w.]+)"/;
const METHOD_IN_JAVA = /generateFullMethodName\(\s*(?:SERVICE_NAME|"[\w.]+"),\s*"(\w+)"/g;

/** Generated stubs spell out each rpc, so they stand in for a `.proto` that is kept in another repository. */
export function readGenerated(path: string, text: string): ProtoRow[] {
  if (!USES_GRPC.test(text)) return [];
  const service = SERVICE_IN_JAVA.exec(text)?.[1];
  const lines = new Lines(text);
  const rows = new Map<string, ProtoRow>();
  for (const { 1: written, index } of text.matchAll(service ? METHOD_IN_JAVA : WHOLE_NAME)) {
    const name = service ? `/${service}/${written}` : written!;
    const isNew = /^\/([\w.]+\.)?[A-Z]/.test(name) && !rows.has(name);
    if (isNew) rows.set(name, { path, line: lines.lineAt(index), kind: "rpc", name, packages: "" });
  }
  return [...rows.values()];
}
