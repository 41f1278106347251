/** How much the mini profile kept and dropped. It holds numbers alone, since it is published. */
import type { Query } from "./unfiltered.ts";

export type LanguageTally = {
  readonly language: string;
  readonly files_kept: number;
  readonly files_dropped: number;
  readonly symbols_kept: number;
  readonly private_dropped: number;
  readonly tests_dropped: number;
};

export const tally = (query: Query): Promise<LanguageTally[]> =>
  query<LanguageTally>(`
    SELECT f.language,
           count(DISTINCT kept_file.path) AS files_kept,
           count(DISTINCT f.path) - files_kept AS files_dropped,
           count(kept.id) AS symbols_kept,
           count(s.id) FILTER (kept.id IS NULL AND NOT s.is_test) AS private_dropped,
           count(s.id) FILTER (kept.id IS NULL AND s.is_test) AS tests_dropped
    FROM unfiltered.files f
    LEFT JOIN kept_files kept_file ON kept_file.path = f.path
    LEFT JOIN unfiltered.symbols s ON s.path = f.path
    LEFT JOIN kept_symbols kept ON kept.id = s.id
    WHERE f.kind = 'code'
    GROUP BY f.language
    ORDER BY symbols_kept DESC, f.language`);
