/**
 * Reads the scripts of a package, to learn how it calls its runner. `npm test -- a.test.ts` is often wrong: a script
 * may list files of its own, watch, or stop at a linter. So the call is taken apart, and is put together again with the
 * chosen files. From `eslint . && c8 node --import tsx --test "src/*.test.ts"` there remains `node --import tsx`.
 */
import { posix } from "node:path";
import { split } from "shlex";
import { unlessThrown } from "../../../../project/failures.ts";
import { maskSecrets } from "../../../../project/mask.ts";
import type { Environment } from "../runner.ts";
import { TOOLS, type Tool } from "./tools.ts";

export type Scripts = Readonly<Record<string, string>>;

export interface Call {
  readonly script: string;
  readonly tool: Tool;
  readonly environment: Environment;
  /** The program with its subcommand, after any programs that start it. */
  readonly start: readonly string[];
  readonly flags: readonly string[];
  /** The files, folders and globs that it is given. */
  readonly selectors: readonly string[];
  /** Whether an earlier step builds or sets up something. */
  readonly isPrepared: boolean;
  /** Whether it can be written out: it needs no shell, and may hold no secret. */
  readonly isPlain: boolean;
  /** Whether arguments after the script's name reach it. */
  readonly isLast: boolean;
}

const MOST_STEPS = 100;

const RUNS_SCRIPT =
  /^(?:(?:npm|pnpm|yarn)(?: run| run-script)?|bun run|deno task|node --run) (?:-s |--silent )?(\S+)(?: --)?(.*)$/;
const RUNS_SCRIPTS = /^(?:run-[sp]|npm-run-all) (.*)/;

/** The commands of a script in their order, with those of the scripts that it runs. */
function stepsOf(scripts: Scripts, name: string): string[] {
  const seen = new Set<string>();
  const expand = (own: string, args = ""): string[] => {
    if (!Object.hasOwn(scripts, own) || seen.has(own) || seen.size > MOST_STEPS) return [];
    seen.add(own);
    const steps = `${scripts[own]}${args}`.split("&&").map((step) => step.trim());
    return [...expand(`pre${own}`), ...steps.flatMap(expandStep)];
  };
  const expandStep = (step: string): string[] => {
    const [, inner, args] = RUNS_SCRIPT.exec(step) ?? [];
    if (inner && Object.hasOwn(scripts, inner)) return expand(inner, args);
    return (
      RUNS_SCRIPTS.exec(step)?.[1]!
        .split(" ")
        .flatMap((own) => expand(own)) ?? [step]
    );
  };
  return expand(name);
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
/** Words before a program that change nothing for a command in a shell. */
const LAUNCHER = /^(cross-env|env|npx|pnpm|exec|yarn|bunx)$/;
const WRAPPER = /^(node|tsx|ts-node|babel-node|dotenvx?|env-cmd|c8|nyc)$/;
/** They fail a run of some tests for what it leaves uncovered. */
const MEASURES_COVERAGE = /^(c8|nyc)$/;
const HARMLESS_VARIABLE =
  /^(NODE_(ENV|OPTIONS|PATH|NO_WARNINGS)|TS_NODE_\w+|TSX_\w+|\w+_ENV|TZ|CI|LANG|LC_ALL|DEBUG|\w+_COLOR)$/;
const ONLY_CHECKS = /lint|prettier|\b(standard|xo|biome|tsd|echo)\b|noEmit|check/i;
/** Before a runner that reads the sources, this builds nothing that is needed, unless it builds other packages. */
const CHECKS_TYPES = /^(vue-)?tsc\b(?!.* (-b|--build)\b)/;

/** Flags that watch, debug, measure, rewrite snapshots or choose files. */
const UNWANTED_FLAG =
  /^(-w|--(test|run|open|watch\w*|inspect(-brk)?|(test-)?update(Snapshot|-snapshots)?|changed\w*|onlyChanged|shard|spec|include|testPathPatterns?|[\w-]*[cC]overage[\w.-]*))(=|$)/;
const TAKES_NO_VALUE =
  /^(-A|--(test|run|recursive|exit|coverage|watch|watchAll|no-[\w-]+|allow-[\w-]+|experimental-(?!loader)[\w-]+))$/;
const TAKES_PATH =
  /^(-[cr]|--(config|require|import|file|ignore|exclude|dir|root|rootDir|roots|project|selectProjects|\w*Ignore\w*|testMatch|testRegex))$/;
const TAKES_SELECTOR = /^--(spec|include|testPathPatterns?)$/;

/** No table knows every flag, so the word after one is its value unless it names tests. */
function sortArguments(
  words: readonly string[],
  tool: Tool,
  namesTests: (word: string) => boolean,
): Pick<Call, "flags" | "selectors"> {
  const isUnwanted = (word: string): boolean => UNWANTED_FLAG.test(word) || (tool.unwanted?.test(word) ?? false);
  const flags: string[] = [];
  const selectors: string[] = [];
  words.forEach((word, index) => {
    const before = words[index - 1] ?? "";
    const mayBeValue = /^-[^=]+$/.test(before) && before !== "--" && !TAKES_NO_VALUE.test(before);
    const isValue =
      mayBeValue &&
      (TAKES_PATH.test(before) || !(TAKES_SELECTOR.test(before) || word.includes("*") || namesTests(word)));
    if (word.startsWith("-")) flags.push(...(word === "--" || isUnwanted(word) ? [] : [word]));
    else if (!isValue) selectors.push(word);
    else if (!isUnwanted(before)) flags.push(word);
  });
  return { flags, selectors };
}

type Step = Omit<Call, "script" | "isPrepared" | "isLast">;

function callIn(step: string, namesTests: (word: string) => boolean): Step | undefined {
  const all = unlessThrown(() => split(step)) ?? [];
  const first = all.findIndex((word) => !ASSIGNMENT.test(word) && !LAUNCHER.test(word));
  if (first < 0) return undefined;
  const words = all.slice(first);
  const environment = Object.fromEntries(
    all.slice(0, first).flatMap((word) => {
      const [, name, value] = ASSIGNMENT.exec(word) ?? [];
      return name ? [[name, value!]] : [];
    }),
  );
  const programOf = (word: string): string => (word.includes("node_modules/") ? posix.parse(word).name : word);
  for (const at of WRAPPER.test(words[0]!) ? words.keys() : [0]) {
    const line = [programOf(words[at]!), ...words.slice(at + 1)].join(" ");
    const tool = TOOLS.find(({ call }) => call.test(line));
    if (!tool) continue;
    const rest = words.slice(at + tool.call.exec(line)![0].split(" ").length);
    const start = [
      ...(MEASURES_COVERAGE.test(words[0]!) ? [] : words.slice(0, at)),
      words[at]!,
      ...tool.start.slice(1),
    ];
    const needsShell =
      /[$`]/.test(step.replace(/'[^']*'/g, "")) || /[|;&<>]/.test(step.replace(/'[^']*'|"[^"]*"/g, ""));
    const mayHoldSecret =
      Object.keys(environment).some((name) => !HARMLESS_VARIABLE.test(name)) ||
      /key|token|secret|password|:\/\/\S*@/i.test(step) ||
      maskSecrets(step) !== step;
    return {
      tool,
      environment,
      start,
      ...sortArguments(rest, tool, namesTests),
      isPlain: !needsShell && !mayHoldSecret,
    };
  }
  return undefined;
}

/** Every call of a runner that a script makes. */
export const callsIn = (scripts: Scripts, namesTests: (word: string) => boolean): Call[] =>
  Object.keys(scripts).flatMap((script) => {
    const steps = stepsOf(scripts, script);
    const calls = steps.map((step) => callIn(step, namesTests));
    return calls.flatMap((call, index) => {
      const earlier = steps.slice(0, index).filter((_, at) => !calls[at]);
      // After a `cd`, the call is about another folder, which speaks for itself.
      if (!call || earlier.some((step) => step.startsWith("cd "))) return [];
      const onlyChecks = (step: string): boolean =>
        ONLY_CHECKS.test(step) || (call.tool.compiles && CHECKS_TYPES.test(step));
      const isPrepared = !earlier.every(onlyChecks);
      return { ...call, script, isPrepared, isLast: scripts[script]!.trim().endsWith(steps[index]!) };
    });
  });
