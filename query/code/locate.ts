import { z } from "zod";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { SYMBOL_KINDS } from "../../schema/vocabulary.ts";
import { defineQuery } from "../core/define.ts";
import { testsLast } from "../core/items.ts";
import { namesakePath, target } from "../core/shared-inputs.ts";
import { matchModules, type Module } from "../core/modules.ts";
import { isOfKind } from "../core/names.ts";
import { notFound } from "../core/near-names.ts";
import { brief, summaryOf, symbolRow, type BriefSymbol } from "../core/symbols.ts";
import { matchInAnyCase, matchSymbols } from "../core/target.ts";

type Found = BriefSymbol<string> & { end_line?: number; is_declaration?: true; summary?: string };

const asResult = ({ id, name, path }: Module): Found => ({
  id: id!,
  name,
  qualified_name: name,
  kind: "module",
  path,
  line: 1,
  signature: "",
});

export const asFound = (symbols: readonly SymbolRow[], kind: string | undefined): Found[] =>
  symbols
    .filter((symbol) => isOfKind(symbol, kind))
    .sort((a, b) => Number(a.is_declaration) - Number(b.is_declaration) || testsLast(a, b))
    .map((symbol) => ({
      ...brief(symbol),
      end_line: symbol.end_line,
      ...(symbol.is_declaration && { is_declaration: true }),
      ...summaryOf(symbol),
    }));

export const locate = defineQuery({
  command: "locate",
  tool: "locate_symbol",
  description:
    "Finds every definition of a name: file, line and signature. Use instead of grep when you know what a function, " +
    "class or module is called. For a concept or a part of a name, use keyword_search.",
  input: z.object({
    name: target,
    kind: z
      .enum([...SYMBOL_KINDS, "module"])
      .optional()
      .describe("Only definitions of this kind."),
    path: namesakePath,
  }),
  lists: ["results"],
  detail: ["summary"],
  run: async (graph, { name, kind, path }): Promise<{ results: Found[] }> => {
    const input = { target: name, path };
    const symbols = asFound(kind === "module" ? [] : await matchSymbols(graph, input), kind);
    if (symbols.length > 0) return { results: symbols };
    const modules = (kind ?? "module") === "module" ? await matchModules(graph, input) : [];
    if (modules.length > 0) return { results: modules.map(asResult) };
    const alike = asFound(await matchInAnyCase(graph, input), kind);
    if (alike.length > 0) return { results: alike };
    throw await notFound(graph, input, [kind === "module" ? "module" : "symbol"], kind);
  },
  show: ({ results }) => [{ rows: results.map(symbolRow) }],
});
