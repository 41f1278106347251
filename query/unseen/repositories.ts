/** What a workspace lacks of its repositories, and of the edges between them. */
import { groupBy } from "../../schema/group.ts";
import { linksIn, linksTo } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import { distinct } from "../core/items.ts";
import { namesOf } from "../core/text.ts";
import { MOST_ASKED } from "../core/workspace.ts";

const STATUS = "`brain workspace status`";

/** Any of them could hold what an answer lacks, whatever the question. */
export function ofRuns({ peers: workspace }: Graph): string[] {
  const failed = workspace?.repositories.filter(({ result }) => result === "failed" || result === "missing") ?? [];
  const [old, absent] = [true, false].map((has) =>
    failed.filter(({ graph }) => Boolean(graph) === has).map(({ name }) => name),
  );
  return [
    old!.length > 0 &&
      `The last run could not index ${namesOf(old!)}, so an earlier graph answers for it; ${STATUS} says why.`,
    absent!.length > 0 && `Nothing is known of ${namesOf(absent!)}, which no run could index; ${STATUS} says why.`,
  ].filter((spot) => spot !== false);
}

/** Of the uses of a repository by others; or, for the catalogue, of all uses. */
export async function ofLinks(graph: Graph): Promise<string[]> {
  const links = await (graph.repository === undefined ? linksIn(graph) : linksTo(graph));
  const users = distinct(links.map(({ repository }) => repository));
  const problems = groupBy(links, ({ problem }) => problem);
  const ambiguous = distinct(
    (problems.get("ambiguous") ?? []).map(({ repository, name }) => `${name} by ${repository}`),
  );
  const versions = (problems.get("version") ?? []).map(
    ({ repository, name, required, indexed }) =>
      `${repository} requires ${name} ${required}, and ${indexed} is indexed`,
  );
  return [
    ambiguous.length > 0 &&
      `Several repositories offer the same package or route, so its uses are not linked: ${namesOf(ambiguous)}; see ${STATUS}.`,
    versions.length > 0 && `Uses are linked to another version than the required one: ${namesOf(versions)}.`,
    graph.repository !== undefined &&
      users.length > MOST_ASKED &&
      `${users.length} repositories depend on ${graph.repository}. All of their direct uses are known, but only ${MOST_ASKED} are followed further.`,
  ].filter((spot) => spot !== false);
}
