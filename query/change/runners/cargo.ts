import { posix } from "node:path";
import { parse } from "smol-toml";
import { z } from "zod";
import { unlessThrown } from "../../../project/failures.ts";
import { groupBy } from "../../../schema/group.ts";
import type { Graph } from "../../core/graph.ts";
import { distinct, pathsIn } from "../../core/items.ts";
import { sql, stringSet } from "../../core/sql.ts";
import { isBelow } from "../suite.ts";
import { byWay, commandIn, fits, pathFrom, type Run, type Runner } from "./runner.ts";
import { cached, type Surroundings } from "./surroundings.ts";

const targets = z
  .array(
    z.object({ name: z.string(), path: z.string().optional(), "required-features": z.array(z.string()).default([]) }),
  )
  .default([]);

/** A workspace's own manifest has no `package`, and so is none. */
const crateSchema = z.object({
  package: z.object({ autotests: z.boolean().default(true) }),
  lib: z.object({ path: z.string().optional(), doctest: z.boolean().optional() }).default({}),
  features: z.record(z.string(), z.unknown()).default({}),
  dependencies: z.record(z.string(), z.object({ optional: z.boolean() }).catch({ optional: false })).default({}),
  test: targets,
  bin: targets,
  example: targets,
  bench: targets,
});

type Crate = z.output<typeof crateSchema> & { readonly folder: string };

function crateFinder(around: Surroundings): (path: string) => Crate | undefined {
  const crateIn = cached((folder) =>
    unlessThrown(() => ({ ...crateSchema.parse(parse(around.text(folder, "Cargo.toml"))), folder })),
  );
  return (path) => around.foldersWith(path, "Cargo.toml").map(crateIn)[0];
}

const KINDS = { test: "tests", example: "examples", bench: "benches", bin: "src/bin" } as const;

interface Target {
  /** The flags that choose it. None for the library, and for a file that any target may include. */
  readonly flags: readonly string[];
  readonly features: readonly string[];
}

function targetOf(crate: Crate, path: string, around: Surroundings): Target {
  for (const kind of ["test", "example", "bench", "bin"] as const) {
    const [, stem, folder] = new RegExp(`^${KINDS[kind]}/(?:([^/]+)\\.rs$|([^/]+)/)`).exec(path) ?? [];
    const usual = stem ?? (folder && around.has(crate.folder, KINDS[kind], folder, "main.rs") ? folder : undefined);
    const declared = crate[kind].find((own) => (own.path ? posix.normalize(own.path) === path : own.name === usual));
    const name = declared?.name ?? (kind !== "test" || crate.package.autotests ? usual : undefined);
    if (name) return { flags: [`--${kind}`, name], features: declared?.["required-features"] ?? [] };
  }
  return { flags: [], features: [] };
}

interface Condition {
  readonly path: string;
  /** The file that states it. */
  readonly file: string;
  readonly feature: string;
  /** False for `#[cfg(not(feature = "…"))]`. */
  readonly is_wanted: boolean;
}

/** The features on which the tests of these files depend, those of the `mod` lines that lead to the files included. */
const conditionsOf = (graph: Graph, paths: readonly string[]): Promise<Condition[]> =>
  graph.rows(sql`
    WITH RECURSIVE own AS (
      SELECT path, feature, decorators FROM symbols WHERE is_test AND path IN (${stringSet(paths)})
    ), above(path, file, feature) AS (
      SELECT DISTINCT path, path, NULL::VARCHAR FROM own
      UNION
      SELECT above.path, i.path, i.feature FROM above JOIN imports i ON i.target_path = above.file
      WHERE i.name IS NULL AND NOT contains(i.specifier, '::')
    )
    SELECT path, file, unnest(split(feature, ',')) AS feature, true AS is_wanted
    FROM (SELECT path, path AS file, feature FROM own UNION FROM above)
    UNION
    SELECT path, path, unnest(regexp_extract_all(decorators, 'cfg\\(.*not\\(\\s*feature\\s*=\\s*"([^"]+)"', 1)), false FROM own
    ORDER BY ALL`);

/** Tests for a feature and tests for its absence cannot be in one build, so they may take two. */
function featureFlags(crate: Crate, required: readonly string[], conditions: readonly Condition[]): string[][] {
  const known = conditions.filter(
    ({ feature }) => Object.hasOwn(crate.features, feature) || crate.dependencies[feature]?.optional,
  );
  const named = (wanted: boolean): string[] => known.flatMap((own) => (own.is_wanted === wanted ? own.feature : []));
  const flags = (features: string[]): string[] =>
    features.length > 0 ? ["--features", distinct(features).join()] : [];
  const [wanted, unwanted] = [named(true), named(false)];
  const rest = wanted.filter((feature) => !unwanted.includes(feature));
  const without = unwanted.length > 0 ? [["--no-default-features", ...flags([...required, ...rest])]] : [];
  return [flags([...required, ...wanted]), ...without];
}

const EXAMPLE = "```(rust|should_panic)?\n[^`]+```";
const TARGET_FLAG = / --(test|example|bench|bin|all-targets)\b/;

/** Macros and documentation make tests that have no name here, so a target runs whole. */
export const cargo: Runner = {
  family: "rust",
  async runs(chosen, around) {
    const crateOf = crateFinder(around);
    const conditions = groupBy(await conditionsOf(around.graph, pathsIn(chosen)), ({ path }) => path);
    const located = chosen.flatMap((file) => {
      const crate = crateOf(file.path);
      return crate ? { file, crate, ...targetOf(crate, pathFrom(crate.folder, file.path), around) } : [];
    });
    return byWay(located, ({ crate }) => crate.folder).flatMap(([folder, own]): Run[] => {
      const files = own.map(({ file }) => file);
      const named = byWay(own, ({ flags }) => flags).flatMap(([flags]) => flags);
      const isWhole = !fits(named) || own.some(({ flags }) => flags.length === 0);
      // Without flags, Cargo runs the library, the programs, the tests and the documentation, but not these.
      const extra = ["--example", "--bench"].some((flag) => named.includes(flag)) ? ["--all-targets"] : [];
      const required = own.flatMap(({ features }) => features);
      const ownConditions = files
        .flatMap(({ path }) => conditions.get(path) ?? [])
        .filter(({ file }) => crateOf(file)?.folder === folder);
      return featureFlags(own[0]!.crate, required, ownConditions).map((features) => {
        const words = ["cargo", "test", "--no-fail-fast", ...(isWhole ? extra : named), ...features];
        return { runner: "cargo", command: commandIn(folder, words), files };
      });
    });
  },
  /** The examples in a library's documentation are tests too, though no symbol stands for them. */
  async runsForCode(paths, others, around) {
    const crateOf = crateFinder(around);
    const documented = await around.graph.column<string>(sql`
      SELECT DISTINCT path FROM symbols WHERE family = 'rust' AND regexp_matches(doc, ${EXAMPLE}) ORDER BY path`);
    const libraryOf = (path: string): string | undefined => {
      const crate = crateOf(path);
      const root = crate && posix.join(crate.folder, crate.lib.path ?? "src/lib.rs");
      const isTested = root && crate.lib.doctest !== false && around.has(root) && isBelow(path, posix.dirname(root));
      return isTested ? crate.folder : undefined;
    };
    const hasExamples = (folder: string, own: readonly string[]): boolean =>
      own.some((path) => /^[^\S\n]*\/\/[/!] ?```(rust|should_panic)?$/m.test(around.text(path))) ||
      documented.some((path) => isBelow(path, folder) && libraryOf(path) === folder);
    const runsWhole = (folder: string): boolean =>
      others.some(({ command, files }) => crateOf(files[0]!.path)?.folder === folder && !TARGET_FLAG.test(command));
    return byWay(paths, libraryOf)
      .filter(([folder, own]) => !runsWhole(folder) && hasExamples(folder, own))
      .map(([folder]) => ({ runner: "cargo", command: commandIn(folder, ["cargo", "test", "--doc"]), files: [] }));
  },
};
