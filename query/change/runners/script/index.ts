import type { Graph } from "../../../core/graph.ts";
import { pathsIn } from "../../../core/items.ts";
import { sql, stringSet } from "../../../core/sql.ts";
import { foldersAround, type TestFile } from "../../suite.ts";
import { byWay, commandIn, fits, pathsFrom, type Environment, type Runner } from "../runner.ts";
import { cached, type Surroundings } from "../surroundings.ts";
import { choose, isWrittenOut, mayRunWhole, type Choice } from "./choice.ts";
import { isPlugAndPlay, packageIn, type Package } from "./packages.ts";
import { NODE, TOOLS } from "./tools.ts";

interface Way {
  readonly runner: string;
  readonly folder: string;
  readonly words: readonly string[];
  readonly environment?: Environment;
  /** The place in `TOOLS` of the one that is given the files. Without it, the words run all tests. */
  readonly tool?: number;
  /** The script that runs these files among others. */
  readonly whole?: readonly string[];
}

/** A file may take `test` from another, which extends the framework's with fixtures. */
async function borrowedFrameworks(graph: Graph, files: readonly TestFile[]): Promise<Map<string, string>> {
  if (files.length === 0) return new Map();
  const rows = await graph.rows<{ path: string; specifier: string }>(sql`
    WITH RECURSIVE via(path, file, specifier) AS (
      SELECT value, value, '' FROM (${stringSet(pathsIn(files))})
      UNION
      SELECT via.path, i.target_path, i.specifier FROM via JOIN imports i ON i.path = via.file
      WHERE i.name IN ('test', 'it') OR i.alias IN ('test', 'it') OR (i.is_reexport AND i.name = '*')
    )
    SELECT path, specifier FROM via WHERE file IS NULL ORDER BY ALL`);
  return new Map(
    rows.flatMap(({ path, specifier }) => {
      const tool = TOOLS.find(({ name, dependency }) => specifier === (dependency ?? name));
      return tool ? [[path, tool.name]] : [];
    }),
  );
}

const scriptWords = ({ run }: Package, script: string): string[] =>
  run[0] === "npm" && script === "test" ? ["npm", "test"] : [...run, script];

const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

function wayFor({ at, tool, call }: Choice, path: string, packages: readonly Package[], around: Surroundings): Way {
  const way = { runner: tool.name, folder: at.folder, tool: TOOLS.indexOf(tool) };
  const declares = (name: string): boolean => packages.some(({ dependencies }) => dependencies.includes(name));
  if (call && !isWrittenOut(call, at)) {
    const words = scriptWords(at, call.script);
    const isCompiledApart = call.isPrepared && !tool.compiles && isTypeScript(path);
    const takesFiles = call.isLast && call.selectors.length === 0 && tool !== NODE && !isCompiledApart;
    const once = tool.name === "vitest" ? ["--run"] : [];
    const separator = words[0] === "npm" ? ["--"] : [];
    return takesFiles ? { ...way, words: [...words, ...separator, ...once] } : { ...way, words, tool: undefined };
  }
  const loader = tool === NODE && isTypeScript(path) && declares("tsx") ? ["tsx"] : undefined;
  const start = call?.start ?? loader ?? tool.start;
  const program = start[0]!;
  const isOnPath =
    program.includes("/") || program === "node" || (["bun", "deno"].includes(program) && !declares(program));
  const yarn = ["yarn", "run", ...(at.dependencies.includes(tool.dependency ?? program) ? [] : ["--top-level"])];
  const launcher = isPlugAndPlay(at.folder, around) ? (program === "node" ? ["yarn"] : yarn) : isOnPath ? [] : ["npx"];
  // A flag at the end could take the first file for its value.
  const flags = (call?.flags ?? []).map((flag) =>
    flag === "--silent" && tool.name === "vitest" ? "--silent=true" : flag,
  );
  const script = call ? mayRunWhole(call, path, at) && scriptWords(at, call.script) : wholeScript([at])?.words;
  const words = [...launcher, ...start, ...flags, ...(tool.kindOf?.(path, at.folder, around) ?? [])];
  return { ...way, words, environment: call?.environment, whole: (tool === NODE && script) || undefined };
}

/** The package's own script, which runs all its tests in some way that is not known here. */
function wholeScript(packages: readonly Package[]): Way | undefined {
  for (const at of packages) {
    const script = ["test", "test:unit"].find((name) => /^(?!\s*(echo|exit|true)\b)./.test(at.scripts[name] ?? ""));
    if (script === undefined) continue;
    const isUnderstood = at.calls.some((call) => call.script === script);
    return isUnderstood ? undefined : { runner: "npm", folder: at.folder, words: scriptWords(at, script) };
  }
  return undefined;
}

function wayOf(
  path: string,
  framework: string | null,
  packages: readonly Package[],
  around: Surroundings,
): Way | undefined {
  // Other runners offer a global named `jest` too.
  const choice =
    choose(path, framework, packages, around) ??
    (framework === "jest" ? choose(path, null, packages, around) : undefined);
  // Only the script knows how its TypeScript is loaded.
  const mayLackLoader = choice && !choice.call && !choice.tool.compiles && isTypeScript(path);
  const isApart = framework === "playwright" || framework === "cypress";
  const whole = (!choice && !isApart) || mayLackLoader ? wholeScript(packages) : undefined;
  return whole ?? (choice && wayFor(choice, path, packages, around));
}

export const script: Runner = {
  family: "script",
  async runs(chosen, around) {
    const packageAt = cached((folder) => packageIn(folder, around));
    const borrowed = await borrowedFrameworks(
      around.graph,
      chosen.filter(({ framework }) => framework === null),
    );
    return byWay(chosen, ({ path, framework }) =>
      wayOf(path, framework ?? borrowed.get(path) ?? null, foldersAround(path).map(packageAt), around),
    ).flatMap(([{ runner, folder, words, environment, tool, whole }, files]) => {
      const paths = pathsFrom(folder, files);
      // Node takes no folders, so for too many files the script runs whole.
      if (whole && !fits(paths)) return { runner, command: commandIn(folder, whole), files };
      const lists = tool === undefined ? [[]] : TOOLS[tool]!.choose(paths);
      return lists.map((list) => ({ runner, command: commandIn(folder, [...words, ...list], environment), files }));
    });
  },
};
