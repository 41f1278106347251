/** Which runner a test file belongs to, and in which folder that is called. */
import type { Surroundings } from "../surroundings.ts";
import type { Package } from "./packages.ts";
import type { Call } from "./scripts.ts";
import { TOOLS, type Tool } from "./tools.ts";

export interface Choice {
  readonly at: Package;
  readonly tool: Tool;
  /** The script's call that shows how. */
  readonly call?: Call;
}

const COMMON_WORD = /^(tests?|spec|config|jest|vitest|mocha|playwright|cypress|run|json|[cm]?[jt]sx?|src|)$/;
const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => !COMMON_WORD.test(word));

/** The values that narrow a call to some of the tests, as `--config test/jest-e2e.json` does. */
const narrowingOf = ({ flags }: Call): string[] =>
  [...flags.join(" ").matchAll(/(?:^| )(?:-[cgt]|--(?:config|project|dir|root|grep))[ =](\S+)/g)].flatMap(([, value]) =>
    wordsOf(value!),
  );

const lists = ({ selectors }: Call, path: string, at: Package): boolean =>
  selectors.some((selector) => at.selects(selector, path));

/** Whether its files are no tests that are known here, but what a compiler has made of them. */
export const runsOutput = ({ selectors }: Call, at: Package): boolean =>
  selectors.length > 0 && !selectors.some(at.namesTests);

/** Whether a command can stand in for the script. If not, the script itself has to be run. */
export const isWrittenOut = (call: Call, at: Package): boolean =>
  call.isPlain && !call.isPrepared && !runsOutput(call, at);

const TEST_SCRIPT =
  /^(?!.*(watch|debug|update|publish|release|deploy))(test|spec|unit|e2e|integration|jest|mocha|vitest)/;

/** A script such as `release` calls the runner too, and goes on to do what nobody asked for. */
export const mayRunWhole = (call: Call, path: string, at: Package): boolean =>
  TEST_SCRIPT.test(call.script) && (call.selectors.length === 0 || lists(call, path, at) || runsOutput(call, at));

/** How well a call suits a file. `test:e2e` is for `app.e2e-spec.ts`, and `test` for a file that no script singles out. */
function fitOf(call: Call, path: string, at: Package): number {
  const words = wordsOf(path.slice(at.folder === "." ? 0 : at.folder.length));
  const isNamed = (own: readonly string[]): boolean => own.some((word) => words.includes(word));
  const narrowing = narrowingOf(call);
  return (
    (call.selectors.length === 0 ? 0 : lists(call, path, at) ? 8 : runsOutput(call, at) ? -1 : -8) +
    (narrowing.length === 0 ? 0 : isNamed(narrowing) ? 6 : -6) +
    (isNamed(wordsOf(call.script)) ? 4 : 0) +
    (/watch|debug|update|cov|\b(ui|ci|dev)\b/.test(call.script) ? -16 : 0) +
    (isWrittenOut(call, at) ? 2 : 0) +
    (call.script === "test" ? 1 : 0)
  );
}

function isConfiguredIn(
  { name, settings, dependency }: Tool,
  { folder, keys }: Package,
  around: Surroundings,
): boolean {
  const testsInVite = (file: string): boolean =>
    name === "vitest" && file.startsWith("vite.config.") && /\btest\s*:/.test(around.text(folder, file));
  return keys.includes(dependency!) || around.namesIn(folder).some((file) => settings?.test(file) || testsInVite(file));
}

/**
 * `packages` are those of the folders around the file, nearest first. The nearest script or settings decide, since a
 * workspace may keep them at its root or in each package. A runner that the project does not install is never chosen.
 */
export function choose(
  path: string,
  framework: string | null,
  packages: readonly Package[],
  around: Surroundings,
): Choice | undefined {
  const isInstalled = ({ dependency, start }: Tool): boolean =>
    packages.some(
      ({ folder, dependencies }) =>
        dependencies.includes(dependency!) || around.has(folder, "node_modules/.bin", start[0]),
    );
  const suited = TOOLS.filter(({ frameworks }) => frameworks.includes(framework));
  // A runtime can run the files of other frameworks too, but only a script shows that it is meant to.
  const isAtHand = (tool: Tool): boolean => (tool.dependency ? isInstalled(tool) : tool.name === framework);
  const atHand = suited.filter(isAtHand);

  const callsIn = (at: Package): Choice[] =>
    at.calls
      .filter((call) => suited.includes(call.tool) && (isWrittenOut(call, at) || mayRunWhole(call, path, at)))
      .toSorted((a, b) => fitOf(b, path, at) - fitOf(a, path, at))
      .map((call) => ({ at, tool: call.tool, call }));
  const listing = packages
    .flatMap(callsIn)
    .find(({ at, call }) => lists(call!, path, at) && fitOf(call!, path, at) > 0);
  for (const at of packages) {
    const choices = callsIn(at);
    // A script for other tests says less of this file than the runner's usual settings do.
    const apt = choices.find(({ call }) => call!.script === "test" || fitOf(call!, path, at) >= 0);
    const tool = atHand.find((own) => isConfiguredIn(own, at, around));
    const other = choices.find((own) => atHand.includes(own.tool) || own.tool.frameworks[0] === framework);
    const configured = tool && (listing?.tool === tool ? listing : { at, tool });
    const choice = apt ?? configured ?? other;
    if (choice) return choice;
  }
  const [tool] = atHand;
  return tool && { at: packages.find(({ folder }) => around.has(folder, "package.json")) ?? packages.at(-1)!, tool };
}
