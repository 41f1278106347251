/** A repository's state, to the store and back: its generation, and the facts from which a refresh goes on. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { asWriter } from "../../pipeline/lock.ts";
import { programDigest } from "../../pipeline/survey.ts";
import { claimCache } from "../../project/cache-folder.ts";
import { prepareStateDir, type Project } from "../../project/root.ts";
import { ownManifest } from "../../project/trust.ts";
import { entriesOf } from "../../schema/entry.ts";
import { readManifest, storedFiles, type StoredFile } from "../../schema/generation.ts";
import { clearFacts, factsFolder } from "../../storage/facts/fact-store.ts";
import { advance, areaOf, type Outgoing, type Pointer } from "../../storage/remote/pointers.ts";
import { incoming, receiveGeneration, receiveSegments, type Incoming } from "../../storage/remote/receive.ts";
import { outgoing, packGeneration } from "../../storage/remote/send.ts";
import { forEachFew, type Store } from "../../storage/remote/store.ts";

const TRAVELLING = /^(index|\d{1,9}\.pack)$/;

/** Makes the stored generation this machine's published one, unless it is that already, or is no use to a refresh. */
export async function restoreRepository(store: Store, name: string, project: Project, head: Pointer): Promise<void> {
  const { manifest, facts = {}, uploads } = head;
  if (manifest?.program_digest !== programDigest() || ownManifest(project)?.generated_at === manifest.generated_at)
    return;
  const { stateDir } = project;
  const stored = (file: StoredFile): Incoming => incoming(areaOf(name), uploads, file);
  prepareStateDir(project);
  await asWriter(stateDir, { threads: 1 }, async ({ scratchDir }) => {
    const segments = storedFiles({ ...manifest, database: undefined });
    await receiveSegments(store, segments.map(stored), { stateDir, scratchDir });
    claimCache(project);
    clearFacts(stateDir);
    const wanted = Object.entries(facts).filter(([file]) => TRAVELLING.test(file));
    await forEachFew(wanted, ([file, content]) =>
      store.download(stored(content).key, join(factsFolder(stateDir), file), content),
    ).catch((error: unknown) => {
      rmSync(factsFolder(stateDir), { recursive: true });
      throw error;
    });
    await receiveGeneration(store, manifest, stored(manifest.database!), { stateDir, scratchDir });
  });
}

/** Puts the published generation after `head`. False if another writer was first. */
export async function sendRepository(
  store: Store,
  name: string,
  { stateDir }: Project,
  head: Pointer,
  recipe: string | undefined,
): Promise<boolean> {
  const { manifest, files } = await packGeneration(stateDir, readManifest(stateDir));
  const facts: [string, Outgoing][] = [];
  // The facts hold what the mini profile leaves out.
  for (const { name: file } of manifest.profile === "full" ? entriesOf(factsFolder(stateDir)) : [])
    if (TRAVELLING.test(file)) facts.push([file, await outgoing(join(factsFolder(stateDir), file), "facts")]);
  const content = { manifest, recipe, facts: Object.fromEntries(facts.map(([file, { stored }]) => [file, stored])) };
  return (
    (await advance(store, areaOf(name), head, content, [...files, ...facts.map(([, file]) => file)])) !== undefined
  );
}
