import { z } from "zod";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { UNRESOLVED } from "../../schema/tables/dependencies.ts";
import { REF_KINDS } from "../../schema/vocabulary.ts";
import type { CrossRef } from "../core/cross-refs.ts";
import { crossRefsTo, holdersOf } from "../core/cross-refs.ts";
import { defineQuery } from "../core/define.ts";
import { Graph } from "../core/graph.ts";
import { idsIn } from "../core/items.ts";
import { namesakePath, target } from "../core/shared-inputs.ts";
import { excerpt, linesAt } from "../core/source.ts";
import { isOneOf, rawSql, sql } from "../core/sql.ts";
import { brief, heading, place } from "../core/symbols.ts";
import { resolveSymbol } from "../core/target.ts";
import type { Placed } from "../core/workspace.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { findMentions, listMentions, mentionBlock, withMentionText } from "../unseen/mentions.ts";
import { callNamesOf } from "./lookups.ts";
import { standIns, withConstructors, type StandIn } from "./stand-ins.ts";
import type { Unbound } from "./unbound-abroad.ts";
import { unboundAbroad } from "./unbound-abroad.ts";

interface Reference extends Placed {
  path: string;
  line: number;
  col?: number;
  kind: string;
  /** The qualified name of the enclosing symbol. */
  within: string | null;
  inferred?: true;
  context?: string;
}

type Found = Reference & { is_possible: boolean };

async function usesAbroad(graph: Graph, symbol: SymbolRow, standing: readonly StandIn[]): Promise<Found[]> {
  if (!graph.peers) return [];
  const [uses, unbound] = await Promise.all([crossRefsTo(graph, idsIn(standing)), unboundAbroad(graph, [symbol])]);
  const holderOf = await holdersOf(graph, uses);
  const isCertain = (id: string): boolean => standing.some((standIn) => standIn.id === id && !standIn.isDynamic);
  const cited = ({ repository, path, line, col, kind }: CrossRef | Unbound): Omit<Reference, "within"> => ({
    repository,
    path,
    line,
    col,
    kind,
  });
  return [
    ...uses.map((use) => {
      const { kind, qualified_name } = holderOf(use);
      return {
        ...cited(use),
        within: kind === "module" ? null : qualified_name,
        is_possible: !isCertain(use.dependency),
      };
    }),
    ...unbound.map((use) => ({ ...cited(use), within: null, is_possible: true })),
  ];
}

const referenceRows = (references: readonly Reference[]): Record<string, unknown>[] =>
  references.map(({ kind, within, inferred, context, ...at }) => ({
    at: place(at),
    kind: inferred ? `${kind} (inferred)` : kind,
    within,
    text: context,
  }));

export const refs = defineQuery({
  command: "refs",
  tool: "find_references",
  description:
    "Lists every use of a symbol with the text of its line: calls, imports, types, values and overrides. Use instead " +
    "of grep before renaming or changing it, since namesakes are told apart. " +
    "Unresolved calls, and uses of a method that it overrides, are listed apart, as possible_references; " +
    "its name in templates, other languages, settings and strings, as mentions.",
  input: z.object({
    name: target,
    path: namesakePath,
    kind: z.enum(REF_KINDS).optional().describe("Only references of this kind."),
  }),
  needs: ["bodies"],
  lists: ["results", "possible_references", "mentions"],
  detail: ["within"],
  run: async (graph, { name, path, kind, ...paging }, host) => {
    const symbol = await resolveSymbol(graph, { target: name, path });
    const [standing, names] = await Promise.all([
      withConstructors(graph, [symbol]).then((own) => standIns(graph, own, "callers")),
      graph.lookup(callNamesOf, [symbol.id]),
    ]);
    const certain = idsIn(standing.filter((standIn) => !standIn.isDynamic));
    const found = await graph.rows<Found>(sql`
      WITH bound AS (
        SELECT path, line, col, kind, source_id, target_id NOT IN (${certain}) AS is_possible, resolution = 'inferred' AS inferred
        FROM refs WHERE ${isOneOf("target_id", idsIn(standing))}
      ), uses AS (
        FROM bound
        UNION ALL
        SELECT path, line, col, kind, source_id, true, false
        FROM (${rawSql(UNRESOLVED)}) ANTI JOIN bound USING (path, line, col)
        WHERE dependency IN (${names.map(({ name }) => name)})
      ),
      declared AS (
        SELECT path, line, 1, if(kind = 'declare', 'declaration', kind), source_id, false, false
        FROM relations ANTI JOIN uses USING (path, line)
        WHERE target_id = ${symbol.id}
        UNION ALL
        SELECT path, line, 1, 'declaration', NULL, false, false
        FROM wiring WHERE kind = 'loads' AND target_id = ${symbol.id} AND name IS NOT NULL
      )
      SELECT u.path, u.line, u.col, u.kind, s.qualified_name AS within, u.is_possible, u.inferred
      FROM (FROM uses UNION FROM declared) u
      LEFT JOIN symbols s ON s.id = u.source_id
      LEFT JOIN files f ON f.path = u.path
      WHERE ${kind === undefined} OR u.kind = ${kind}
      ORDER BY u.kind <> 'declaration', f.is_test, u.path <> ${symbol.path}, u.path, u.line, u.col`);
    const abroad = await usesAbroad(graph, symbol, standing);
    const those = (possible: boolean): Reference[] =>
      [...found, ...abroad.filter((use) => kind === undefined || use.kind === kind)]
        .filter(({ is_possible }) => is_possible === possible)
        .map(({ is_possible: _, inferred, ...reference }) => (inferred ? { ...reference, inferred } : reference));
    const listed = new Set(found.map(place));
    const mentions = (await findMentions(graph, [symbol])).filter(
      (each) => !(each.isDeclaration && listed.has(place(each))),
    );
    const definition: Reference = { path: symbol.path, line: symbol.line, kind: "definition", within: null };
    return {
      symbol: brief(symbol),
      results: kind ? those(false) : [definition, ...those(false)],
      possible_references: those(true),
      ...listMentions(kind ? [] : mentions, "limit" in paging ? "all" : "the best"),
      ...(await withBlindSpots(graph, host, { symbols: [symbol], mentions })),
    };
  },
  finish: async (graph, page) => {
    const { results, possible_references } = page;
    const lines = await linesAt(graph, [...results, ...possible_references]);
    const withContext = ({ col, ...reference }: Reference): Reference => ({
      ...reference,
      context: excerpt(lines(reference), col),
    });
    return {
      ...(await withMentionText(graph, page)),
      results: results.map(withContext),
      possible_references: possible_references.map(withContext),
    };
  },
  show: ({ symbol, results, possible_references, ...answer }) => [
    heading(symbol),
    { rows: referenceRows(results), empty: "No such reference is known." },
    { title: "Possible: unresolved, or through a method that it overrides", rows: referenceRows(possible_references) },
    mentionBlock(answer),
  ],
});
