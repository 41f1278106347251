import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { manifestProblem } from "../../stages/parse/manifest-problem.ts";
import { brain, git, sql, writeTree } from "../support/project.ts";

const conflict = (ours, theirs) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> topic\n`;

test("a manifest that cannot be parsed is listed with its line, and one as editors save it is not", () => {
  const root = writeTree({
    "Cargo.toml": "[package]\nname = shop\n",
    "src/lib.rs": "pub fn pay() {}\n",
    "web/package.json": `{"name": "shop",\n${conflict('"version": "1",', '"version": "2",')}"main": "i.js"}`,
    "web/tsconfig.json": '\ufeff{\r\n  // strict\r\n  "compilerOptions": { "baseUrl": ".", },\r\n}\r\n',
    "go.mod": "\ufeffmodule example.com/shop\r\n\r\nrequire (\r\n\texample.com/tax v1.0.0\r\n)\r\n",
    "setup.cfg": "\ufeff[options]\r\npackage_dir =\r\n  = src\r\n",
    "pyproject.toml": '\ufeff[project]\r\nname = "shop"\r\n',
  });
  expect(brain(root, "pipeline", "run", "--skip", "embed,history")).toMatchObject({ graph_status: "complete" });
  const consequence = "until it is corrected, imports and routes that depend on it may not be resolved";
  expect(
    sql(root, "SELECT path, detail FROM files WHERE kind = 'manifest' AND status = 'skipped' ORDER BY path"),
  ).toEqual([
    { path: "Cargo.toml", detail: `not valid TOML on line 2; ${consequence}` },
    { path: "web/package.json", detail: `a merge conflict on line 2; ${consequence}` },
  ]);
});

test.each(["with", "without"])("a file that a tsconfig extends is a manifest, unless it is ignored, %s git", (how) => {
  const aliasing = (name) => JSON.stringify({ compilerOptions: { paths: { [name]: ["${configDir}/till.ts"] } } });
  const root = writeTree({
    "tsconfig.json": '{"extends": ["./shared/strict", "./.made/tsconfig.json", "./.private/more.json", "./link.json"]}',
    "shared/strict.json": '{"extends": "../.tool/base.json"}',
    ".tool/base.json": aliasing("till"),
    ".tool/other.json": aliasing("other"),
    ".made/tsconfig.json": aliasing("ignored"),
    ".private/more.json": aliasing("hidden"),
    "words/strict.json": '["stern"]',
    ".gitignore": ".made\n",
    ".brainignore": ".private/\n",
    "till.ts": "",
    "main.ts": 'import "till";\n',
  });
  symlinkSync(".made/tsconfig.json", join(root, "link.json"));
  if (how === "with") git(root, "init", "--quiet");
  brain(root, "pipeline", "run", "--skip", "embed,history");
  const manifests = sql(root, "SELECT path FROM files WHERE kind = 'manifest' ORDER BY path").map(({ path }) => path);
  expect(manifests).toEqual([".tool/base.json", "shared/strict.json", "tsconfig.json"]);
  expect(sql(root, "SELECT target_path FROM imports")).toEqual([{ target_path: "till.ts" }]);
});

test.each([
  ["package.json", '{\n"name": "shop",\n"main": "i.\n', "not valid JSON on line 3"],
  ["package.json", '{\n"name": "shop",\n', "not valid JSON on line 2"],
  ["package.json", "", "not valid JSON on line 1"],
  ["package.json", '\n["shop"]', "not a set of keys and values on line 2"],
  ["package.json", '{"author": {"name": "A"},\n"name": 7}', "`name` is not a string on line 2"],
  ["package.json", '{\n"workspaces": [{"path": "a"}]}', /`workspaces` is not .* on line 2/],
  ["a/tsconfig.app.json", '{"compilerOptions": {\n"paths": ["src"]}}', /`compilerOptions.paths` is not .* on line 2/],
  ["jsconfig.json", '{"compilerOptions": {"paths": {\n"@/*": 1}}}', /`compilerOptions.paths.@\/\*` .* on line 2/],
  ["strict.json", '{"compilerOptions": {\n"rootDirs": [1]}}', /`compilerOptions.rootDirs` is not .* on line 2/],
  ["deno.jsonc", '{"imports": {\n"a": ["./a.ts"]}}', "`imports.a` is not a string on line 2"],
  ["pytest.ini", "pythonpath = src\n", "neither a section nor a key of one on line 1"],
  ["hatch.toml", "[build.targets.wheel]\npackages = 1\n", /packages` is not .* on line 2/],
  ["lerna.json", '{"packages": {"a": 1}}', /`packages` is not .* on line 1/],
  ["pnpm-workspace.yaml", `packages:\n${conflict("  - a/*", "  - b/*")}`, "a merge conflict on line 2"],
  ["pnpm-workspace.yaml", "packages:\n  - 'a/*\n", "not valid YAML on line 2"],
  ["pnpm-workspace.yaml", "# packages: all\npackages:\n  a: b\n", /`packages` is not .* on line 2/],
  ["Cargo.toml", '[package]\nname = "a"\n\n[dependencies]\ntax = { path = 1 }\n', /tax.path` .* on line 5/],
  ["Cargo.toml", '[package]\nname = "a"\n[[lib]]\npath = "a.rs"\n', /`lib` is not .* on line 3/],
  ["Cargo.toml", "[dependencies]\n", "no [package] or [workspace]"],
  ["pyproject.toml", `[project]\n${conflict('version = "1"', 'version = "2"')}`, "a merge conflict on line 2"],
  ["pyproject.toml", "[tool.setuptools.packages.find]\nwhere = 1\n", /where` is not .* on line 2/],
  ["setup.cfg", `[options]\npackage_dir =\n${conflict("  = src", "  = lib")}`, "a merge conflict on line 3"],
  ["setup.cfg", "[metadata]\nname = a\n[opti", "neither a section nor a key of one on line 3"],
  ["setup.cfg", "name = a\n", "on line 1"],
  ["go.mod", `module a\nrequire (\n${conflict("b v1.0.0", "b v2.0.0")})\n`, "a merge conflict on line 3"],
  ["go.mod", "module a\n\nrequire (\n\tb v1.0.0\n", "no end to the `require` block that begins on line 3"],
  ["go.mod", "module a\nreplace b =>\n", "not a valid directive on line 2"],
  ["src/main/resources/application.yml", "server:\n  port: 80\n\tservlet: a\n", "not valid YAML on line 3"],
  ["go.mod", "module\n", "not a valid directive on line 1"],
  ["go.mod", "go 1.22\n", "no `module` directive"],
  ["go.work", `go 1.22\n${conflict("use ./a", "use ./b")}`, "a merge conflict on line 2"],
])("%s is flagged: %j", async (path, text, detail) => {
  expect(await manifestProblem(path, text)).toMatch(detail);
});

test.each([
  ["package.json", '{"name": "a", "main": false, "exports": null, "dependencies": [], /* note */ "types": "",}'],
  ["package.json", '{"workspaces": {"packages": ["a/*"]}, "exports": [{"import": "./a.js"}, "./b.js"]}'],
  ["tsconfig.json", "// the defaults\n"],
  ["tsconfig.json", '{"extends": ["./a", "./b"], "references": [{"path": "c"}]}'],
  ["deno.json", '{"name": "@a/b", "exports": "./mod.ts", "workspace": {"members": ["c"]}}'],
  ["tox.ini", "[testenv:{a,b}]\ncommands =\n  # all\n  pytest {posargs}\n"],
  ["pnpm-workspace.yaml", ""],
  ["pnpm-workspace.yaml", "packages:\n  - *-app\n"],
  ["pnpm-workspace.yaml", "packages:\n  - 'a/*'\n  - \"!**/test/**\"\ncatalog:\n  b: ^1\n"],
  ["Cargo.toml", '[workspace]\nmembers = ["a"]\n[workspace.dependencies]\nb = "1"\nc = { path = "c" }\n'],
  ["pyproject.toml", '[tool.notes]\nsample = """\n<<<<<<< HEAD\n"""\n'],
  ["setup.cfg", "; note\n[options]\npackage_dir=\n    =src\n\n[tool:pytest]\naddopts: -q\n"],
  ["src/main/resources/application.yml", "a: @project.name@-api\nb:\n  - @c@\n---\na: ${B:c}\n"],
  ["go.mod", "// keeps this folder out of the module\n"],
  ["go.mod", 'module "a" // b\ngo 1.24\nrequire ()\nretract [v1.0.0, v1.1.0]\nreplace (\n\tb v1.0.0 => "../my b"\n)\n'],
  ["go.work", "go 1.22\nuse (\n\t.\n\t./a\n)\n"],
])("%s is accepted: %j", async (path, text) => {
  expect(await manifestProblem(path, text)).toBeUndefined();
});
