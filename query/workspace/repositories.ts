import { z } from "zod";
import type { Repository } from "../../schema/generation.ts";
import { groupBy } from "../../schema/group.ts";
import type { RepositoryLinkRow } from "../../schema/tables/workspace.ts";
import { linksIn } from "../core/cross-refs.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { distinct } from "../core/items.ts";
import { sql } from "../core/sql.ts";
import { describeAge } from "../core/text.ts";

interface Dependency {
  repository: string;
  packages: string[];
  /** How many of its routes are requested. */
  routes: number;
  /** The rows of `cross_refs`. */
  uses: number;
}

export interface ListedRepository extends Pick<Repository, "name" | "result" | "detail"> {
  commit: string | null;
  /** When its graph was built. A run that finds no change leaves it. */
  generated_at: string | null;
  age_seconds: number | null;
  files: number;
  depends_on: Dependency[];
  used_by: string[];
  /** Ambiguous packages and routes, and required versions that are not the indexed ones. */
  problems: string[];
}

/** Pass it to `graph.memo`. */
async function countRows(catalogue: Graph): Promise<Map<string, number>> {
  const rows = await catalogue.rows<{ key: string; count: number }>(sql`
    SELECT repository AS key, count(*) AS count FROM files GROUP BY ALL
    UNION ALL SELECT repository || ':' || target_repository, count(*) FROM cross_refs GROUP BY ALL`);
  return new Map(rows.map(({ key, count }) => [key, count]));
}

function problemsOf(links: readonly RepositoryLinkRow[]): string[] {
  const ambiguous = groupBy(
    links.filter(({ problem }) => problem === "ambiguous"),
    ({ name }) => name,
  );
  return [
    ...[...ambiguous].map(
      ([name, offers]) =>
        `${name} is offered by ${offers.map((offer) => offer.target_repository).join(" and ")}, so its uses are not linked.`,
    ),
    ...links
      .filter(({ problem }) => problem === "version")
      .map(
        ({ name, required, indexed, target_repository }) =>
          `It requires ${name} ${required}, and ${target_repository} has ${indexed}.`,
      ),
  ];
}

export async function listRepositories(catalogue: Graph): Promise<ListedRepository[]> {
  const [links, counts] = await Promise.all([linksIn(catalogue), catalogue.memo(countRows)]);
  const certain = links.filter(({ problem }) => problem !== "ambiguous");
  const [from, to] = [groupBy(links, (link) => link.repository), groupBy(certain, (link) => link.target_repository)];
  return catalogue.peers!.repositories.map(({ name, result, detail, graph }): ListedRepository => {
    const own = from.get(name) ?? [];
    const targets = groupBy(
      own.filter(({ problem }) => problem !== "ambiguous"),
      (link) => link.target_repository,
    );
    return {
      ...{ name, result, detail, commit: graph?.commit ?? null, generated_at: graph?.generated_at ?? null },
      age_seconds: graph ? Math.max(0, Math.round((Date.now() - Date.parse(graph.generated_at)) / 1000)) : null,
      files: counts.get(name) ?? 0,
      depends_on: [...targets].map(([repository, by]) => ({
        repository,
        packages: distinct(by.filter(({ kind }) => kind === "package").map((link) => link.name)),
        routes: by.filter(({ kind }) => kind !== "package").length,
        uses: counts.get(`${name}:${repository}`) ?? 0,
      })),
      used_by: distinct((to.get(name) ?? []).map((link) => link.repository)),
      problems: problemsOf(own),
    };
  });
}

export const repositories = defineQuery({
  tool: "list_repositories",
  description:
    "Lists the workspace's repositories: commit, age, how the last run ended, and which depends on which. " +
    "Use first. Other tools take one as repository, or before a target, as in billing:Invoice.total.",
  input: z.object({}),
  lists: ["results"],
  wholeAsCommand: true,
  run: async (catalogue) => ({ results: await listRepositories(catalogue) }),
  show: ({ results }) => [
    {
      rows: results.map(({ name, result, commit, age_seconds, files, depends_on }) => ({
        ...{
          repository: name,
          result,
          commit: commit?.slice(0, 10),
          built: age_seconds === null ? "never" : describeAge(age_seconds),
          files,
        },
        "depends on": depends_on.map(({ repository }) => repository).join(", "),
      })),
    },
    results
      .flatMap(({ name, detail, problems }) =>
        [...(detail ? [detail] : []), ...problems].map((text) => `${name}: ${text}`),
      )
      .join("\n"),
  ],
});
