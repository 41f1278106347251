import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { observe } from "../../pipeline/watch/observe.ts";
import { watchTree } from "../../pipeline/watch/tree.ts";
import { DEFAULT_CONFIG } from "../../project/config.ts";
import { commit, git, newFolder, writeTree } from "../support/project.ts";

const projectAt = (root: string) => ({ root, stateDir: join(root, "state") });
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

async function watched(root: string, platform?: NodeJS.Platform) {
  const listener = { shouldEnter: () => true, onPath: vi.fn(), onGap: vi.fn(), onFailure: vi.fn() };
  const stop = await watchTree(projectAt(root), listener, platform);
  onTestFinished(async () => void (await stop()));
  /** An edit is made again until it is seen, since the folder's watch may not be there yet. */
  const seesEditOf = (path: string) => {
    listener.onPath.mockClear();
    return eventually(() => {
      appendFileSync(join(root, path), "\n");
      expect(
        listener.onPath.mock.calls.some(([seen]) => seen === path),
        path,
      ).toBe(true);
    });
  };
  return { ...listener, seesEditOf, stop };
}

test("edits are seen in folders that are moved in, renamed, replaced or checked out", async () => {
  const root = newFolder();
  commit(root, "Deep", { "pkg/sub/deep/a.py": "" });
  git(root, "checkout", "--quiet", "-b", "flat");
  git(root, "rm", "--quiet", "-r", "pkg");
  commit(root, "Flat");
  const { seesEditOf, onFailure } = await watched(root);

  git(root, "checkout", "--quiet", "main");
  await seesEditOf("pkg/sub/deep/a.py");
  renameSync(writeTree({ "sub/deep/b.py": "" }), join(root, "new"));
  await seesEditOf("new/sub/deep/b.py");
  renameSync(join(root, "new"), join(root, "pkg/sub/renamed"));
  await seesEditOf("pkg/sub/renamed/sub/deep/b.py");
  rmSync(join(root, "pkg"), { recursive: true });
  writeTree({ "pkg/sub/deep/a.py": "" }, root);
  await seesEditOf("pkg/sub/deep/a.py");
  expect(onFailure).not.toHaveBeenCalled();
});

test("after any making, moving and deleting of folders, each one that is left is watched", async () => {
  const folder = fc.array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
  const step = fc.tuple(fc.constantFrom("make", "make", "move", "delete", "wait"), folder, folder);
  const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 20 }), async (steps) => {
    const root = newFolder();
    const { seesEditOf, onFailure, stop } = await watched(root);
    for (const [action, one, other] of steps) {
      if (action === "make") mkdirSync(join(root, one), { recursive: true });
      if (action === "delete") rmSync(join(root, one), { recursive: true, force: true });
      if (action === "wait") await sleep(1);
      if (action === "move") await rename(join(root, one), join(root, other)).catch(() => undefined);
    }
    for (const left of readdirSync(root, { recursive: true })) await seesEditOf(`${left}/x.py`.replaceAll("\\", "/"));
    expect(onFailure).not.toHaveBeenCalled();
    await stop();
  });
  await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
});

test("a folder is watched though its arrival was lost in a flood of events", async () => {
  const root = newFolder();
  const { seesEditOf } = await watched(root);
  // Alternating, since the system merges equal events that follow each other.
  for (let edit = 0; edit < 20_000; edit++) writeFileSync(join(root, `${edit % 2}.py`), "");
  writeTree({ "late/a.py": "" }, root);
  await seesEditOf("late/a.py");
});

test("on macOS, dropped events ask for one scan, and other errors for polling", async () => {
  const subscribe = vi.fn(async () => ({ unsubscribe: async () => undefined }));
  vi.doMock("@parcel/watcher", () => ({ default: { subscribe } }));
  onTestFinished(() => void vi.doUnmock("@parcel/watcher"));
  const { onGap, onFailure } = await watched(newFolder(), "darwin");
  const report = subscribe.mock.calls[0][1];
  report(new Error("Events were dropped by the FSEvents client. File system must be re-scanned."), []);
  report(new Error("Too many events. File system must be re-scanned."), []);
  expect([onGap.mock.calls.length, onFailure.mock.calls.length]).toEqual([2, 0]);
  report(new Error("Error starting FSEvents stream"), []);
  expect(onFailure).toHaveBeenCalledOnce();
});

async function observed(root: string) {
  const onChange = vi.fn();
  onTestFinished(await observe(projectAt(root), DEFAULT_CONFIG, { onChange, onPoll: vi.fn(), onNote: vi.fn() }));
  // Single files are compared with how they were at a first look, which is taken in the background.
  await sleep(200);
  return onChange;
}

test.each([
  ["a replaced commit", (root) => git(root, "replace", "--graft", "HEAD")],
  ["a file that is now tracked", (root) => git(root, "add", "untracked.yaml")],
  ["the mailmap", (root) => writeTree({ ".mailmap": "A <a@example.com>\n" }, root)],
  ["the file that mailmap.file names", (root) => writeTree({ ".git/people": "A <a@example.com>\n" }, root)],
  ["attributes", (root) => writeTree({ "src/.gitattributes": "*.py -diff\n" }, root)],
  ["a hidden folder of settings", (root) => renameSync(writeTree({ CODEOWNERS: "* @a\n" }), join(root, ".github"))],
  ["a hidden folder with a manifest", (root) => renameSync(writeTree({ "base.json": "{}" }), join(root, ".tool"))],
  ["a manifest in a hidden folder", (root) => writeTree({ "src/.config/base.json": "{}" }, root)],
])("%s wakes the watcher", async (_, change) => {
  const root = newFolder();
  commit(root, "One");
  commit(root, "Two", { "src/a.py": "", "src/.config/base.json": "" });
  git(root, "config", "mailmap.file", ".git/people");
  writeTree({ "untracked.yaml": "" }, root);
  const onChange = await observed(root);
  change(root);
  await eventually(() => expect(onChange).toHaveBeenCalled());
});

test("the state folder, excluded folders and the targets of links do not", async () => {
  const [root, outside] = [writeTree({ "state/x": "", "node_modules/m/a.js": "" }), newFolder()];
  symlinkSync(outside, join(root, "link"), "junction");
  const onChange = await observed(root);
  writeTree(
    { "state/x": "1", "state/new/y": "", "node_modules/m/a.js": "1", ".venv/lib/a.py": "", "link/a.py": "" },
    root,
  );
  chmodSync(join(root, "state"), 0o700);
  await sleep(500);
  expect(onChange).not.toHaveBeenCalled();
});
