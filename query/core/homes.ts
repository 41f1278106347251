/** Which repository of a workspace a target means, by the catalogue alone. */
import { BrainError } from "../../schema/errors.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "./graph.ts";
import { distinct } from "./items.ts";
import { symbolsNamed } from "./names.ts";
import { notFound } from "./near-names.ts";
import { inScope, tablePath } from "./paths.ts";
import { routesMeant, titleOf } from "./routes.ts";
import { sql } from "./sql.ts";
import { brief, type CitedTarget } from "./symbols.ts";
import { ID, MOST_CANDIDATES, likeliest, matchInAnyCase, resolveSymbol, type TargetInput } from "./target.ts";
import { placedIn, type Placed, type Workspace } from "./workspace.ts";
import { pathInside } from "../../project/root.ts";
import { isAbsolute } from "node:path";

/** `billing:Invoice.total` names its repository. So does an absolute path in a checkout. */
export function splitTarget({ repositories }: Workspace, target: string): Placed & { target: string } {
  const [, name, rest] = /^([^:]+):(?![:\d]|$)(.+)$/s.exec(target) ?? [];
  if (repositories.some((each) => each.name === name)) return { repository: name, target: rest! };
  const holder =
    isAbsolute(target) && repositories.findLast(({ root }) => root && pathInside(root, target) !== undefined);
  return { repository: holder ? holder.name : undefined, target };
}

/** The rows have only the columns that the catalogue keeps. */
export const cataloguedAs = async (catalogue: Graph, { target, path }: TargetInput): Promise<(SymbolRow & Placed)[]> =>
  ID.test(target)
    ? catalogue.rows(sql`FROM symbols WHERE id = ${target}`)
    : inScope(catalogue, await symbolsNamed(catalogue, target), path);

/** A file, a folder or a module. What follows a path, such as a line or a name, is left to the repository. */
function holdersOfPath(catalogue: Graph, target: string): Promise<CitedTarget[]> {
  const path = tablePath(catalogue, target.replace(/(?<=\.\w+)[:#].*$/s, ""));
  const name = target.replace(/::|\//g, ".");
  return catalogue.rows(sql`
    SELECT repository, min(path) AS path, any_value(kind) AS kind, ${target} AS name FROM (
      SELECT repository, path, 'file' AS kind, path = ${path} OR starts_with(path, ${`${path}/`}) AS is_exact
      FROM files WHERE contains('/' || path || '/', ${`/${path}/`})
      UNION ALL SELECT repository, name, 'module', name = ${target}
      FROM modules WHERE id = ${target} OR ends_with(regexp_replace('.' || name, '::|/', '.', 'g'), ${`.${name}`})
      UNION ALL SELECT repository, path, 'route', true FROM routes WHERE id = ${target}
    ) GROUP BY repository, is_exact QUALIFY is_exact = max(is_exact) OVER () ORDER BY repository`);
}

/** Something that the target may mean, for each repository that has any. */
export async function candidatesFor({ catalogue }: Workspace, input: TargetInput): Promise<CitedTarget[]> {
  const routes = await routesMeant(catalogue, input.target);
  if (routes.length > 0) return routes.map((route) => ({ ...route, kind: "route", name: titleOf(route) }));
  const symbols = likeliest(await cataloguedAs(catalogue, input), input);
  const found = symbols.length > 0 ? symbols.map(brief) : await holdersOfPath(catalogue, input.target);
  return found.length > 0 ? found : (await matchInAnyCase(catalogue, input)).map(brief);
}

/** Of several that have it, `preferred` is meant. Otherwise it does not guess. */
export async function homeOf(workspace: Workspace, input: TargetInput, preferred?: string): Promise<string> {
  const candidates = await candidatesFor(workspace, input);
  const names = distinct(candidates.map(({ repository }) => repository!));
  if (preferred !== undefined && names.includes(preferred)) return preferred;
  if (names.length === 0) throw await notFound(workspace.catalogue, input, ["symbol"], "symbol, route, file or module");
  if (names.length === 1) return names[0]!;
  const message = `"${input.target}" is in ${names.length} repositories; choose one by repository, or as in ${names[0]}:${input.target}.`;
  throw new BrainError("AMBIGUOUS_EDGE", message, { candidates: candidates.slice(0, MOST_CANDIDATES) });
}

/** For the second target of a query, which need not lie where the first does. `work` gets the graph that has it. */
export async function withSymbolAnywhere<Result>(
  graph: Graph,
  input: TargetInput,
  work: (graph: Graph, symbol: SymbolRow & Placed) => Promise<Result>,
): Promise<Result> {
  const workspace = graph.peers;
  if (!workspace) return work(graph, await resolveSymbol(graph, input));
  const { repository, target } = splitTarget(workspace, input.target);
  const named = { ...input, target };
  return workspace.use(repository ?? (await homeOf(workspace, named, graph.repository)), async (there) =>
    work(there, placedIn(there, await resolveSymbol(there, named))),
  );
}
