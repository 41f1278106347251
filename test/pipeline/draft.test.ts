import { expect, test } from "vitest";
import { openInMemory } from "../../schema/database.ts";
import { files, refs } from "../../schema/tables/code.ts";
import { Draft } from "../../storage/draft.ts";
import { newFolder } from "../support/project.ts";

test("a failed write reaches whoever needs its table, until the table starts afresh", async () => {
  const stateDir = newFolder();
  const draft = new Draft(await openInMemory(stateDir), stateDir, newFolder(), undefined, "full");
  draft.begin({ selects: [{ table: refs, sql: "SELECT * FROM nowhere", rows: 1 }] });
  (await draft.connect([files])).closeSync();
  await expect(draft.connect([refs])).rejects.toThrow("nowhere");
  await expect(draft.seal()).rejects.toThrow("nowhere");

  await draft.apply({ removed: new Map([[refs, "all"]]) });
  await expect(draft.seal()).resolves.toBeUndefined();
});
