import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runPipeline } from "../../pipeline/run.ts";
import { queryOnce } from "../../pipeline/stage-sql.ts";
import { DEFAULT_CONFIG } from "../../project/config.ts";
import { findProject } from "../../project/root.ts";
import { openGeneration } from "../../schema/database.ts";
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

/** The rows that join a workspace's repositories, as sorted lines in which names stand for ids. */
export async function joined({ stateDir }) {
  const instance = await openGeneration(stateDir, readManifest(stateDir));
  const lines = async (sql) =>
    (await queryOnce(instance, `SELECT concat_ws(' ', *COLUMNS(*)) AS line FROM (${sql}) ORDER BY 1`)).map(
      ({ line }) => line,
    );
  const named = "SELECT repository, id, qualified_name FROM symbols UNION SELECT repository, id, 'module' FROM modules";
  const refs = await lines(`
    SELECT c.repository, c.path, c.line, c.kind, coalesce(s.qualified_name, '?'), target_repository, coalesce(t.qualified_name, '?') AS target
    FROM cross_refs c LEFT JOIN (${named}) s ON (s.repository, s.id) = (c.repository, source_id)
    LEFT JOIN (${named}) t ON (t.repository, t.id) = (target_repository, target_id)`);
  const [links, whole] = [await lines("FROM repository_links"), await lines("FROM cross_refs")];
  instance.closeSync();
  return { refs, links, whole };
}
