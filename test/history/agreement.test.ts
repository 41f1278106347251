// A symbol's history against `git log -L --first-parent`.
import fc from "fast-check";
import { expect, test } from "vitest";
import { sql } from "../../query/core/sql.ts";
import { commit, git, newFolder } from "../support/project.ts";
import { indexed } from "./support.ts";

/** The commits that both name, as a share of those that either names. */
async function agreement(root: string): Promise<number> {
  const { graph, ask } = await indexed(root);
  const functions = await graph.rows<{ id: string; range: string }>(sql`
    SELECT id, format('{},{}:{}', start_line, end_line, path) AS range FROM symbols WHERE kind = 'function' ORDER BY id LIMIT 30`);
  let [both, either] = [0, 0];
  for (const { id, range } of functions) {
    const theirs = git(root, "log", "--first-parent", "--no-patch", "--format=%H", "-L", range).match(/^\w{40}$/gm)!;
    const ours = (await ask("history", { target: id, limit: 1000 })).commits.map(({ hash }: { hash: string }) => hash);
    both += theirs.filter((hash) => ours.includes(hash)).length;
    either += new Set([...theirs, ...ours]).size;
  }
  return both / either;
}

test("on random edits the two agree fully", async () => {
  const root = newFolder();
  let lines = Array.from({ length: 40 }, (_, n) => (n % 4 === 0 ? `def f${n}():` : `    x = ${n}`));
  const edits = fc.sample(fc.tuple(fc.nat(999), fc.nat(3), fc.nat(3), fc.boolean()), {
    seed: 6,
    numRuns: 40,
    unbiased: true,
  });
  edits.forEach(([where, removed, added, isFunction], n) => {
    const fresh = Array.from({ length: added }, (_, k) => `    x = "${n}.${k}"`);
    lines = lines.toSpliced(
      2 + (where % lines.length),
      removed,
      ...fresh,
      ...(isFunction ? ["    pass", `def g${n}():`, "    pass"] : []),
    );
    const path = n < 20 ? "a.py" : "b.py";
    commit(root, `Edit ${n}`, { "a.py": null, [path]: `${lines.join("\n")}\n` });
  });
  expect(await agreement(root)).toBe(1);
});

test("through merges, renames with edits, and functions that are copied or moved, they agree too", async () => {
  const root = newFolder();
  const body = (name, n) =>
    `def ${name}(items):\n    total = ${n}\n    for item in items:\n        total += item\n    return total\n`;
  const file = (versions) =>
    Object.entries(versions)
      .map(([name, n]) => body(name, n))
      .join("\n\n");
  commit(root, "Start", { "a.py": file({ first: 1, second: 1, third: 1 }) });
  git(root, "checkout", "--quiet", "-b", "side");
  commit(root, "Edit on the side", { "a.py": file({ first: 2, second: 1, third: 1 }) });
  git(root, "checkout", "--quiet", "main");
  commit(root, "Edit on main", { "a.py": file({ first: 1, second: 1, third: 2 }) });
  git(root, "merge", "--quiet", "--no-ff", "--message", "Merge the side", "side");
  commit(root, "Copy", { "a.py": file({ first: 2, copy: 1, second: 1, third: 2 }) });
  commit(root, "Rename and edit", { "a.py": null, "lib/b.py": file({ first: 2, copy: 1, second: 3, third: 2 }) });
  commit(root, "Move", { "lib/b.py": file({ third: 2, first: 2, copy: 1, second: 3 }) });
  commit(root, "Delete", { "lib/b.py": file({ third: 2, first: 2, second: 3 }) });
  expect(await agreement(root)).toBe(1);
});
