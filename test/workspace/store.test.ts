import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readManifest, storedFiles, storedPath } from "../../schema/generation.ts";
import { advance, collectStore, fileKey, readHead } from "../../storage/remote/pointers.ts";
import { outgoing } from "../../storage/remote/send.ts";
import { Store } from "../../storage/remote/store.ts";
import { placeIn } from "../../workspace/places.ts";
import { catchUp } from "../../workspace/store/reader.ts";
import { defining, filesBelow, holds, newMachine, repositoryOf } from "../support/machines.ts";
import { commit, git, newFolder, writeTree } from "../support/project.ts";

test("however writers and collectors interleave, the head only advances and has all its files", async () => {
  const folder = writeTree({ a: "a", b: "b", c: "c" });
  const files = await Promise.all(["a", "b", "c"].map((name) => outgoing(join(folder, name), "parquet")));
  const writers = fc.array(fc.array(fc.subarray(files), { minLength: 2, maxLength: 4 }), {
    minLength: 2,
    maxLength: 3,
  });
  const property = fc.asyncProperty(fc.scheduler(), writers, async (scheduler, plans) => {
    const objects = new Map<string, string>();
    const request = (work) => scheduler.scheduleFunction(async (...args) => work(...args));
    const store = {
      list: request((prefix) => [...objects.keys()].filter((key) => key.startsWith(prefix)).map((key) => ({ key }))),
      read: request((key) => objects.get(key)),
      upload: request((key) => objects.set(key, "")),
      create: request((key, text) => !objects.has(key) && Boolean(objects.set(key, text))),
      remove: request((key) => objects.delete(key)),
    } as unknown as Store;
    const won: number[] = [];
    async function write(generations) {
      for (const sent of generations) {
        const next = await advance(store, "area", await readHead(store, "area"), {}, sent);
        if (!next) continue;
        won.push(next.number);
        await collectStore(store, new Map([["area", next]]));
      }
    }
    await scheduler.waitFor(Promise.all(plans.map(write)));
    const head = await scheduler.waitFor(readHead(store, "area"));
    expect(new Set(won).size).toBe(won.length);
    expect(head.number).toBe(Math.max(...won));
    for (const [file, number] of Object.entries(head.uploads))
      expect(objects.has(fileKey("area", number, file))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("of eight writers to a folder, one wins", async () => {
  const store = new Store(newFolder(), "writer");
  const head = await readHead(store, "area");
  const tried = await Promise.all([..."abcdefgh"].map((recipe) => advance(store, "area", head, { recipe }, [])));
  expect(tried.filter(Boolean)).toEqual([await readHead(store, "area")]);
});

test("machines share a workspace through a folder", async () => {
  const store = join(newFolder(), "store");
  const mini = { ".brain/config.yaml": "graph: { profile: mini }", "other.py": "def _private_name(): pass\n" };
  const [shop, billing] = [repositoryOf("shop"), repositoryOf("billing", "billing", mini)];
  const repositories = [
    { name: "shop", url: shop },
    { name: "billing", url: billing },
  ];
  const [first, second, laptop] = [{ repositories, store }, { repositories, store }, { store }].map((each) =>
    newMachine(each),
  );
  const read = () => laptop.brain("--workspace", laptop.file, "locate", "helper");
  const follower = { workspace: laptop.project, members: [], store: new Store(store, "reader") };
  const follow = () => catchUp(follower, { checksCache: true });
  const stored = (area: string) => filesBelow(join(store, "files", area)).map((file) => basename(file));

  await expect(follow()).rejects.toThrow("holds no workspace");
  expect((await laptop.run()).answer.error.message).toContain("can only read its store");
  expect((await first.run()).status).toBe(0);
  expect(holds(store, "_private_name")).toBe(false);
  expect(holds(join(store, "pointers"), first.folder)).toBe(false);
  expect((await laptop.brain("workspace", "status")).answer.results).toMatchObject([
    { name: "shop", result: "complete", commit: git(shop, "rev-parse", "HEAD").trim() },
    { name: "billing" },
  ]);
  expect(laptop.repositories().shop.root).toBe(null);

  // A machine that has seen nothing refreshes the one that changed, and does not clone the other.
  commit(shop, "Rename", defining("sell"));
  expect((await second.run()).answer).toMatchObject({
    generation: 2,
    repositories: [{ changed: true }, { changed: false }],
  });
  expect(filesBelow(placeIn(second.project, "checkouts", "billing"))).toEqual([]);
  const { graph } = second.repositories().shop;
  expect(graph.tables.symbols).toMatchObject({
    base: first.repositories().shop.graph.tables.symbols.base,
    replaced: ["main.py"],
  });
  const sent = stored("repositories/shop").map((name) => name.split("-")[1]);
  expect(new Set(sent).size).toBe(sent.length);

  // A file that is damaged in the store does not get in.
  const fresh = join(store, "files/repositories/shop", `2-${graph.tables.symbols.delta.file}`);
  const whole = readFileSync(fresh);
  writeFileSync(fresh, Buffer.alloc(whole.length));
  expect(await read()).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("fails its checksum"),
    answer: { generation: 1 },
  });
  writeFileSync(fresh, whole);
  expect(await follow()).toBe(undefined);
  expect(await laptop.functions()).toEqual(["billing:billing", "shop:sell"]);

  // One that is damaged in the cache is fetched again.
  const cached = storedPath(laptop.project.stateDir, storedFiles(readManifest(laptop.project.stateDir))[0]);
  const intact = readFileSync(cached);
  writeFileSync(cached, Buffer.alloc(statSync(cached).size));
  expect(await follow()).toBe(undefined);
  expect(readFileSync(cached)).toEqual(intact);

  renameSync(store, `${store}.away`);
  expect(await follow()).toContain("holds no workspace");
  renameSync(`${store}.away`, store);

  first.write({ repositories: repositories.slice(0, 1), store });
  expect((await first.run()).answer.repositories).toMatchObject([{ changed: false }]);
  expect(stored("repositories/billing")).toEqual([]);
  expect(stored("repositories/shop").filter((name) => name.endsWith(".duckdb"))).toHaveLength(1);
  expect(filesBelow(join(store, "pointers/workspace")).map((file) => basename(file))).toEqual(["3.json"]);

  // What a pointer says is data.
  const pointer = readFileSync(join(store, "pointers/workspace/3.json"), "utf8");
  const forge = (number: number, text: string) => writeFileSync(join(store, `pointers/workspace/${number}.json`), text);
  forge(4, pointer.replace('"root":null', '"root":"/"'));
  await follow();
  expect(laptop.repositories()).toEqual({ shop: expect.objectContaining({ root: null }) });
  forge(5, pointer.replace('"name":"shop"', '"name":"../shop"'));
  expect(await follow()).toContain("pointer 5 is damaged");
  forge(6, pointer.replaceAll(graph.tables.symbols.delta.file, "../../escape.parquet"));
  expect(await follow()).toContain("pointer 6 is damaged");
  expect((await first.run()).answer.published).toBe(true);
  expect(await read()).toMatchObject({ status: 0, stderr: "" });
});
