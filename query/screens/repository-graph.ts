/** Which repository of a workspace depends on which. Both queries run on its catalogue. */
import { z } from "zod";
import { BrainError } from "../../schema/errors.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { pathsIn } from "../core/items.ts";
import { shortText } from "../core/shared-inputs.ts";
import { excerpt, linesOf } from "../core/source.ts";
import { sql } from "../core/sql.ts";
import type { Workspace } from "../core/workspace.ts";
import { listRepositories, type ListedRepository } from "../workspace/repositories.ts";

const MOST_DRAWN = 30;
const MOST_LINES = 200;

function workspaceOf({ peers }: Graph): Workspace {
  if (!peers) throw new BrainError("INVALID_ARGUMENT", "This is about a workspace; start the server with --workspace.");
  return peers;
}

const degreeOf = ({ depends_on, used_by }: ListedRepository): number => depends_on.length + used_by.length;

export const repositoryGraph = defineQuery({
  tool: "repository_graph",
  description: "Gives the repositories with the most links, or in a large workspace those around the chosen one.",
  input: z.object({ chosen: shortText.optional() }),
  run: async (graph, input) => {
    const all = await listRepositories(workspaceOf(graph).catalogue);
    const chosen = all.find(({ name }) => name === input.chosen);
    const near =
      chosen && new Set([chosen.name, ...chosen.used_by, ...chosen.depends_on.map((each) => each.repository)]);
    const drawn = all
      .filter(({ name }) => all.length <= MOST_DRAWN || (near?.has(name) ?? true))
      .sort((a, b) => Number(b === chosen) - Number(a === chosen) || degreeOf(b) - degreeOf(a))
      .slice(0, MOST_DRAWN);
    const names = new Set(drawn.map(({ name }) => name));
    const repositories = all.map(({ name, result, files, problems }) => ({
      name,
      result,
      files,
      problems: problems.length,
    }));
    const nodes = repositories.filter(({ name }) => names.has(name));
    const edges = all
      .flatMap(({ name, depends_on }) =>
        depends_on.map(({ repository, uses }) => ({ from: name, to: repository, uses })),
      )
      .filter(({ from, to }) => names.has(from) && names.has(to));
    const note =
      nodes.length < all.length
        ? `${nodes.length} of ${all.length} repositories are drawn. Choose one to see those around it.`
        : undefined;
    return { repositories, chosen, nodes, edges, note };
  },
});

export const usesBetween = defineQuery({
  tool: "uses_between",
  description: "Lists the lines by which one repository uses another, its calls and requests first.",
  input: z.object({ from: shortText, to: shortText }),
  run: async (graph, { from, to }) => {
    const workspace = workspaceOf(graph);
    const rows = await workspace.catalogue.rows<{
      path: string;
      line: number;
      name: string;
      kind: string;
      total: number;
    }>(sql`
      SELECT path, line, name, kind, count(*) OVER () AS total
      FROM cross_refs WHERE repository = ${from} AND target_repository = ${to}
      ORDER BY kind NOT IN ('call', 'request'), path, line, col LIMIT ${MOST_LINES}`);
    const texts = await workspace.use(from, (there) => linesOf(there, pathsIn(rows)));
    const sites = rows.map(({ total: _, ...site }) => ({
      ...{ repository: from, ...site },
      text: excerpt(texts.get(site.path)?.at(site.line - 1)),
    }));
    return { sites, total: rows[0]?.total ?? 0 };
  },
});
