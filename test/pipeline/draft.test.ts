import { expect, test } from "vitest";
import { openInMemory } from "../../schema/database.ts";
import { files, refs } from "../../schema/tables/code.ts";
import { Draft } from "../../storage/draft.ts";
import { newFolder } from "../support/project.ts";

test("a failed write reaches whoever needs its table, until the table starts afresh", async () => {
  const stateDir = newFolder();
  const draft = new Draft(await openInMemory(stateDir), stateDir, newFolder(), undefined, "full");
  draft.begin(new Map([[refs, { removed: [], added: [{ sql: "SELECT * FROM nowhere", rows: 1 }] }]]));
  await draft.written([files]);
  await expect(draft.written([refs])).rejects.toThrow("nowhere");
  await expect(draft.seal()).rejects.toThrow("nowhere");

  draft.begin(new Map([[refs, { removed: "all", added: [] }]]));
  await expect(draft.seal()).resolves.toBeUndefined();
});
