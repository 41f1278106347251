import type { Graph } from "../query/core/graph.ts";
import type { Host } from "../query/core/host.ts";
import type { MadeConstructor, SourceText } from "../schema/call-shapes.ts";
import { BrainError } from "../schema/errors.ts";

const readOnly = (): Promise<never> =>
  Promise.reject(new BrainError("tool_unavailable", "This process only reads the graph; use `brain serve`."));

/** Reads a text as the language that its file has. Undefined if it has none. */
const inItsLanguage =
  <Result>(read: (path: string, text: string, language: string) => Promise<Result>) =>
  async ({ manifest }: Graph, path: string, text: string): Promise<Result | undefined> => {
    const { languageOf } = await import("../languages/registry.ts");
    const language = languageOf(path, manifest.extensions, text.split("\n", 1)[0]);
    return language ? read(path, text, language) : undefined;
  };

const parseSymbols: Host["parseSymbols"] = inItsLanguage(
  async (...file) => (await (await import("../languages/extract.ts")).extractCode(...file)).symbols,
);

const bareLines: Host["bareLines"] = inItsLanguage(async (...file) =>
  (await import("../languages/bare-lines.ts")).bareLinesOf(...file),
);

const callShapes: Host["callShapes"] = inItsLanguage(async (...file) =>
  (await import("../languages/call-shapes.ts")).callShapesOf(...file),
);

async function madeConstructors({ manifest }: Graph, files: readonly SourceText[]): Promise<MadeConstructor[]> {
  return (await import("../languages/call-shapes.ts")).madeConstructorsIn(files, manifest.extensions);
}

async function codeAmong({ manifest }: Graph, paths: readonly string[]): Promise<string[]> {
  const { declaresCode } = await import("../languages/text-files.ts");
  return paths.filter((path) => declaresCode(path, manifest.extensions));
}

async function withoutHarmless({ manifest }: Graph, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const { isHarmless } = await import("../stages/scan/selection.ts");
  const { isForTools } = await import("../languages/text-files.ts");
  return paths.filter((path) => !isHarmless(path, manifest.extensions) && !isForTools(path));
}

/** The host of a process that never writes. */
export const readingHost: Host = {
  parseSymbols,
  bareLines,
  callShapes,
  madeConstructors,
  relink: async (input) => (await import("./rewire.ts")).relink(input),
  rewire: async (input) => (await import("./rewire.ts")).rewire(input),
  checkout: async (graph) => (await import("./checkout.ts")).surveyCheckout(graph),
  withoutHarmless,
  codeAmong,
  wouldIndex: async (project, path) => (await import("./would-index.ts")).wouldIndex(project, path),
  generations: async (project) => (await import("../pipeline/generations/maintain.ts")).describeGenerations(project),
  diffGenerations: async (...asked) => (await import("../pipeline/generations/diff.ts")).diffGenerations(...asked),
  refresh: readOnly,
  whilePaused: readOnly,
  pullWiki: readOnly,
};
