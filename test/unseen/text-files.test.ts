import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { Lines } from "../../languages/facts/lines.ts";
import { wordRows } from "../../stages/parse/words.ts";
import { isTemplate } from "../../languages/text-files.ts";
import { openProject, type Ask } from "../support/ask.ts";
import { allRows, ask as select, coldRows, refresh, run } from "../support/pipeline.ts";
import { brain, commit, git, newFolder, runBrain, writeTree } from "../support/project.ts";

const projectAt = (root: string) => ({ root, stateDir: join(root, ".brain") });

describe("a project of many kinds of file", () => {
  const root = newFolder();
  let ask: Ask;
  beforeAll(async () => {
    commit(root, "Start", {
      "app.py": "def f(): pass\n",
      "Tax.fs": "// one\n// two\nclass Tax { int MarginalRate() => 1; }\n",
      "templates/row.html": "{% block title %}Rows{% endblock %}\n<p>\n\n<b>zebra crossing</b>\n",
      "docs/page.html": "<h1>Tags</h1><pre>{% block title %}</pre>",
      "deploy/app.yaml": "replicas: 2\n",
      "bin/start": "#!/bin/sh\nexec app\n",
      "tox.ini": "[flake8]\nmax-line-length = 99\n",
      ".github/workflows/ci.yml": "on: push\n",
      ".idea/workspace.xml": "<a>HIDDEN</a>",
      "yarn.lock": "LOCKED",
      "rows.csv": "DUMPED",
      "dump.sql": "-- DUMPED\n".repeat(30_000),
      "prod.env": "KEY=SECRET",
      "blob.xyz": new Uint8Array(64),
      "build/tool.py": "EXCLUDED = 1\n",
      "private/keys.scala": "val IGNORED = 1\n",
      ".brainignore": "private/\n",
    });
    writeTree({ "New.scala": "fun g() = 1\n", "notes.yaml": "UNTRACKED: 1\n" }, root);
    await run(projectAt(root));
    ({ ask } = await openProject(root));
  });

  test("lists what no parser reads as text", async () => {
    expect(await select(projectAt(root), "SELECT path, kind, language FROM files ORDER BY path")).toEqual([
      [".github/workflows/ci.yml", "text", "yaml"],
      ["New.scala", "text", "scala"],
      ["Tax.fs", "text", "fsharp"],
      ["app.py", "code", "python"],
      ["bin/start", "text", "shell"],
      ["deploy/app.yaml", "text", "yaml"],
      ["docs/page.html", "document", "html"],
      ["templates/row.html", "text", "html"],
      ["tox.ini", "manifest", "ini"],
    ]);
    expect(await select(projectAt(root), "SELECT DISTINCT path FROM stated_conventions")).toEqual([["tox.ini"]]);
  });

  test("keeps no word of what stays out", async () => {
    expect((await allRows(projectAt(root))).join("\n")).not.toMatch(
      /hidden|locked|dumped|secret|ignored|untracked|private\/|EXCLUDED =|\bexcluded\b/i,
    );
  });

  test("finds and shows text at its true line", async () => {
    expect((await ask("search", { query: "zebra crossing" })).results[0]).toMatchObject({
      path: "templates/row.html",
      line: 4,
    });
    expect((await ask("search", { query: "marginal rate" })).results[0]).toMatchObject({ path: "Tax.fs", line: 3 });
    expect((await ask("code", { target: "templates/row.html:4-4" })).content).toBe("<b>zebra crossing</b>\n");
    expect((await ask("code", { target: "Tax.fs:3" })).content).toContain("MarginalRate");
  });

  test("says where a name is that no parser defined", async () => {
    await expect(ask("locate", { name: "MarginalRate" })).rejects.toThrow(/Tax\.fs:3/);
  });

  test("info counts the text, and names the excluded code", () => {
    const info = brain(root, "info");
    expect(info.files_changed).toEqual({ added: [], changed: [], removed: [] });
    expect(info.text_files).toContainEqual({ format: "fsharp", files: 1, lines: 3 });
    expect(info.excluded_files).toEqual([
      { reason: "matches build/ in project.exclude", files: 1, paths: ["build/tool.py"] },
    ]);
    expect(runBrain(root, ["info"]).stdout).toMatch(/Excluded code\n.*\n.*build\/tool\.py/);
  });

  test("the mini profile keeps none of it", async () => {
    const mini = { root, stateDir: newFolder() };
    brain(root, "build", "--skip", "embed,history", "--profile", "mini", "--state-dir", mini.stateDir);
    expect((await allRows(mini)).join("\n")).not.toMatch(/marginal|zebra|replicas|tool\.py/i);
  });
});

test("a refresh equals a cold build as files change their kind", async () => {
  const project = projectAt(newFolder());
  commit(project.root, "Start", {
    "a.py": "A = 'one'\n",
    "page.html": "<h1>Prose</h1>",
    "x.dat2": "text",
    "build/b.py": "b()",
  });
  await run(project);
  const steps = [
    { "page.html": "<h1>{{ title }}</h1>", "x.dat2": new Uint8Array(64), "build/b.py": "c()", "a.py": "A = 'two'\n" },
    { "page.html": "<h1>Prose</h1>", "x.dat2": "again", "build/b.py": null, "package.json": '{"main":"a"}' },
  ];
  for (const step of steps) {
    commit(project.root, "Next", step);
    expect((await refresh(project)).mode).toBe("changed");
    expect(await allRows(project)).toEqual(await coldRows(project));
  }
});

test("a link obeys the rules of its target", async () => {
  const root = writeTree({
    "a.py": "def f(): pass\n",
    ".gitignore": "local.py\n",
    ".brainignore": "private/\n",
    "local.py": "SECRET = 1",
    ".env": "SECRET=1",
    ".hidden/h.py": "SECRET = 1",
    "private/k.py": "SECRET = 1",
    "build/b.py": "SECRET = 1",
    "server.key": "SECRET",
    "plain.in": "OPEN = 1\n",
  });
  git(root, "init");
  git(root, "config", "a.b", "SECRET");
  const targets = [".git/config", "local.py", ".env", ".hidden/h.py", "private/k.py", "build/b.py", "server.key"];
  targets.forEach((target, at) => {
    for (const name of [`l${at}.py`, `l${at}.md`, `l${at}.yaml`]) symlinkSync(target, join(root, name));
  });
  symlinkSync(".env", join(root, "package.json"));
  symlinkSync("l2.py", join(root, "twice.py"));
  symlinkSync("plain.in", join(root, "open.py"));
  commit(root, "Start");
  const project = projectAt(root);
  await run(project);
  expect((await allRows(project)).join("\n")).not.toMatch(/secret/i);
  expect(await select(project, "SELECT path FROM symbols WHERE name = 'OPEN'")).toEqual([["open.py"]]);

  const { ask } = await openProject(root);
  writeTree({ "a.py": null }, root);
  symlinkSync(".env", join(root, "a.py"));
  for (const target of ["a.py", "l2.py"])
    expect(await ask("code", { target, source: "file" })).not.toHaveProperty("content");
});

test("no table holds the password in a file of settings", async () => {
  const project = projectAt(newFolder());
  commit(project.root, "Start", { "db.yaml": "user: admin\npassword: hunter2\n" });
  await run(project, { skip: ["embed"] });
  expect((await allRows(project)).join("\n")).not.toMatch(/hunter/i);
  expect(await select(project, "SELECT text FROM hunks")).toEqual([["+user: admin\n+password: XXXXXXX"]]);
});

test("no table holds the password in a manifest", async () => {
  const project = projectAt(newFolder());
  commit(project.root, "Start", {
    "pom.xml": "<project><properties><db.password>hunter2</db.password></properties></project>",
    "a.py": "OPEN = 1\n",
  });
  await run(project, { skip: ["embed"] });
  expect((await allRows(project)).join("\n")).not.toMatch(/hunter/i);
  expect(await select(project, "SELECT text FROM contents WHERE path = 'pom.xml'")).toEqual([
    [expect.stringContaining("<db.password>XXXXXXX<")],
  ]);
});

test("settings that git still tracks stay out once a rule ignores them", async () => {
  const project = projectAt(newFolder());
  commit(project.root, "Start", { "a.py": "OPEN = 1\n", "db.yaml": "password: SECRET\n" });
  commit(project.root, "Ignore", { ".gitignore": "db.yaml\na.py\n" });
  await run(project, { skip: ["embed"] });
  const rows = (await allRows(project)).join("\n");
  expect(rows).not.toMatch(/secret/i);
  expect(rows).toContain("OPEN = 1");
});

test.each([
  ["web/page.html", "html", "<p>{{ user.name }}</p>", true],
  ["web/page.html", "html", '<td th:text="${owner.name}">', true],
  ["index.html", "html", '<script type="module" src="/main.ts"></script>', true],
  ["templates/plain.html", "html", "<p>Hello</p>", true],
  ["index.html", "html", "<title>App</title><script>bootUp()</script>", true],
  ["guide.html", "html", `<script src="a.js"></script><p>${"Some prose. ".repeat(30)}</p>`, false],
  ["templates/mail.txt", "text", "Dear {{ name }}", true],
  ["guide.html", "html", "<p>Write <code>{{ name }}</code></p>", false],
  ["notes.txt", "text", "Write {{ name }}", false],
])("%s in %s with %s is a template: %s", (path, format, text, expected) => {
  expect(isTemplate(path, format, text)).toBe(expected);
});

test("the words of a text are its whole words, on their lines", () => {
  const piece = fc.constantFrom("a", "run", "_x1", "größe", "名前", "9", " ", "\n", ".", "(", "$", "—", '"', "{{");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 16 }), (pieces) => {
      const text = pieces.join("");
      const rows = wordRows("a", new Lines(text), [{ start: 0, end: text.length, origin: "source" }]);
      const expected = text
        .split("\n")
        .flatMap((line, at) => (line.match(/[\p{L}\p{N}_]+/gu) ?? []).map((word) => `${word}:${at + 1}`))
        .filter((found) => !/^\d/.test(found));
      expect(new Set(rows.flatMap(({ word, lines }) => lines.map((line) => `${word}:${line}`)))).toEqual(
        new Set(expected),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
