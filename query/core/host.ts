import type { Project } from "../../project/root.ts";
import type { CallShapes, MadeConstructor, SourceText } from "../../schema/call-shapes.ts";
import type { Extensions } from "../../schema/extensions.ts";
import type { GenerationDiff } from "../../schema/generation-diff.ts";
import type { FileModuleRow, ImportRow, RefRow, RelationRow, SymbolRow } from "../../schema/tables/code.ts";
import type { RequestRow, RouteRow, WiringRow } from "../../schema/tables/frameworks.ts";
import type { Tool } from "./define.ts";
import type { Graph } from "./graph.ts";

/** How the working tree differs from a generation, prose aside. */
export interface Checkout {
  /** Added or changed. */
  readonly edited: readonly string[];
  /** Added or changed too, but too large or not to be opened. */
  readonly unreadable: readonly string[];
  readonly removed: readonly string[];
  /** The source that `.brainignore` hides, changed or not. */
  readonly ignored: readonly string[];
}

/** The caller's hold on work that takes long. */
export interface Task {
  readonly signal?: AbortSignal | undefined;
  readonly progress: (message: string) => void;
}

/** What the tool `pull_wiki` is asked for. */
export interface PullInput {
  url: string;
  all_docs?: boolean;
  include_refs?: boolean;
  include_children?: boolean;
  output_dir?: string;
}

export interface PullAnswer {
  /** Pages that are now on disk as the wiki has them. */
  downloaded_count: number;
  /** Those of them that are new or changed, and in the graph. */
  graph_updated_files: number;
  /** `idle`: the graph is up to date. `degraded`: it is partial. `error`: the refresh failed. */
  build_status: "idle" | "degraded" | "error";
  output_dir: string;
  files: string[];
  skipped: { url: string; reason: string }[];
  /** Why saved pages are missing from the graph. */
  warning?: string;
}

/** Some files in two versions, and as much of the project as it takes to link them. */
export interface TwoVersions {
  /** Stands for the change. While it lives, a text that was parsed for it is not parsed again. */
  readonly change: object;
  readonly extensions: Extensions | undefined;
  readonly paths: readonly string[];
  readonly before: ReadonlyMap<string, string>;
  readonly after: ReadonlyMap<string, string>;
  readonly others: readonly { readonly path: string; readonly text: string; readonly kind: string }[];
}

export interface RewireInput extends TwoVersions {
  /** The graph's. Its rows for `paths` are replaced. */
  readonly wiring: readonly WiringRow[];
}

/** What linking finds in one version of some files. */
export interface Relinked {
  readonly imports: readonly ImportRow[];
  readonly refs: readonly RefRow[];
  readonly modules: readonly FileModuleRow[];
  readonly relations: readonly RelationRow[];
}

export interface Rewiring {
  readonly before: readonly RouteRow[];
  readonly after: readonly RouteRow[];
  /** The requests that reached a route, and no longer reach any. */
  readonly stranded: readonly (RequestRow & { readonly route: RouteRow })[];
}

/** What the reading side cannot do by itself. The command line supplies it, and loads each part on first use. */
export interface Host {
  /** The tools that this server offers; unset in a command. */
  readonly tools?: readonly Tool[];
  /** The symbols of a text that need not be in the graph. Undefined if the path is not code. */
  parseSymbols(graph: Graph, path: string, text: string): Promise<SymbolRow[] | undefined>;
  /** The same for its parameters and calls. */
  callShapes(graph: Graph, path: string, text: string): Promise<CallShapes | undefined>;
  /** What each line adds to the syntax. Joined, these are equal for two layouts of the same code. */
  bareLines(graph: Graph, path: string, text: string): Promise<string[] | undefined>;
  madeConstructors(graph: Graph, files: readonly SourceText[]): Promise<MadeConstructor[]>;
  relink(input: TwoVersions): Promise<Record<"before" | "after", Relinked>>;
  /** The routes of the project with each version of some files. */
  rewire(input: RewireInput): Promise<Rewiring>;
  generations(project: Project): Promise<{ generation: number; generated_at?: string }[]>;
  diffGenerations(project: Project, from: number, to: number): Promise<GenerationDiff>;
  /** Whether the scan would read a file with this path, by the rules as they are now. */
  wouldIndex(project: Project, path: string): Promise<boolean>;
  /** Undefined where the graph is read far from its checkout. */
  checkout(graph: Graph): Promise<Checkout | undefined>;
  /** Leaves out the files that cannot change what the code does, such as prose, pictures and the jobs of CI. */
  withoutHarmless(graph: Graph, paths: readonly string[]): Promise<string[]>;
  /** Keeps the files whose declarations other code may use: no settings, templates or scripts of a shell. */
  codeAmong(graph: Graph, paths: readonly string[]): Promise<string[]>;
  /** Resolves once the files as they are now can be queried. */
  refresh(options: { full: boolean }): Promise<void>;
  /** Runs work that writes many files, without a refresh for each. */
  whilePaused<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Saves wiki pages into the project, from the configured hosts only, and refreshes the graph. */
  pullWiki(input: PullInput, task: Task): Promise<PullAnswer>;
}
