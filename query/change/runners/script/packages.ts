import { parse } from "jsonc-parser";
import picomatch from "picomatch";
import { z } from "zod";
import { unlessThrown } from "../../../../project/failures.ts";
import { isBelow } from "../../suite.ts";
import { pathFrom } from "../runner.ts";
import { cached, type Surroundings } from "../surroundings.ts";
import { callsIn, type Call, type Scripts } from "./scripts.ts";

const texts = z.record(z.string(), z.string().catch("")).catch({});
const manifestSchema = z.looseObject({ scripts: texts, tasks: texts, dependencies: texts, devDependencies: texts });

/** What a folder's `package.json` or `deno.json` says. A folder without one has nothing of each. */
export interface Package {
  readonly folder: string;
  readonly scripts: Scripts;
  /** The words that run a script, up to its name. */
  readonly run: readonly string[];
  readonly calls: readonly Call[];
  readonly dependencies: readonly string[];
  /** The manifest's keys, among which a runner may have its settings. */
  readonly keys: readonly string[];
  /** Whether an argument of a runner stands for a file of the project. */
  selects(selector: string, path: string): boolean;
  /** Whether it stands for any test file. */
  namesTests(selector: string): boolean;
}

export function packageIn(folder: string, around: Surroundings): Package {
  const read = (name: string): z.output<typeof manifestSchema> =>
    manifestSchema.parse({ ...unlessThrown<object>(() => parse(around.text(folder, name))) });
  const manifest = read("package.json");
  const tasks = { ...read("deno.json").tasks, ...read("deno.jsonc").tasks };
  const hasTasks = Object.keys(tasks).length > 0 && Object.keys(manifest.scripts).length === 0;
  const scripts = hasTasks ? tasks : manifest.scripts;

  const matcherOf = cached((selector) => {
    const plain = selector.replace(/^\.\/|\/$/g, "") || ".";
    const matches = unlessThrown(() => picomatch([plain, `${plain}/**`]));
    return (path: string): boolean => plain === "." || (matches?.(path) ?? false);
  });
  const selects = (selector: string, path: string): boolean => matcherOf(selector)(pathFrom(folder, path));
  const namesTests = cached((selector) =>
    [...around.suite.files.keys()].some((path) => isBelow(path, folder) && selects(selector, path)),
  );
  return {
    folder,
    scripts,
    run: hasTasks ? ["deno", "task"] : [isPlugAndPlay(folder, around) ? "yarn" : "npm", "run"],
    calls: callsIn(scripts, namesTests),
    dependencies: Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }),
    keys: Object.keys(manifest),
    selects,
    namesTests,
  };
}

/** npm runs what any package manager has put in `node_modules`, but Yarn's Plug'n'Play makes no such folder. */
export const isPlugAndPlay = (folder: string, around: Surroundings): boolean =>
  around.foldersWith(`${folder}/package.json`, ".pnp.cjs").length > 0;
