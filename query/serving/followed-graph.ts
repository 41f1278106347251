import { statSync } from "node:fs";
import type { Project } from "../../project/root.ts";
import { Graph, countRefs } from "../core/graph.ts";
import { HOT_LOOKUPS } from "./hot-lookups.ts";
import { currentFile } from "../../schema/generation.ts";
import { trimWhenQuiet } from "./memory.ts";

/** Above this many references, a server leaves the tables on disk. */
const MOST_PRELOADED_REFS = 2_000_000;

/** While files are being edited, most generations are replaced before they have been asked this often. */
const USES_BEFORE_PRELOAD = 5;

/** A server that nobody has asked for this long gives its memory back. */
const IDLE_MS = 15 * 60_000;

interface Opened {
  readonly stamp: string;
  readonly graph: Promise<Graph>;
  users: number;
  uses: number;
}

/** The published generation, whichever that is at the time. One that is replaced closes when its last query ends. */
export class FollowedGraph {
  #current: Opened | undefined;
  readonly #idle = setTimeout(() => this.close(), IDLE_MS).unref();
  #working = 0;
  readonly #trimLater = trimWhenQuiet(() => this.#working > 0);

  /** With `pinned`, that generation is served whatever is published. */
  constructor(
    private readonly project: Project,
    readonly pinned?: number,
  ) {}

  /** Not the number alone: a state folder that is deleted and rebuilt counts from 1 again. */
  #stamp(): string {
    const stats = this.pinned === undefined && statSync(currentFile(this.project.stateDir), { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.mtimeMs}` : "";
  }

  #release(opened: Opened): void {
    if (--opened.users > 0) return;
    opened.graph.then(
      (graph) => {
        graph.close();
        this.#trimLater(true);
      },
      () => undefined,
    );
  }

  #finish(opened: Opened): void {
    this.#working--;
    this.#trimLater();
    this.#release(opened);
  }

  #acquire(): Opened {
    const stamp = this.#stamp();
    this.#idle.refresh();
    if (this.#current?.stamp !== stamp) {
      this.close();
      const opened = { stamp, graph: Graph.open(this.project, this.pinned), users: 1, uses: 0 };
      opened.graph.catch(() => this.#current === opened && this.close());
      this.#current = opened;
    }
    this.#current.users++;
    this.#working++;
    return this.#current;
  }

  /** Runs `work` on one whole generation. If that was replaced and collected meanwhile, runs it again on the next. */
  async use<Result>(work: (graph: Graph) => Promise<Result>): Promise<Result> {
    const opened = this.#acquire();
    try {
      return await work(await opened.graph);
    } catch (error) {
      if (this.#stamp() === opened.stamp) throw error;
      return await this.use(work);
    } finally {
      if (++opened.uses === USES_BEFORE_PRELOAD) void this.preload();
      this.#finish(opened);
    }
  }

  /** Reads the tables of the commonest queries into memory. Queries that come meanwhile, or if it fails, use DuckDB. */
  async preload(): Promise<void> {
    const opened = this.#acquire();
    opened.uses = USES_BEFORE_PRELOAD;
    try {
      const graph = await opened.graph;
      for (const lookup of countRefs(graph.manifest) > MOST_PRELOADED_REFS ? [] : HOT_LOOKUPS) {
        if (this.#current === opened) await graph.preload(lookup);
      }
    } catch {
      // Whatever is wrong with the generation, the next query reports it.
    } finally {
      this.#finish(opened);
    }
  }

  close(): void {
    if (this.#current) this.#release(this.#current);
    this.#current = undefined;
  }
}
