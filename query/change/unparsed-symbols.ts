/** A symbol may seem deleted only because the parser no longer finds it, in a file with syntax that the grammar lacks. */
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import type { Version, VersionPair } from "./symbol-diff.ts";

/** Whether a line begins as the symbol's declaration did, up to its name, and is no other symbol's. */
function seemsDeclaredIn({ text, symbols }: Version, { signature, name }: SymbolRow): boolean {
  const at = signature.indexOf(name);
  if (at <= 0) return false;
  const head = signature.slice(0, at + name.length);
  return text.split("\n").some((line, index) => {
    const own = line.trimStart();
    const isHead = own.startsWith(head) && !/^[\p{L}\p{N}_$]/u.test(own.slice(head.length));
    return isHead && !symbols.some((symbol) => symbol.line === index + 1);
  });
}

/** The qualified names of those that their files may still declare. */
export async function unparsedAmong(
  graph: Graph,
  host: Host,
  pairs: readonly VersionPair[],
  gone: readonly SymbolRow[],
): Promise<Set<string>> {
  const names = new Set<string>();
  for (const { before, after } of pairs) {
    const own = after ? gone.filter((symbol) => symbol.path === before?.path && seemsDeclaredIn(after, symbol)) : [];
    // A file has no bare lines unless the grammar reads all of it.
    if (own.length === 0 || (await host.bareLines(graph, after!.path, after!.text).catch(() => undefined))) continue;
    for (const { qualified_name } of own) names.add(qualified_name);
  }
  return names;
}
