import { findProject, type Project } from "../project/root.ts";
import { readWorkspace, type Workspace } from "../workspace/file.ts";
import type { GlobalFlags } from "./command.ts";
import { note } from "./output.ts";

/** Gives why the cache may be out of date. */
export type CatchUp = (options: { checksCache: boolean }) => Promise<string | undefined>;

export async function followerOf(project: Project, { members = [], store }: Workspace): Promise<CatchUp> {
  const [{ catchUp }, { Store }] = await Promise.all([
    import("../workspace/store/reader.ts"),
    import("../storage/remote/store.ts"),
  ]);
  const follower = { workspace: project, members, store: new Store(store!, "reader") };
  return (options) => catchUp(follower, options);
}

/** Comes before a command reads a workspace. */
export async function followOnce(flags: GlobalFlags & { generation?: unknown }): Promise<void> {
  const project = findProject(flags);
  const workspace = readWorkspace(project.workspace!);
  if (!workspace.store || flags.generation !== undefined) return;
  const trouble = await (await followerOf(project, workspace))({ checksCache: true });
  if (trouble) note(flags, `${trouble} This answer comes from the cache.`);
}
