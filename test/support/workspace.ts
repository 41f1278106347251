import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runPipeline } from "../../pipeline/run.ts";
import { DEFAULT_CONFIG } from "../../project/config.ts";
import { findProject } from "../../project/root.ts";
import { readManifest } from "../../schema/generation.ts";
import { publishWorkspace } from "../../workspace/publish.ts";
import { newFolder } from "./project.ts";

/** A workspace of folders, by name. `publish` indexes them in this process; `others` replaces some outcomes. */
export async function workspaceOf(roots: Record<string, string>) {
  const file = join(newFolder(), "workspace.yaml");
  writeFileSync(file, JSON.stringify({ repositories: Object.entries(roots).map(([name, path]) => ({ name, path })) }));
  const project = findProject({ workspace: file });
  async function publish(others = {}) {
    const outcomes = [];
    for (const [name, root] of Object.entries(roots)) {
      const own = findProject({ project: root });
      await runPipeline(own, { config: DEFAULT_CONFIG, workers: 1, changed: true, skip: ["embed"] });
      const built = { stateDir: own.stateDir, manifest: readManifest(own.stateDir) };
      outcomes.push(others[name] ?? { name, root, result: "complete", built });
    }
    return publishWorkspace(project, outcomes);
  }
  await publish();
  return { file, project, publish };
}
