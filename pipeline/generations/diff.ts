import type { Project } from "../../project/root.ts";
import { trustedManifest } from "../../project/trust.ts";
import { BrainError } from "../../schema/errors.ts";
import type { ComparedSymbol, EdgeChange, GenerationDiff } from "../../schema/generation-diff.ts";
import { withGenerations } from "./attach.ts";

interface SymbolChange extends ComparedSymbol {
  readonly change: "added" | "removed" | "changed";
  readonly api_change: "added" | "removed" | "changed" | null;
  readonly signature_before: string | null;
}

const SYMBOL_CHANGES = `
  WITH a AS (SELECT *, is_exported AND NOT is_test AS is_api FROM earlier.symbols),
       b AS (SELECT *, is_exported AND NOT is_test AS is_api FROM later.symbols)
  SELECT id, ${["name", "qualified_name", "kind", "path", "line", "signature"].map((name) => `coalesce(b.${name}, a.${name}) AS ${name}`).join(", ")},
         a.signature AS signature_before,
         CASE WHEN a.path IS NULL THEN 'added' WHEN b.path IS NULL THEN 'removed' ELSE 'changed' END AS change,
         CASE WHEN a.is_api AND b.is_api THEN if(a.signature <> b.signature, 'changed', NULL)
              WHEN b.is_api THEN 'added'
              WHEN a.is_api THEN 'removed' END AS api_change
  FROM a FULL JOIN b USING (id)
  WHERE a.hash IS DISTINCT FROM b.hash OR a.is_api <> b.is_api OR a.signature <> b.signature
  ORDER BY coalesce(b.path, a.path), coalesce(b.line, a.line), id`;

/** `contains` edges would only repeat the symbols. */
const edgesOnlyIn = (one: string, other: string): string => `
  WITH names AS (
    SELECT id, qualified_name AS name FROM ${one}.symbols
    UNION ALL SELECT id, name FROM ${one}.modules
    UNION ALL SELECT id, path FROM ${one}.documents
    UNION ALL SELECT id, concat_ws('#', path, heading) FROM ${one}.sections
  )
  SELECT kind, coalesce(s.name, source_id) AS source, coalesce(t.name, target_id) AS target, source_id, target_id, path
  FROM (
    SELECT source_id, target_id, kind, path FROM ${one}.edges WHERE kind <> 'contains'
    EXCEPT SELECT source_id, target_id, kind, path FROM ${other}.edges
  )
  LEFT JOIN names s ON s.id = source_id
  LEFT JOIN names t ON t.id = target_id
  ORDER BY path, kind, source, target`;

export async function diffGenerations(project: Project, from: number, to?: number): Promise<GenerationDiff> {
  const [earlier, later] = [trustedManifest(project, from), trustedManifest(project, to)];
  if (earlier.generation === later.generation) {
    throw new BrainError(
      "INVALID_ARGUMENT",
      `Both are generation ${from}; name two that \`brain generations list\` shows.`,
    );
  }
  return withGenerations(project.stateDir, { earlier, later }, async (query) => {
    const changes = await query<SymbolChange>(SYMBOL_CHANGES);
    const group = (by: "change" | "api_change"): GenerationDiff["public_api"] => {
      const having = (value: string): GenerationDiff["public_api"]["added"] =>
        changes
          .filter((symbol) => symbol[by] === value)
          .map(({ change, api_change, signature_before, ...symbol }) =>
            value === "changed" && signature_before !== symbol.signature ? { ...symbol, signature_before } : symbol,
          );
      return { added: having("added"), removed: having("removed"), changed: having("changed") };
    };
    return {
      from,
      to: later.generation,
      symbols: group("change"),
      public_api: group("api_change"),
      edges: {
        added: await query<EdgeChange>(edgesOnlyIn("later", "earlier")),
        removed: await query<EdgeChange>(edgesOnlyIn("earlier", "later")),
      },
    };
  });
}
