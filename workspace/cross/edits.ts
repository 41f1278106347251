/** Collects the rows that joining gives. A repository's rows have two parts, and either may be replaced alone. */
import type { Manifest } from "../../schema/generation.ts";
import { segmentsOf } from "../../schema/generation.ts";
import { selectTable } from "../../schema/segments.ts";
import { isAmong } from "../../schema/sql-text.ts";
import type { Table } from "../../schema/table.ts";
import { crossRefs, joinNotes, repositoryLinks } from "../../schema/tables/workspace.ts";
import type { Edit } from "../../storage/draft.ts";
import { RowWriter, selectRowFiles } from "../../storage/row-files.ts";
import type { RowSource } from "../../storage/table-sql.ts";
import type { Joined } from "./requests.ts";

type Part = "packages" | "requests";

const IS_OF_REQUESTS = new Map<Table, string>([
  [crossRefs, "kind = 'request'"],
  [repositoryLinks, "kind <> 'package'"],
]);

export class JoinEdits {
  readonly #rows: RowWriter;
  readonly #replaced = { packages: new Set<string>(), requests: new Set<string>(), notes: new Set<string>() };

  constructor(
    prefix: string,
    private readonly previous: Manifest | undefined,
  ) {
    this.#rows = new RowWriter(prefix);
  }

  /** The first call for a part of a repository drops its earlier rows. */
  add(part: Part, repository: string, { refs, links }: Joined): void {
    this.#replaced[part].add(repository);
    this.#rows.addAll(crossRefs, refs);
    this.#rows.addAll(repositoryLinks, links);
  }

  note(repository: string, note: string): void {
    this.#replaced.notes.add(repository);
    this.#rows.add(joinNotes, { repository, note });
  }

  /** The earlier rows of the part that is not replaced, for the repositories whose other part is. */
  #kept(table: Table): RowSource[] {
    const { packages, requests } = this.#replaced;
    const only = (a: Set<string>, b: Set<string>): string[] => [...a].filter((name) => !b.has(name));
    const [keepRequests, keepPackages] = [only(packages, requests), only(requests, packages)];
    const segments = this.previous?.tables[table.name];
    if (!segments || keepRequests.length + keepPackages.length === 0) return [];
    const sql = `
      SELECT * FROM (${selectTable(table, segments)})
      WHERE if(${IS_OF_REQUESTS.get(table)}, ${isAmong("repository", keepRequests)}, ${isAmong("repository", keepPackages)})`;
    return [{ sql, rows: segmentsOf(segments).reduce((sum, { rows }) => sum + rows, 0) }];
  }

  /** `left` are the repositories that the workspace has lost. */
  finish(left: readonly string[]): Map<Table, Edit> {
    const files = this.#rows.finish();
    const written = (table: Table): RowSource[] =>
      files
        .filter((file) => file.table === table.name)
        .map((file) => ({ sql: `SELECT DISTINCT * FROM (${selectRowFiles(table, [file])})`, rows: file.rows }));
    const { packages, requests, notes } = this.#replaced;
    const removed = [...new Set([...packages, ...requests, ...left])];
    return new Map([
      ...Array.from(IS_OF_REQUESTS.keys(), (table): [Table, Edit] => [
        table,
        { removed, added: [...written(table), ...this.#kept(table)] },
      ]),
      [joinNotes, { removed: [...notes, ...left], added: written(joinNotes) }],
    ]);
  }
}
