import { join } from "node:path";
import type { DuckDBConnection, DuckDBDataChunk, DuckDBInstance } from "@duckdb/node-api";
import type { Project } from "../../project/root.ts";
import { trustedManifest } from "../../project/trust.ts";
import { workspaceError } from "../../project/workspace-words.ts";
import { openGeneration } from "../../schema/database.ts";
import { BrainError, messageOf } from "../../schema/errors.ts";
import { segmentsOf, type Manifest, type Repository } from "../../schema/generation.ts";
import { groupBy } from "../../schema/group.ts";
import { orderOf, parseRows, selectKeys, selectParts, type Lookup } from "./lookup.ts";
import { PackedRows } from "./packed-rows.ts";
import { doublesOf } from "./raw-vectors.ts";
import { boundBy, type Sql } from "./sql.ts";
import { plainValues } from "./values.ts";
import { Workspace } from "./workspace.ts";

const MOST_RECENT_KEYS = 1000;
/** Each open repository of a workspace has threads of its own, which cost a small one more than they gain. */
const MOST_REFS_ON_ONE_THREAD = 100_000;

export const countRefs = ({ tables }: Manifest): number =>
  segmentsOf(tables.refs ?? { replaced: [] }).reduce((sum, { rows }) => sum + rows, 0);

/** One open generation. Any number of queries may run on it at once. */
export class Graph {
  readonly root: string;
  readonly stateDir: string;
  /** Set for a workspace's catalogue, and for the graphs of its repositories, which have a `repository` too. */
  readonly peers: Workspace | undefined;
  readonly #instance: DuckDBInstance;
  readonly #idle: DuckDBConnection[] = [];
  readonly #memos = new Map<unknown, unknown>();
  readonly #convert = plainValues();
  /** The preloaded rows, by their SQL, so that look-ups with the same rows and different keys share one copy. */
  readonly #held = new Map<string, unknown>();
  /**
   * For each look-up that is not preloaded, the keys that were asked for lately, each with the query that fetches it.
   * A second question about a key waits for that query, or takes its result, and starts none of its own.
   */
  readonly #recent = new Map<object, Map<string, Promise<unknown>>>();
  readonly #preloaded = new Map<object, unknown>();

  private constructor(
    project: Project,
    readonly manifest: Manifest,
    instance: DuckDBInstance,
    workspace?: Workspace,
    readonly repository?: string,
  ) {
    this.root = project.root;
    this.stateDir = project.stateDir;
    this.#instance = instance;
    const { repositories } = manifest;
    this.peers = repositories ? new Workspace(this, repositories, this.#openPinned.bind(this)) : workspace;
  }

  async #openPinned({ name, root }: Repository, manifest: Manifest): Promise<Graph> {
    const { stateDir } = this;
    const project = { root: root ?? join(stateDir, "no checkout"), stateDir };
    const settings = countRefs(manifest) <= MOST_REFS_ON_ONE_THREAD ? { threads: "1" } : undefined;
    return new Graph(project, manifest, await openGeneration(stateDir, manifest, { settings }), this.peers, name);
  }

  /** Opens the given generation, or the published one. */
  static async open(project: Project, generation?: number): Promise<Graph> {
    const manifest = trustedManifest(project, generation);
    const instance = await openGeneration(project.stateDir, manifest).catch((error: unknown) => {
      throw project.workspace ? workspaceError(error) : error;
    });
    return new Graph(project, manifest, instance);
  }

  async #connected<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    const connection = this.#idle.pop() ?? (await this.#instance.connect());
    try {
      return await work(connection);
    } catch (error) {
      const cause = messageOf(error).split("\n")[0]!.replace(/[.!]$/, "");
      const next = "if it is damaged or from another version, `brain pipeline run` rebuilds it";
      throw new BrainError(
        "QUERY_FAILED",
        `Generation ${this.manifest.generation} gave no answer (${cause}); ${next}.`,
      );
    } finally {
      this.#idle.push(connection);
    }
  }

  async #run(query: Sql): Promise<{ names: string[]; chunks: DuckDBDataChunk[] }> {
    const result = await this.#connected((connection) => connection.run(query.text, boundBy(query)));
    const chunks = Array.from({ length: result.chunkCount }, (_, index) => result.getChunk(index));
    return { names: result.deduplicatedColumnNames(), chunks };
  }

  /** Integers of every width come as numbers, times as ISO text, lists as arrays and structs as objects. */
  async rows<Row>(query: Sql): Promise<Row[]> {
    const { names, chunks } = await this.#run(query);
    return chunks.flatMap((chunk) => {
      const rows = Array.from({ length: chunk.rowCount }, (): Record<string, unknown> => ({}));
      names.forEach((name, column) => {
        chunk.convertColumnValues(column, this.#convert).forEach((value, row) => (rows[row]![name] = value));
      });
      return rows as Row[];
    });
  }

  async row<Row>(query: Sql): Promise<Row | undefined> {
    return (await this.rows<Row>(query))[0];
  }

  /** The first column. */
  async column<Value>(query: Sql): Promise<Value[]> {
    return (await this.rows<Record<string, Value>>(query)).map((row) => Object.values(row)[0]!);
  }

  /** The first column, of type DOUBLE and without nulls, for a result with too many rows to make an object of each. */
  async numbers(query: Sql): Promise<Float64Array> {
    const { chunks } = await this.#run(query);
    const numbers = new Float64Array(chunks.reduce((sum, { rowCount }) => sum + rowCount, 0));
    let filled = 0;
    for (const chunk of chunks) {
      numbers.set(doublesOf(chunk, 0), filled);
      filled += chunk.rowCount;
      chunk.reset();
    }
    return numbers;
  }

  /** The rows of the keys, key by key in the order given. They may be shared, and must not be changed. */
  async lookup<Row>(lookup: Lookup<Row>, keys: Iterable<string>): Promise<Row[]> {
    const wanted = [...new Set(keys)];
    const order = orderOf(lookup);
    const preloaded = this.#preloaded.get(lookup) as PackedRows<Row>[] | undefined;
    if (preloaded) return wanted.flatMap((key) => preloaded.flatMap((part) => part.where(lookup.key, key)).sort(order));

    const recent = (this.#recent.get(lookup) ?? new Map()) as Map<string, Promise<Map<unknown, Row[]>>>;
    const missing = wanted.filter((key) => !recent.has(key));
    if (missing.length > 0) {
      const fetching = this.#fetch(lookup, missing);
      for (const key of missing) recent.set(key, fetching);
      this.#recent.set(lookup, recent.size > MOST_RECENT_KEYS ? new Map() : recent);
      fetching.catch(() => this.#recent.delete(lookup));
    }
    const fetched = await Promise.all(wanted.map((key) => recent.get(key)!));
    return wanted.flatMap((key, index) => fetched[index]!.get(key)?.sort(order) ?? []);
  }

  async #fetch<Row>(lookup: Lookup<Row>, keys: readonly string[]): Promise<Map<unknown, Row[]>> {
    const { chunks } = await this.#run(selectKeys(lookup, keys));
    return groupBy<Row, unknown>(chunks.flatMap(parseRows<Row>), (row) => row[lookup.key]);
  }

  /** For a result that is large and is kept. */
  packed<Row>(query: Sql): Promise<PackedRows<Row>> {
    return this.#connected((connection) => PackedRows.read<Row>(connection, query));
  }

  /** Reads all rows of a look-up into memory, yielding to other work as it goes. */
  async preload<Row>(lookup: Lookup<Row>): Promise<void> {
    const parts: PackedRows<Row>[] = [];
    for (const part of selectParts(lookup)) {
      const name = JSON.stringify(part);
      const rows = (this.#held.get(name) as PackedRows<Row> | undefined) ?? (await this.packed<Row>(part));
      this.#held.set(name, rows);
      parts.push(lookup.columns ? rows.select(lookup.columns) : rows);
    }
    this.#preloaded.set(lookup, parts);
    this.#recent.delete(lookup);
  }

  holds<Row>(lookup: Lookup<Row>): boolean {
    return this.#preloaded.has(lookup);
  }

  /** What `make` returns, made once for this generation. `make` must be a function at the top of a module. */
  memo<Value>(make: (graph: Graph) => Value): Value {
    if (!this.#memos.has(make)) this.#memos.set(make, make(this));
    return this.#memos.get(make) as Value;
  }

  /** Starts a memo that will be needed, so that DuckDB works on it meanwhile. Whoever asks for it later meets its failure. */
  prefetch(make: (graph: Graph) => Promise<unknown>): void {
    this.memo(make).catch(() => undefined);
  }

  /** No query may be running. */
  close(): void {
    if (this.manifest.repositories) this.peers!.close();
    for (const connection of this.#idle.splice(0)) connection.closeSync();
    this.#instance.closeSync();
  }
}
