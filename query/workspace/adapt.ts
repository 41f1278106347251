/** Any query, as a workspace offers it: it gains the input `repository`, and is run on the graph of its home. */
import { pathInside } from "../../project/root.ts";
import { BrainError } from "../../schema/errors.ts";
import type { Body } from "../core/budget.ts";
import type { Query } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { homeOf, splitTarget } from "../core/homes.ts";
import type { Host } from "../core/host.ts";
import { shortText } from "../core/shared-inputs.ts";
import { namesOf } from "../core/text.ts";
import type { Workspace } from "../core/workspace.ts";
import { CALLABLE_KINDS } from "../code/neighbours.ts";
import { ACROSS } from "./across.ts";
import { askIn, reworded } from "./ask.ts";

const repository = shortText
  .optional()
  .describe("The repository to ask. Default: the one that has the target, or all.");

/** The inputs that name code, by which a home is found. Of those that a query has, the first counts. */
const TARGETS = ["target", "name", "symbol", "file_path", "file", "module", "files", "path"];

async function homeFor(workspace: Workspace, input: Body, target: string | undefined, host: Host): Promise<string> {
  const { names, repositories } = workspace;
  // A server's folder says nothing of what its clients mean.
  const here = host.tools
    ? undefined
    : repositories.findLast(({ root }) => root && pathInside(root, process.cwd()) !== undefined)?.name;
  if (names.length === 1) return names[0]!;
  if (target !== undefined) {
    const path = input.path === target ? undefined : ((input.path ?? input.filePath) as string | undefined);
    return homeOf(workspace, { target, path, prefer: CALLABLE_KINDS }, here);
  }
  if (here !== undefined) return here;
  throw new BrainError(
    "INVALID_ARGUMENT",
    `This question is about one repository; give one of ${namesOf(names)} as repository.`,
  );
}

async function run(query: Query, catalogue: Graph, { repository, ...input }: Body, host: Host): Promise<Body> {
  const workspace = catalogue.peers!;
  const key = TARGETS.find((name) => [input[name]].flat()[0] !== undefined);
  const targets = key ? [input[key] as string | string[]].flat().map((each) => splitTarget(workspace, each)) : [];
  if (key) input[key] = Array.isArray(input[key]) ? targets.map(({ target }) => target) : targets[0]!.target;
  const named = [...new Set(targets.flatMap((each) => each.repository ?? []))];
  if (named.length > 1)
    throw new BrainError("INVALID_ARGUMENT", "The files lie in several repositories; ask for each of them apart.");
  const given = named[0] ?? (repository as string | undefined);
  const whole = given === undefined ? await ACROSS[query.tool]?.(query, workspace, input, host) : undefined;
  return (
    whole ?? askIn(workspace, given ?? (await homeFor(workspace, input, targets[0]?.target, host)), query, input, host)
  );
}

const adapted = new WeakMap<Query, Query>();

export function inWorkspace(query: Query): Query {
  if (adapted.has(query)) return adapted.get(query)!;
  adapted.set(query, {
    ...query,
    input: query.input.extend({ repository }),
    needs: [],
    run: (catalogue, input, host) => reworded(run(query, catalogue, input, host)),
    finish: async ({ peers: workspace }, page) => {
      const { repository: home } = page as { repository?: string };
      return query.finish && home !== undefined ? workspace!.use(home, (graph) => query.finish!(graph, page)) : page;
    },
  });
  return inWorkspace(query);
}
