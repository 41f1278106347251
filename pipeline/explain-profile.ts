/** What a profile would keep of a project. The answer comes from a trial in a temporary folder, so it cannot be wrong. */
import { tmpdir } from "node:os";
import type { Config } from "../project/config.ts";
import type { Project } from "../project/root.ts";
import { temporaryPath, withTemporaryFolder } from "../project/temporary.ts";
import { readManifest } from "../schema/generation.ts";
import { NODE_TYPES } from "../schema/vocabulary.ts";
import { languages } from "../languages/registry.ts";
import type { LanguageTally } from "../stages/profile/tally.ts";
import { SKIPPABLE } from "./choices.ts";
import { withGenerations } from "./generations/attach.ts";
import { runPipeline, type RunOptions } from "./run.ts";

export interface Explanation {
  readonly profile: Config["graph"]["profile"];
  readonly kept: readonly string[];
  readonly dropped: readonly string[];
  readonly languages?: readonly (LanguageTally & { readonly public: string | undefined })[];
  /** The files of code that are kept. */
  readonly files?: readonly { readonly path: string; readonly public: number; readonly support: number }[];
}

function contentsOf({ profile, public_api, node_types }: Config["graph"]): Pick<Explanation, "kept" | "dropped"> {
  if (profile === "custom") {
    const others = NODE_TYPES.filter((kind) => kind !== "module" && !node_types.includes(kind));
    return {
      kept: [
        node_types.join(", "),
        "the calls and references that lead to those",
        "files, with their text, imports and history",
      ],
      dropped: [...(others.length > 0 ? [others.join(", ")] : []), "routes, and what else frameworks wire"],
    };
  }
  const isFull = profile === "full";
  const parts = Object.entries({
    "public symbols, with their signatures and documentation": true,
    "public methods and constructors": public_api.include_public_methods,
    "the types that public signatures need": public_api.include_support_types,
    "dependencies between modules": public_api.include_module_dependencies,
    documents: true,
    "the names and signatures of tests": public_api.include_tests,
    "private symbols": false,
    "function bodies and initialisers": false,
    "calls and references": false,
    history: false,
  });
  return {
    kept: parts.filter(([, isKept]) => isFull || isKept).map(([part]) => part),
    dropped: parts.filter(([, isKept]) => !isFull && !isKept).map(([part]) => part),
  };
}

const KEPT_FILES = `
  SELECT path, count(id) FILTER (is_exported)::INTEGER AS public, count(id) FILTER (NOT is_exported AND NOT s.is_test)::INTEGER AS support
  FROM graph.files f LEFT JOIN graph.symbols s USING (path)
  WHERE f.kind = 'code'
  GROUP BY path
  ORDER BY path`;

export async function explainProfile({ root }: Project, options: RunOptions): Promise<Explanation> {
  const { graph } = options.config;
  const described = { profile: graph.profile, ...contentsOf(graph) };
  if (graph.profile !== "mini") return described;
  return withTemporaryFolder(temporaryPath(tmpdir()), async (stateDir) => {
    await runPipeline({ root, stateDir }, { ...options, skip: SKIPPABLE, allowEmpty: true });
    const manifest = readManifest(stateDir);
    const tallies = manifest.stages.profile!.metadata!.languages as LanguageTally[];
    return {
      ...described,
      languages: tallies.map((tally) => ({
        ...tally,
        public: languages[tally.language]?.policy.publicApi?.rule,
      })),
      files: await withGenerations(stateDir, { graph: manifest }, (query) => query(KEPT_FILES)),
    };
  });
}
