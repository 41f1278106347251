import type { Config } from "../../project/config.ts";
import { BrainError } from "../../schema/errors.ts";
import { hasStage, type Manifest } from "../../schema/generation.ts";
import type { Need } from "./define.ts";
import type { Graph } from "./graph.ts";

/** Why the generation lacks the data, and how to get it; undefined if it has it. */
export function whyUnavailable(manifest: Manifest, need: Need): string | undefined {
  if (manifest.profile === "mini" && (need === "bodies" || need === "history")) {
    const lacking = need === "bodies" ? "function bodies, calls or tests" : "history";
    return `The mini profile keeps no ${lacking}; run \`brain pipeline run --profile full\`.`;
  }
  if (need === "imports") {
    const settings = manifest.stages.profile?.metadata?.settings as Config["graph"]["public_api"] | undefined;
    return settings?.include_module_dependencies === false
      ? "This mini graph keeps no imports; set graph.public_api.include_module_dependencies to true, and rebuild."
      : undefined;
  }
  if (need === "history" && hasStage(manifest, need) && manifest.stages.history?.metadata?.head === undefined) {
    return "No git repository was found, so the graph has no history; check that `git log` works in the project, and rebuild.";
  }
  if (need === "bodies" || hasStage(manifest, need)) return undefined;
  const { status = "skipped", detail } = manifest.stages[need] ?? {};
  // A server publishes the code first, and the slow stages after it.
  if (status === "skipped" && !detail)
    return `The ${need} stage has not run yet; \`brain pipeline run\` adds it, and so does a server that keeps the graph fresh.`;
  const cause = `${status === "failed" ? "failed" : "was skipped"}${detail ? ` (${detail.replace(/\.$/, "")})` : ""}`;
  return `The ${need} stage ${cause}, so this graph lacks its data; run \`brain pipeline run\` with that stage.`;
}

export const hasData = (graph: Graph, need: Need): boolean => whyUnavailable(graph.manifest, need) === undefined;

export function requireData(graph: Graph, need: Need): void {
  const reason = whyUnavailable(graph.manifest, need);
  if (reason)
    throw new BrainError("tool_unavailable", reason, graph.manifest.profile === "mini" ? {} : { stage: need });
}
