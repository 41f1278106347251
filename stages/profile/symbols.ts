/** Chooses the symbols that the mini profile keeps, and gives each the row that it is published with. */
import type { Config } from "../../project/config.ts";
import { contentHash } from "../../schema/ids.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { ApiLinkRow } from "../../schema/tables/api-links.ts";
import { reachable } from "./reach.ts";
import { publicDecorators, publicSignature } from "./redact.ts";
import type { Query } from "./unfiltered.ts";

export type Settings = Config["graph"]["public_api"];

export interface Choice {
  /** In the order of their files and lines. */
  readonly symbols: SymbolRow[];
  /** The files that users can import something from, even if it is declared elsewhere. */
  readonly modules: string[];
}

const LINKS = `
  SELECT l.path, sources, target, is_support, coalesce(s.kind IN ('method', 'constructor'), false) AS is_method
  FROM unfiltered.api_links l LEFT JOIN unfiltered.symbols s ON s.id = target`;

/** A test's helpers count, but not what is nested in the body of one. */
const TESTS = `
  SELECT s.id FROM unfiltered.symbols s LEFT JOIN unfiltered.symbols parent ON parent.id = s.parent_id
  WHERE s.is_test AND (s.test_role IS NOT NULL OR coalesce(parent.kind, '') NOT IN ('function', 'method', 'constructor'))`;

/**
 * The dropped symbols that a signature may name are those that its symbol refers to, and those that are declared in one
 * statement with it. Members are left out of the former, since parameters are so often named after them.
 */
const KEPT_SYMBOLS = `
  WITH kept AS (FROM unfiltered.symbols WHERE id IN (SELECT unnest($1))),
  dropped AS (FROM unfiltered.symbols ANTI JOIN kept USING (id)),
  dropped_names AS (
    SELECT id, list(DISTINCT name) AS dropped_names
    FROM (
      SELECT r.source_id AS id, r.name FROM unfiltered.refs r JOIN dropped ON dropped.id = r.target_id
      WHERE dropped.kind NOT IN ('field', 'method', 'constructor')
      UNION ALL
      SELECT kept.id, dropped.name FROM kept JOIN dropped USING (path, start_line, signature)
    )
    GROUP BY id
  )
  SELECT s.*, dropped_names, parent.qualified_name AS parent_name
  FROM kept s
  LEFT JOIN dropped_names USING (id)
  LEFT JOIN unfiltered.symbols parent ON parent.id = s.parent_id
  ORDER BY s.path, s.line, s.id`;

type Candidate = SymbolRow & { dropped_names: string[] | null; parent_name: string | null };

/** A symbol that is re-exported from a private container loses that container, in its name too. */
function placesOf(
  candidates: readonly Candidate[],
): (symbol: Candidate) => Pick<SymbolRow, "qualified_name" | "parent_id"> {
  const byId = new Map(candidates.map((symbol) => [symbol.id, symbol]));
  const nameOf = ({ qualified_name, parent_id, parent_name }: Candidate): string => {
    if (parent_name === null || !qualified_name.startsWith(parent_name)) return qualified_name;
    const [parent, rest] = [byId.get(parent_id!), qualified_name.slice(parent_name.length)];
    return parent && rest !== "" ? nameOf(parent) + rest : rest.replace(/^[.:]+/, "") || qualified_name;
  };
  return (symbol) => ({
    qualified_name: nameOf(symbol),
    parent_id: byId.has(symbol.parent_id!) ? symbol.parent_id : null,
  });
}

export async function chooseSymbols(query: Query, settings: Settings): Promise<Choice> {
  const all = await query<ApiLinkRow & { is_method: boolean }>(LINKS);
  const links = all.filter(({ is_method }) => settings.include_public_methods || !is_method);
  const offered = reachable(links.filter(({ is_support }) => !is_support));
  const kept = settings.include_support_types ? reachable(links) : offered;
  const tests = settings.include_tests ? await query<{ id: string }>(TESTS) : [];
  const candidates = await query<Candidate>(KEPT_SYMBOLS, [[...kept, ...tests.map(({ id }) => id)]]);

  const keptNames = new Set(candidates.map(({ name }) => name));
  const placeOf = placesOf(candidates);
  const symbols = candidates.map((candidate): SymbolRow => {
    const { dropped_names, parent_name: _, ...symbol } = candidate;
    const names = {
      isKept: (word: string) => keptNames.has(word),
      isDropped: (word: string) => !keptNames.has(word) && (dropped_names?.includes(word) ?? false),
    };
    const [signature, decorators] = [publicSignature(symbol, names), publicDecorators(symbol.decorators, names)];
    const hash = contentHash([decorators, signature, symbol.doc].join("\0"));
    return { ...symbol, ...placeOf(candidate), signature, decorators, hash, is_exported: offered.has(symbol.id) };
  });
  const modules = links.filter(({ sources, path }) => sources[0] === path && offered.has(path)).map(({ path }) => path);
  return { symbols, modules: [...new Set(modules)] };
}
