import { posix } from "node:path";
import type { TestFile } from "../../suite.ts";
import { commandIn, pathArguments, pathsFrom, type Run } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";
import { moduleName, projectOf, pythonIn } from "./packages.ts";

export interface DjangoProject {
  readonly folder: string;
  /** What follows `python`, up to the tests' names. */
  readonly words: readonly string[];
  /** The module of the settings for tests. */
  readonly settings: string | undefined;
}

/** `site.settings.test` for `site.settings.local`, or `site.test_settings` for `site.settings`. */
function testSettingsBeside(usual: string, folder: string, around: Surroundings): string | undefined {
  const parent = usual.replace(/\.?\w+$/, "");
  const packages = [usual, ...(/(^|\.)settings$/.test(parent) ? [parent] : [])];
  const candidates = [
    ...packages.flatMap((own) => [`${own}.test`, `${own}.testing`, `${own}.tests`]),
    ...["test_settings", "settings_test"].map((name) => (parent ? `${parent}.${name}` : name)),
  ];
  return candidates.find((module) => {
    const path = posix.join(folder, `${module.replaceAll(".", "/")}.py`);
    return around.has(path) && !around.suite.files.has(path);
  });
}

/** A site has a `manage.py`. A reusable application has only the settings for its tests. */
export function djangoProjectOf(path: string, around: Surroundings): DjangoProject | undefined {
  const site = around.foldersWith(path, "manage.py").find((own) => /django/i.test(around.text(own, "manage.py")));
  if (site !== undefined) {
    const usual = /DJANGO_SETTINGS_MODULE["']\s*[,\]][\s=]*["']([\w.]+)["']/.exec(around.text(site, "manage.py"))?.[1];
    const own = usual && testSettingsBeside(usual, site, around);
    return {
      folder: site,
      words: ["manage.py", "test", ...(own ? [`--settings=${own}`] : [])],
      settings: own ?? usual,
    };
  }
  const folder = projectOf(path, around);
  const file = ["tests/settings.py", "tests/test_settings.py", "test_settings.py"].find((own) =>
    /^INSTALLED_APPS\b/m.test(around.text(folder, own)),
  );
  const settings = file && moduleName(file);
  return settings ? { folder, words: ["-m", "django", "test", `--settings=${settings}`], settings } : undefined;
}

export function djangoRun({ folder, words }: DjangoProject, files: TestFile[], around: Surroundings): Run {
  // Django takes a module by its name, and a folder by its path.
  const labels = pathArguments(pathsFrom(folder, files)).map((path) =>
    path.endsWith(".py") ? moduleName(path) : path,
  );
  return { runner: "django", command: commandIn(folder, [...pythonIn(folder, around), ...words, ...labels]), files };
}
