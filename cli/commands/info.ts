import type { PendingChanges } from "../../pipeline/changes.ts";
import { loadConfig } from "../../project/config.ts";
import { commonFields, type Block } from "../../query/core/define.ts";
import type { Graph } from "../../query/core/graph.ts";
import { sql } from "../../query/core/sql.ts";
import { describeAge, namesOf } from "../../query/core/text.ts";
import { summarise, type Summary } from "../../query/graph/summary.ts";
import { hasStage, type Manifest } from "../../schema/generation.ts";
import { compareCheckout } from "../checkout.ts";
import { defineCommand, GENERATION_OPTION, REPOSITORY_OPTION } from "../command.ts";
import { usageError } from "../failure.ts";
import { openGraph } from "../open-graph.ts";
import { note, printResult } from "../output.ts";

const MOST_LISTED_CHANGES = 10;

const percent = (share: number | null): string => (share === null ? "" : `${(100 * share).toFixed(1)}%`);

const listCounts = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([kind, count]) => `${count} ${kind}`)
    .join(", ") || "none";

function describeChanges({ added, changed, removed }: PendingChanges): string {
  const paths = [...changed, ...added, ...removed];
  if (paths.length === 0) return "none";
  const listed = paths.slice(0, MOST_LISTED_CHANGES).join(", ") + (paths.length > MOST_LISTED_CHANGES ? ", …" : "");
  return `${changed.length} edited, ${added.length} added, ${removed.length} removed (${listed})`;
}

interface Info extends Summary, Pick<Manifest, "project" | "profile" | "parser" | "commit"> {
  root: string;
  state_dir: string;
  search_strategy: string;
  age_seconds: number;
  files_changed: PendingChanges;
  stages: { stage: string; status: string; detail?: string }[];
}

function blocksOf(info: Info, { generation, status }: Manifest): Block[] {
  const { calls } = info;
  const lines = {
    Project: `${info.project} (${info.root})`,
    Generation: `${generation}, ${status}, built ${describeAge(info.age_seconds)}${info.commit ? ` at ${info.commit.slice(0, 10)}` : ""}`,
    "Changed since": describeChanges(info.files_changed),
    Profile: info.profile,
    Search: info.search_strategy,
    Parser: info.parser,
    Files: listCounts(info.files_by_kind),
    Symbols: listCounts(info.symbols_by_kind),
    Calls:
      calls.total === 0
        ? "none"
        : `${calls.total}, ${percent(calls.resolved_share)} resolved: ${calls.in_project} in the project (${calls.inferred} inferred), ${calls.external} external, ${calls.unresolved} unresolved`,
  };
  return [
    Object.entries(lines)
      .map(([label, text]) => `${label.padEnd(15)}${text}`)
      .join("\n"),
    { rows: info.languages.map(({ resolved_share, ...counts }) => ({ ...counts, resolved: percent(resolved_share) })) },
    { rows: info.stages.filter((stage) => stage.status !== "complete") },
    { title: "Text files, which no parser reads", rows: info.text_files },
    {
      title: "Excluded code",
      rows: info.excluded_files.map(({ reason, files, paths }) => ({ files, reason, paths: namesOf(paths) })),
    },
    { title: "Skipped files", rows: info.skipped_files },
  ];
}

async function describe(graph: Graph, configuredStrategy: string): Promise<Info> {
  const { manifest } = graph;
  const [summary, comparison] = await Promise.all([summarise(graph), compareCheckout(graph)]);
  const files_changed = comparison?.changes ?? {
    added: [],
    changed: [],
    removed: await graph.column<string>(sql`SELECT path FROM files`),
  };
  return {
    project: manifest.project,
    root: graph.root,
    state_dir: graph.stateDir,
    profile: manifest.profile,
    search_strategy: hasStage(manifest, "embed") ? configuredStrategy : "keyword",
    parser: manifest.parser,
    commit: manifest.commit,
    age_seconds: Math.max(0, Math.round((Date.now() - Date.parse(manifest.generated_at)) / 1000)),
    files_changed,
    ...summary,
    stages: Object.entries(manifest.stages).map(([stage, { status, detail }]) => ({ stage, status, detail })),
  };
}

export const command = defineCommand({
  command: "info",
  describe: "Describe the graph: its age, contents and gaps",
  builder: (parser) => parser.options({ ...GENERATION_OPTION, ...REPOSITORY_OPTION }),
  handler: async (flags) => {
    const whole = await openGraph(flags);
    if (whole.peers && flags.repository === undefined)
      throw usageError("Name a --repository; `brain workspace status` describes the whole", "info");
    const graph = whole.peers ? await whole.peers.use(flags.repository!, async (own) => own) : whole;
    const { config, notes } = await loadConfig(graph);
    for (const text of notes) note(flags, text);
    const info = await describe(graph, config.search.strategy);
    await printResult(flags, { ...info, ...commonFields(graph.manifest) }, blocksOf(info, graph.manifest));
  },
});
