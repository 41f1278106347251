/**
 * The repositories of a workspace's generation. Each has a graph of its own, which is opened when a question leads there.
 *
 * A query runs on the graph of one repository, its *home*. Where it finds a row of `cross_refs`, it goes on in the graph at
 * the other end. Ids and paths mean something only within a repository, so what comes from there carries its name.
 */
import { pathInside } from "../../project/root.ts";
import { BrainError } from "../../schema/errors.ts";
import type { Manifest, Repository } from "../../schema/generation.ts";
import { groupBy } from "../../schema/group.ts";
import type { Graph } from "./graph.ts";
import { namesOf } from "./text.ts";

/** An answer looks into no more repositories than this. Of others it knows only what the catalogue holds. */
export const MOST_ASKED = 16;
const MOST_OPEN = MOST_ASKED + 4;

/** Anything that lies in a repository. Without the name, that is the home. */
export interface Placed {
  readonly repository?: string | undefined;
}

interface Opened {
  readonly graph: Promise<Graph>;
  users: number;
}

export class Workspace {
  /** The least recently used first. */
  readonly #opened = new Map<string, Opened>();

  constructor(
    readonly catalogue: Graph,
    readonly repositories: readonly Repository[],
    private readonly open: (repository: Repository, manifest: Manifest) => Promise<Graph>,
  ) {}

  /** Those that have a graph. */
  get names(): string[] {
    return this.repositories.filter(({ graph }) => graph).map(({ name }) => name);
  }

  #start(name: string): Opened {
    const repository = this.repositories.find((each) => each.name === name);
    if (!repository) {
      const message = `The workspace has no repository "${name}"; it has ${namesOf(this.names)}.`;
      throw new BrainError("INVALID_ARGUMENT", message);
    }
    if (!repository.graph) {
      const message = `${name} has never been indexed; \`brain workspace status\` says why.`;
      throw new BrainError("GRAPH_NOT_FOUND", message);
    }
    const graph = this.open(repository, repository.graph);
    graph.catch(() => this.#opened.delete(name));
    return { graph, users: 0 };
  }

  async use<Result>(name: string, work: (graph: Graph) => Promise<Result>): Promise<Result> {
    const opened = this.#opened.get(name) ?? this.#start(name);
    this.#opened.delete(name);
    this.#opened.set(name, opened);
    opened.users++;
    try {
      return await work(await opened.graph);
    } finally {
      opened.users--;
      this.close(MOST_OPEN);
    }
  }

  /** Closes graphs that nobody uses, until so many are left. */
  close(kept: number = 0): void {
    for (const [name, { graph, users }] of this.#opened) {
      if (this.#opened.size <= kept || users > 0) continue;
      this.#opened.delete(name);
      graph.then(
        (opened) => opened.close(),
        () => undefined,
      );
    }
  }
}

/** Whether a repository's folder is the workspace's own clone of a URL, in which nobody works. */
export const isClone = ({ stateDir }: Graph, root: string): boolean => pathInside(stateDir, root) !== undefined;

export const isAtHome = (graph: Graph, { repository = graph.repository }: Placed): boolean =>
  repository === graph.repository;

/** Tells apart the symbols of a whole workspace. It is a `target` too. */
export const keyOf = ({ repository, id }: Placed & { readonly id: string }): string =>
  repository === undefined ? id : `${repository}:${id}`;

export const placedIn = <Item extends object>({ repository }: Placed, item: Item): Item & Placed =>
  repository === undefined ? item : { repository, ...item };

export const inRepository = <Result>(
  graph: Graph,
  place: Placed,
  work: (graph: Graph) => Promise<Result>,
): Promise<Result> => (isAtHome(graph, place) ? work(graph) : graph.peers!.use(place.repository!, work));

/** Gives each repository's graph its share of the items, one after another. */
export async function inEachRepository<Item extends Placed, Result>(
  graph: Graph,
  items: readonly Item[],
  work: (graph: Graph, items: Item[]) => Promise<readonly Result[]>,
): Promise<Result[]> {
  const results: (readonly Result[])[] = [];
  for (const [repository, own] of groupBy(items, ({ repository = graph.repository }) => repository))
    results.push(await inRepository(graph, { repository }, (there) => work(there, own)));
  return results.flat();
}
