/** Runs a query on one repository of a workspace, and says in its answer where each thing lies. */
import { inWorkspaceWords, workspaceError } from "../../project/workspace-words.ts";
import { BrainError } from "../../schema/errors.ts";
import type { Body } from "../core/budget.ts";
import type { Query } from "../core/define.ts";
import type { Host } from "../core/host.ts";
import { requireData } from "../core/needs.ts";
import { placedIn, type Workspace } from "../core/workspace.ts";

const hasPath = (value: unknown): value is object => typeof value === "object" && value !== null && "path" in value;

/** The fields and the items of lists that have a path. What lies deeper belongs to the thing around it. */
function placed(repository: string, body: Readonly<Body>): Body {
  const place = (value: unknown): unknown =>
    hasPath(value) ? { ...value, repository: (value as Body).repository ?? repository } : value;
  const fields = Object.entries(body).map(([name, value]) => [
    name,
    Array.isArray(value) && name !== "rows" ? value.map(place) : place(value),
  ]);
  return Object.fromEntries(fields) as Body;
}

export const askIn = (workspace: Workspace, repository: string, query: Query, input: Body, host: Host): Promise<Body> =>
  workspace.use(repository, async (graph) => {
    try {
      for (const need of query.needs ?? []) requireData(graph, need);
      return placedIn(graph, placed(repository, (await query.run(graph, input, host)) as Body));
    } catch (error) {
      throw error instanceof BrainError
        ? new BrainError(error.code, error.message, placed(repository, error.details))
        : error;
    }
  });

export async function reworded(answering: Promise<Body>): Promise<Body> {
  const mended = (holder: Body): Body =>
    Array.isArray(holder.blind_spots) ? { ...holder, blind_spots: holder.blind_spots.map(inWorkspaceWords) } : holder;
  try {
    const body = await answering;
    return mended(body.risk ? { ...body, risk: mended(body.risk as Body) } : body);
  } catch (error) {
    throw workspaceError(error);
  }
}
