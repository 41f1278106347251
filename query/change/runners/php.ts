/** PHPUnit and Pest, as the project has them installed. */
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { groupBy } from "../../../schema/group.ts";
import { distinct } from "../../core/items.ts";
import type { TestFile } from "../suite.ts";
import { heirsOf } from "./heirs.ts";
import { byWay, commandIn, fits, pathArguments, pathFrom, programFrom, type Run, type Runner } from "./runner.ts";
import type { Surroundings } from "./surroundings.ts";

const MANIFEST = "composer.json";
const SETTINGS = ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];

/** A file to run for the tests of a chosen one, which is another if it inherits them. */
interface Target {
  readonly file: TestFile;
  readonly path: string;
  readonly className: string;
}

interface Way {
  readonly runner: "phpunit" | "pest";
  readonly folder: string;
  readonly words: readonly string[];
  /** Older versions take one path, and pass over the others without a word. */
  readonly takesSeveralPaths: boolean;
}

function valueIn(around: Surroundings, folder: string, ...keys: string[]): unknown {
  const step = (value: unknown, key: string): unknown => (value as Record<string, unknown> | null | undefined)?.[key];
  return keys.reduce(step, parse(around.text(folder, MANIFEST)));
}

function constraintOn(around: Surroundings, folder: string, name: string): string | undefined {
  const constraint = valueIn(around, folder, "require-dev", name) ?? valueIn(around, folder, "require", name);
  return typeof constraint === "string" ? constraint : undefined;
}

/** Of a constraint such as `^9.6 || ^10`. 0 if it names no version. */
const leastMajor = (constraint: string = ""): number =>
  Math.min(...constraint.split(/\|+/).map((part) => Number(/\d+/.exec(part)?.[0] ?? 0)));

/** A script that only starts the runner, with options that choose no tests. Composer would add paths to each step of a list. */
const PLAIN_SCRIPT =
  /^((\w+=\S+|@?php( -d ?\S+)*) )*(\S*(phpunit|pest)|artisan test)( (-c \S+|--configuration \S+|--(?!filter|group|testsuite|parallel|coverage)[\w=./-]+|-v))*$/;

function wayOf(around: Surroundings, { path, file }: Target): Way | undefined {
  const packages = around.foldersWith(path, MANIFEST);
  const requirer = (name: string): string | undefined => packages.find((each) => constraintOn(around, each, name));
  const isPest = file.framework === "pest" || requirer("pestphp/pest") !== undefined;
  const [runner, name] = isPest ? (["pest", "pestphp/pest"] as const) : (["phpunit", "phpunit/phpunit"] as const);
  const [settings] = around.foldersWith(path, ...SETTINGS);
  const installed = packages.find((each) => around.has(each, "vendor/bin", runner));
  const home = requirer(name) ?? installed ?? requirer("symfony/phpunit-bridge");
  const folder = settings ?? home ?? packages[0];
  if (folder === undefined) return undefined;
  const takesSeveralPaths = home !== undefined && leastMajor(constraintOn(around, home, name)) >= (isPest ? 2 : 11);
  const way = (...words: string[]): Way => ({ runner, folder, words, takesSeveralPaths });

  const script = valueIn(around, folder, "scripts", "test");
  const isOwn = typeof script === "string" && PLAIN_SCRIPT.test(script) && (!isPest || !script.includes("phpunit"));
  if (isOwn) return way("composer", "test", "--");
  if (around.has(folder, "artisan") && constraintOn(around, folder, "nunomaduro/collision"))
    return way("php", "artisan", "test");
  if (!isPest && around.has(folder, "bin/phpunit")) return way("php", "bin/phpunit");
  if (home === undefined) return way(runner);
  const setting = (key: string): string | undefined => valueIn(around, home, "config", key)?.toString();
  const programs = setting("bin-dir") ?? `${setting("vendor-dir") ?? "vendor"}/bin`;
  const program = isPest || (requirer(name) ?? installed) ? runner : "simple-phpunit";
  return way(programFrom(folder, posix.join(home, programs, program)));
}

/** The tests of a class or trait run in each class that inherits them, and in no other way if it is abstract. */
async function targetsOf(around: Surroundings, files: readonly TestFile[]): Promise<Target[]> {
  const byOrigin = groupBy(await heirsOf(around.graph, files), ({ origin }) => origin);
  return files.flatMap((file) => {
    const heirs = file.framework === "pest" ? undefined : byOrigin.get(file.path);
    if (!heirs) return [{ file, path: file.path, className: posix.parse(file.path).name }];
    const classes = heirs.filter(({ kind, signature }) => kind === "class" && !/\babstract\b/.test(signature));
    return classes.map(({ path, qualified_name }) => ({ file, path, className: qualified_name }));
  });
}

function folderAround(paths: readonly string[]): string {
  let folder = posix.dirname(paths[0]!);
  while (folder !== "." && !paths.every((path) => path.startsWith(`${folder}/`))) folder = posix.dirname(folder);
  return folder;
}

function runsOf({ runner, folder, words, takesSeveralPaths }: Way, targets: readonly Target[]): Run[] {
  const pathsOf = (some: readonly Target[]): string[] => distinct(some.map(({ path }) => pathFrom(folder, path)));
  const run = (some: readonly Target[], args: readonly string[]): Run => ({
    runner,
    command: commandIn(folder, [...words, ...args]),
    files: some.map(({ file }) => file),
  });
  const paths = pathsOf(targets);
  if (takesSeveralPaths || paths.length === 1) return [run(targets, pathArguments(paths))];
  // In a folder, the runner finds only the files that are named so.
  const named = runner === "phpunit" ? targets.filter(({ path }) => path.endsWith("Test.php")) : [];
  const others = groupBy(
    targets.filter((target) => !named.includes(target)),
    ({ path }) => path,
  );
  const alone = [...others.values()].map((own) => run(own, pathArguments(pathsOf(own))));
  if (named.length === 0) return alone;
  const filter = ["--filter", `/\\b(${distinct(named.map(({ className }) => className)).join("|")})::/`];
  const around = folderAround(pathsOf(named));
  // The project's own folder holds the tests of its dependencies too, so there its settings choose.
  return [run(named, [...(fits(filter) ? filter : []), ...(around === "." ? [] : pathArguments([around]))]), ...alone];
}

export const php: Runner = {
  family: "php",
  runs: async (files, around) =>
    byWay(await targetsOf(around, files), (target) => wayOf(around, target)).flatMap(([way, own]) => runsOf(way, own)),
};
