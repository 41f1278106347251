import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { DEFAULT_CONFIG, type Config } from "../../project/config.ts";
import { findProject } from "../../project/root.ts";
import { scan } from "../../stages/scan/scan.ts";
import { couldMatter } from "../../stages/scan/selection.ts";
import { commit, git, newFolder, withoutRoot, writeTree, type Tree } from "../support/project.ts";

afterEach(() => vi.unstubAllEnvs());

type Selection = Partial<Config["project"]>;
const scanOf = (root: string, selection: Selection = {}) =>
  scan(findProject({ project: root }), { ...DEFAULT_CONFIG, project: { ...DEFAULT_CONFIG.project, ...selection } });
const readOf = async (root: string, selection?: Selection) =>
  (await scanOf(root, selection)).files.filter(({ kind }) => kind !== "excluded");
const pathsOf = async (root: string, selection?: Selection) => (await readOf(root, selection)).map(({ path }) => path);
const reasonsOf = async (root: string, selection?: Selection) =>
  Object.fromEntries((await readOf(root, selection)).map(({ path, skipped }) => [path, skipped]));
const empty = (...paths: string[]): Tree => Object.fromEntries(paths.map((path) => [path, ""]));

describe.each([
  ["outside git", () => {}],
  ["untracked", (root: string) => git(root, "init")],
  ["tracked", (root: string) => commit(root, "Start")],
])("%s", (_, track) => {
  const project = (tree: Tree, links: Record<string, string> = {}) => {
    const root = writeTree(tree);
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
    track(root);
    return root;
  };

  test("files are told apart by name and shebang", async () => {
    const root = project({
      ...empty("OLD.PY", "go.mod", "README.md", "spec.PDF", "logo.png", `src/it's "a" 文件\n.ts`, "tests/test_a.py"),
      ...empty(".editorconfig", ".github/CODEOWNERS", ".hidden.py", ".venv/a.py"),
      "bin/tool": "#!/usr/bin/env python3\r\n",
      "bin/shell": "#!/bin/sh\n",
    });
    const files = await readOf(root);
    expect(files.map(({ path, kind, language }) => [path, kind, language])).toEqual([
      [".editorconfig", "settings", null],
      [".github/CODEOWNERS", "settings", null],
      ["OLD.PY", "code", "python"],
      ["README.md", "document", "markdown"],
      ["bin/shell", "text", "shell"],
      ["bin/tool", "code", "python"],
      ["go.mod", "manifest", "mod"],
      ["spec.PDF", "document", "pdf"],
      [`src/it's "a" 文件\n.ts`, "code", "typescript"],
      ["tests/test_a.py", "code", "python"],
    ]);
    expect(files.filter(({ isTest }) => isTest).map(({ path }) => path)).toEqual(["tests/test_a.py"]);
  });

  test("patterns and languages choose the files, but manifests need no include", async () => {
    const root = project(
      empty(
        "build/a.c",
        "src/build/a.c",
        "src/a.py",
        "src/node_modules/b.js",
        "node_modules/a.js",
        "package.json",
        "a.md",
      ),
    );
    expect(await pathsOf(root)).toEqual(["a.md", "package.json", "src/a.py", "src/build/a.c"]);
    expect(await pathsOf(root, { include: ["src/"], exclude: ["*.c"] })).toEqual([
      "package.json",
      "src/a.py",
      "src/node_modules/b.js",
    ]);
    expect(await pathsOf(root, { languages: ["c"], exclude: [] })).toEqual([
      "a.md",
      "build/a.c",
      "package.json",
      "src/build/a.c",
    ]);
  });

  test("ignore files apply from their own folder", async () => {
    const root = project({
      ".gitignore": "out/\r\n*_tmp.py\r\n.brainignore\r\n!lib/.brainignore\r\n",
      "src/.gitignore": "!keep_tmp.py\n/local.py\n",
      ".brainignore": "\ufefffixtures/\n",
      "lib/.brainignore": "*.py\n!b.py\n",
      ...empty(
        "out/a.py",
        "a_tmp.py",
        "src/keep_tmp.py",
        "src/local.py",
        "local.py",
        "src/fixtures/a.py",
        "lib/a.py",
        "lib/b.py",
      ),
    });
    expect(await pathsOf(root)).toEqual(["lib/b.py", "local.py", "src/keep_tmp.py"]);
  });

  test("links and oversized files are listed with reasons", async () => {
    const outside = writeTree(empty("secret.py"));
    const root = project(
      { "src/a.py": "", "big.c": "x".repeat(101), "build/made.py": "" },
      {
        "away.d": outside,
        "away.py": join(outside, "secret.py"),
        "gone.py": "nothing.py",
        "made.py": "build/made.py",
        "self.py": "self.py",
        "src/up": "..",
        "twin.py": "src/a.py",
      },
    );
    expect(await reasonsOf(root, { max_file_bytes: 100 })).toEqual({
      "away.d": "symbolic link that leaves the project",
      "away.py": "symbolic link that leaves the project",
      "big.c": "too large: 101 bytes, over project.max_file_bytes (100)",
      "gone.py": "symbolic link to nothing",
      "made.py": "symbolic link to a file that is hidden, ignored or excluded",
      "self.py": "symbolic link loop",
      "src/a.py": null,
      "src/up": "symbolic link loop",
      "twin.py": "symbolic link to src/a.py, which is indexed under that name",
    });
  });

  test.each([".brainignore", "pkg/.brainignore"])("an unreadable %s stops the scan", async (rules) => {
    const root = project({ ...empty("a.py", "pkg/private.py"), [rules]: "private.py\n" });
    chmodSync(join(root, rules), 0);
    await expect(withoutRoot(root, () => pathsOf(root))).rejects.toThrow(`${rules} cannot be read`);
  });

  test("a locked folder is listed", async () => {
    const root = project(empty("a.py", "locked/b.py"));
    chmodSync(join(root, "locked"), 0);
    const reasons = await withoutRoot(root, () => reasonsOf(root));
    chmodSync(join(root, "locked"), 0o755);
    expect(reasons).toMatchObject({ "a.py": null, locked: "unreadable: permission denied" });
  });
});

test("git decides what is ignored, and the disk what exists", async () => {
  const root = newFolder();
  commit(root, "Start", empty("forced.py", "deleted.py", "pkg/a.py", "moved/a.py"));
  writeTree({ ".gitignore": "forced.py\nscratch/\n", ".git/info/exclude": "mine.py\n", "deleted.py": null }, root);
  writeTree(empty("mine.py", "pkg/new.py", "scratch/b.py"), root);
  rmSync(join(root, "moved"), { recursive: true });
  symlinkSync(writeTree(empty("a.py")), join(root, "moved"));
  expect(await pathsOf(root)).toEqual(["forced.py", "moved", "pkg/a.py", "pkg/new.py"]);
  expect(await pathsOf(join(root, "pkg"))).toEqual(["a.py", "new.py"]);
  expect(await pathsOf(join(root, "scratch"))).toEqual(["b.py"]);

  vi.stubEnv("PATH", "");
  expect(await pathsOf(root)).toEqual(["mine.py", "moved", "pkg/a.py", "pkg/new.py"]);
});

test("submodules and nested repositories are entered, and worktrees are not", async () => {
  const root = writeTree(empty("a.py"));
  commit(join(root, "lib.js"), "Start", empty("b.js"));
  commit(join(root, "absent"), "Start", empty("x.js"));
  commit(root, "Start");
  writeTree({ "absent/x.js": null }, root);
  rmSync(join(root, "absent/.git"), { recursive: true });
  commit(join(root, "nested"), "Start", { ...empty("c.py", "ignored.py"), ".gitignore": "ignored.py" });
  git(root, "worktree", "add", "trees/fix");
  expect(await pathsOf(root)).toEqual(["a.py", "lib.js/b.js", "nested/c.py"]);
});

test("a pipe is never opened", async () => {
  const root = newFolder();
  execFileSync("mkfifo", ["pipe.py", "pipe"], { cwd: root });
  expect(await reasonsOf(root)).toEqual({ pipe: "not a regular file", "pipe.py": "not a regular file" });
});

test("the walk selects what git would", async () => {
  const name = fc.constantFrom("a", "b", "c d");
  const folder = fc.array(name, { maxLength: 2 }).map((names) => names.map((part) => `${part}/`).join(""));
  const file = fc.tuple(folder, name).map(([where, stem]) => `${where}${stem}.py`);
  const rule = fc.constantFrom("a", "b/", "/a.py", "*.py", "!a.py", "!b", "!a/", "a/b", "**/b.py", "a/*", "c d*");
  const rules = fc.dictionary(
    folder.map((where) => `${where}.gitignore`),
    fc.array(rule, { maxLength: 3 }).map((lines) => lines.join("\n")),
    { maxKeys: 3 },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(file, { minLength: 8 }), rules, async (files, ignoreFiles) => {
      const root = writeTree({ ...empty(...files), ...ignoreFiles, ".editorconfig": "" });
      const walked = await pathsOf(root);
      git(root, "init");
      expect(await pathsOf(root)).toEqual(walked);
    }),
    { seed: 3, numRuns: 40 },
  );
});

test("if git cannot list the tracked files, they are found by a walk", async () => {
  const root = writeTree(empty("tracked.py"));
  commit(root, "Start");
  writeTree(empty("new.py"), root);
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const programs = writeTree({ git: `#!/bin/sh\ncase "$*" in *--stage*) exit 128;; esac\nexec "${real}" "$@"\n` });
  chmodSync(join(programs, "git"), 0o755);
  vi.stubEnv("PATH", `${programs}:${process.env.PATH}`);
  expect(await pathsOf(root)).toEqual(["new.py", "tracked.py"]);
});

test("an empty scan says why", async () => {
  const root = writeTree({ ...empty("a.png", "b.png", "a.py", "lib/a.go", "package.json"), "lib/a.c": "int a;" });
  const { emptyReason } = await scanOf(root, { include: ["lib/"], languages: ["c"], max_file_bytes: 1 });
  expect(emptyReason).toContain(
    "2 files are not code, a document or tracked text, 1 file is outside project.include, " +
      "1 file is outside project.languages, 1 file is skipped (too large)",
  );
  expect((await scanOf(newFolder())).emptyReason).toContain("it has no code or documents");
  expect((await scanOf(root)).emptyReason).toBeUndefined();
});

test("project.languages takes a language's other names, and refuses what is none", async () => {
  const root = writeTree(empty("a.py", "a.go", "a.cc", "a.ts", "a.js"));
  const { files } = await scanOf(root, { languages: ["golang", "c++", "tsx"] });
  expect(files.filter(({ kind }) => kind === "code").map(({ path }) => path)).toEqual(["a.cc", "a.go", "a.ts"]);
  await expect(scanOf(root, { languages: ["go", "cobol"] })).rejects.toMatchObject({
    code: "CONFIG_INVALID",
    message: expect.stringContaining('has "cobol": use one of python, '),
  });
});

test("project.extensions comes before the built-in extensions, spares manifests, and refuses what is no language", async () => {
  const root = writeTree(empty("a.INC", "b.h", "c.tpl.md", "d.md", "e.blade.php", "f.json", "package.json"));
  const extensions = { ".inc": "php", ".h": "c++", ".tpl.md": "python", ".json": "javascript" };
  const { files } = await scanOf(root, { extensions });
  expect(files.map(({ path, kind, language }) => `${path} ${kind} ${language}`)).toEqual([
    "a.INC code php",
    "b.h code cpp",
    "c.tpl.md code python",
    "d.md document markdown",
    "e.blade.php text template",
    "f.json code javascript",
    "package.json manifest json",
  ]);
  await expect(scanOf(root, { extensions: { ".cob": "cobol" } })).rejects.toMatchObject({
    code: "CONFIG_INVALID",
    message: expect.stringContaining('project.extensions in config.yaml has "cobol": use one of python, '),
  });
});

test("the watcher may ignore only what no scan reads", () => {
  const relevant = ["src", "src/a.py", "src/.gitignore", ".brainignore", ".github/CODEOWNERS", ".editorconfig"];
  relevant.push("web/.config/base.json");
  const irrelevant = [
    ".venv/a/b.json",
    ".brain/a.json",
    ".git/index",
    ".brain/CURRENT",
    "node_modules/a/b.js",
    "src/.a.py.swp",
  ];
  expect([...relevant, ...irrelevant].filter(couldMatter(DEFAULT_CONFIG))).toEqual(relevant);
});
