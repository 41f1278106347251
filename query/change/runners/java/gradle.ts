import { posix } from "node:path";
import { foldersAround } from "../../suite.ts";
import { byWay, commandIn, escapeRegExp, fits, pathFrom, programFrom, type Run } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";
import { classPatterns, type TestClass } from "./test-class.ts";

const BUILD_FILES = ["build.gradle", "build.gradle.kts"];
const SETTINGS_FILES = ["settings.gradle", "settings.gradle.kts"];
export const GRADLE_FILES = [...BUILD_FILES, ...SETTINGS_FILES];

/** The ways to declare a task that runs tests, each with the task's name in a group. */
const TEST_TASK = new RegExp(
  [
    String.raw`\btask\s+(\w+)\s*\(\s*type:\s*Test\b`,
    String.raw`\b(?:register|create|task)\s*\(\s*["'](\w+)["']\s*,\s*(?:type:\s*)?Test\b`,
    String.raw`\b(?:register|create|task)<Test>\s*\(\s*"(\w+)"`,
    String.raw`\bval\s+(\w+)\s+by\s+tasks\.\w+\(Test::class`,
  ].join("|"),
  "g",
);

/** In Kotlin Multiplatform, each target has a task. The tests that targets share run on the JVM, or else on all. */
function multiplatformTask(folder: string, scripts: string): string | undefined {
  const target = /^(\w+)Test$/.exec(folder)?.[1];
  if (!target || !(/^(common|jvm)$/.test(target) || /multiplatform/i.test(scripts))) return undefined;
  const jvm = /\bjvm\s*(?:\(\s*"(\w+)"|[({])/.exec(scripts);
  if (target === "common") return jvm ? `${jvm[1] ?? "jvm"}Test` : "allTests";
  return target === "jvm" || target === jvm?.[1] || new RegExp(`\\b${target}\\s*[({]`).test(scripts)
    ? folder
    : "allTests";
}

/** These run other tasks, or on a device, and take no `--tests`. */
const TAKES_NO_FILTER = /\b(connectedAndroidTest|allTests|(js|wasmJs|wasmWasi)Test)$/;

/** The task for the tests in `src/<folder>/`. A source set, a test suite and their task usually share the name. */
function taskFor(folder: string, scripts: string): string {
  if (/^android(Unit|Host|Instrumented|Device)Test$/.test(folder))
    return /Unit/.test(folder)
      ? "testDebugUnitTest"
      : /Host/.test(folder)
        ? "testAndroidHostTest"
        : "connectedAndroidTest";
  const ofTarget = multiplatformTask(folder, scripts);
  if (ofTarget) return ofTarget;
  if (/\bcom\.android\.|plugins\.android\b/.test(scripts)) {
    return folder === "androidTest" ? "connectedAndroidTest" : "testDebugUnitTest";
  }
  if (folder === "test") return "test";
  const before = scripts.split(`src/${folder}`, 2);
  // The folder is added to a source set of another name, as in `test { java.srcDir "src/it/java" }`.
  const owner = before.length > 1 ? before[0]!.match(/\b(?:test|\w+Test)(?=["')\s]*[{.])/g)?.at(-1) : undefined;
  const set = owner ?? folder.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  if (set === "test") return set;
  const tasks = [...scripts.matchAll(TEST_TASK)];
  const usesSet = new RegExp(`\\b${escapeRegExp(set)}\\W*(get\\(\\)\\.)?output\\b`);
  const task = tasks.find(({ index }, position) => usesSet.test(scripts.slice(index, tasks[position + 1]?.index)));
  return task?.slice(1).find(Boolean) ?? set;
}

interface Task {
  readonly folder: string;
  readonly words: readonly string[];
}

function taskOf({ path }: TestClass, around: Surroundings): Task | undefined {
  const [nearest] = around.foldersWith(path, ...GRADLE_FILES);
  if (nearest === undefined) return undefined;
  const root = around.foldersWith(path, ...SETTINGS_FILES)[0] ?? nearest;
  // A subproject needs no build file of its own.
  const [, below = "", set = "test"] = /^(.*?\/)??src\/([^/]+)\/(?:java|kotlin)\//.exec(pathFrom(nearest, path)) ?? [];
  const project = posix.join(nearest, below).replace(/\/$/, "");
  const textOf = (folders: string[], names: string[]): string =>
    folders.flatMap((folder) => names.map((name) => around.text(folder, name))).join("\n");
  const scripts = textOf(foldersAround(path), BUILD_FILES);
  const settings = textOf([root], SETTINGS_FILES).replace(/rootProject\.name\s*=/, "");

  // Where the settings rename or move projects, only its folder tells Gradle which one is meant.
  const name = pathFrom(root, project).replaceAll("/", ":");
  const isListed =
    new RegExp(`["']:?${escapeRegExp(name)}["']`).test(settings) && !/projectDir|name\s*=/.test(settings);
  const folder = isListed ? root : project;
  const prefix = isListed ? `:${name}:` : project === root && /\binclude\b/.test(settings) ? ":" : "";
  const [wrapper] = around.foldersWith(path, "gradlew");
  const program = wrapper === undefined ? "gradle" : programFrom(folder, `${wrapper}/gradlew`);
  // By default, Gradle shows a failure's class and line but not its message.
  const verbosity = /exceptionFormat\W+(\w+\.)*full/i.test(scripts) ? [] : ["--info"];
  return { folder, words: [program, ...verbosity, prefix + taskFor(set, scripts)] };
}

export const gradleRuns = (all: readonly TestClass[], around: Surroundings): Run[] =>
  byWay(all, (own) => taskOf(own, around)).map(([{ folder, words }, classes]) => {
    const filters = classPatterns(classes).flatMap((pattern) => ["--tests", pattern]);
    const canFilter = fits(filters) && !TAKES_NO_FILTER.test(words.at(-1)!);
    const command = commandIn(folder, [...words, ...(canFilter ? filters : [])]);
    return { runner: "junit", command, files: classes.map(({ file }) => file) };
  });
