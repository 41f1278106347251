import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "./graph.ts";
import { overloadsWith, readSpelling } from "./spelling.ts";
import { sql, stringSet } from "./sql.ts";
import { symbolsByName } from "./symbols.ts";

/** The parts of a qualified name, whichever language's separators it has. */
export const splitName = (name: string): string[] => name.split(/::|[./]|(?<=\w)#/).filter((part) => part !== "");

/** The name that a call of the symbol is written with. */
export const calledName = (symbol: SymbolRow): string =>
  (symbol.kind === "constructor" && /(\w+)\W+\w+$/.exec(symbol.qualified_name)?.[1]) || symbol.name;

const partsOf = (written: string): string[] => splitName(written.replace(/^crate::/, ""));

const endsWith = (parts: readonly string[], tail: readonly string[]): boolean =>
  tail.length <= parts.length && tail.every((part, index) => part === parts[parts.length - tail.length + index]);

const isSame = (a: readonly string[], b: readonly string[]): boolean => a.length === b.length && endsWith(a, b);

/** Whether the parts all occur in that order, as `flask` does in `flask.app`, from where `Flask` is re-exported. */
function occursIn(whole: readonly string[], parts: readonly string[]): boolean {
  let from = 0;
  return parts.every((part) => (from = whole.indexOf(part, from) + 1) > 0);
}

async function qualifiedByModule(graph: Graph, symbols: SymbolRow[], whole: string): Promise<SymbolRow[]> {
  const parts = partsOf(whole);
  const possible = symbols.filter((symbol) => endsWith(parts, splitName(symbol.qualified_name)));
  if (possible.length === 0) return [];
  const modules = await graph.rows<{ id: string; name: string }>(
    sql`SELECT id, name FROM modules WHERE id IN (${stringSet(possible.map((symbol) => symbol.module_id))}) OR name = ${whole}`,
  );
  const moduleParts = new Map(modules.map(({ id, name }) => [id, splitName(name)]));
  const passing = (test: typeof endsWith): SymbolRow[] =>
    possible.filter((symbol) =>
      test(moduleParts.get(symbol.module_id) ?? [], parts.slice(0, -splitName(symbol.qualified_name).length)),
    );
  // A module's whole name means that module, sooner than a symbol in a module that merely ends alike.
  const tests = modules.some(({ name }) => name === whole) ? [isSame] : [isSame, endsWith, occursIn];
  return tests.map(passing).find((matches) => matches.length > 0) ?? [];
}

/** The symbols with this name, or whose qualified name, with or without their module's, ends in it. */
async function symbolsCalled(graph: Graph, name: string): Promise<SymbolRow[]> {
  const parts = partsOf(name);
  const namesakes = await graph.lookup(symbolsByName, [name, parts.at(-1) ?? name]);
  const matches = namesakes.filter(
    (symbol) => symbol.name === name || endsWith(splitName(symbol.qualified_name), parts),
  );
  return matches.length > 0 ? matches : qualifiedByModule(graph, namesakes, name);
}

/** The name is first taken as it is, since an operator or a test's title may have brackets of its own. */
export async function symbolsNamed(graph: Graph, written: string): Promise<SymbolRow[]> {
  const literal = await symbolsCalled(graph, written);
  const { name, parameters } = readSpelling(written);
  if (literal.length > 0 || name === written) return literal;
  const symbols = await symbolsCalled(graph, name);
  const overloads = [...groupBy(symbols, (symbol) => `${symbol.path} ${symbol.qualified_name}`).values()];
  return parameters === undefined ? symbols : overloads.flatMap((group) => overloadsWith(group, parameters));
}

/** The last resort, since in most languages `app` and `App` are two things. */
export async function symbolsInAnyCase(graph: Graph, written: string): Promise<SymbolRow[]> {
  const parts = partsOf(written.toLowerCase());
  const namesakes = await graph.rows<SymbolRow>(
    sql`FROM symbols WHERE lower(name) = ${parts.at(-1) ?? ""} ORDER BY path, line`,
  );
  return namesakes.filter((symbol) => endsWith(splitName(symbol.qualified_name.toLowerCase()), parts));
}

/** A method is a function too, to whoever asks for one. */
export const isOfKind = ({ kind }: Pick<SymbolRow, "kind">, wanted: string | undefined): boolean =>
  kind === (wanted ?? kind) || (wanted === "function" && (kind === "method" || kind === "constructor"));
