// Whatever is edited or committed, in whatever order, a refresh gives the rows of a cold build.
import fc from "fast-check";
import { expect, test } from "vitest";
import { languageOf, languages } from "../../languages/registry.ts";
import { TABLES } from "../../schema/tables/index.ts";
import { describeWithModel } from "../support/default-model.ts";
import { allRows, coldRows, newProject, refresh, run } from "../support/pipeline.ts";
import { testWith } from "../support/programs.ts";
import { commit, git, writeTree } from "../support/project.ts";
import { OTHER_VERSIONS, VERSIONS_BY_LANGUAGE } from "./file-versions.ts";

// For a longer search: FUZZ_SEED=7 FUZZ_STEPS=100 npx vitest run refresh --testTimeout 0
const { FUZZ_SEED = 4, FUZZ_STEPS } = process.env;

const GROUPS = [...Object.keys(languages).map((name) => VERSIONS_BY_LANGUAGE[name] ?? {}), OTHER_VERSIONS];
const VERSIONS = Object.assign({}, ...GROUPS);

const editable = (group) => Object.keys(group).filter((path) => group[path].length > 1);

test.each(Object.keys(languages))("the edits cover %s", (name) => {
  expect(editable(VERSIONS_BY_LANGUAGE[name] ?? {}).map((path) => languageOf(path))).toContain(name);
});

const GIT_ACTIONS = {
  nothing() {},
  commit: (root, n) => commit(root, `Fix the area (#${n})`),
  amend: (root, n) => commit(root, `Reword ${n}`, {}, "--amend"),
  "commit and undo": (root, n) => git(root, "reset", "--quiet", `${commit(root, `Try ${n}`)}^`),
};

/** At most one file of a language changes in a step, so that its other files are linked again only if they must be. */
const step = fc.record({
  edits: fc.tuple(
    ...[...GROUPS, OTHER_VERSIONS].map((group) =>
      fc.option(fc.tuple(fc.constantFrom(...editable(group)), fc.nat(99)), { freq: 3 }),
    ),
  ),
  action: fc.constantFrom(...Object.keys(GIT_ACTIONS)),
});

/** Gives the tables that never had a row, of which the comparison therefore says nothing. */
async function checkRefreshes(seedOffset, { steps, config = {}, skip = [], compiled = [] }) {
  const current = Object.fromEntries(Object.keys(VERSIONS).map((path) => [path, 0]));
  const treeOf = (paths) => Object.fromEntries(paths.map((path) => [path, VERSIONS[path][current[path]]]));
  const project = newProject({ ...treeOf(Object.keys(VERSIONS)), ".brain/config.yaml": JSON.stringify(config) });
  const { root } = project;
  const commands = compiled.map((file) => ({ directory: root, file, arguments: ["cc", "-c", file] }));
  if (commands.length > 0) writeTree({ "build/compile_commands.json": JSON.stringify(commands) }, root);
  commit(root, "Start", { ".gitignore": ".brain\nbuild\n" });
  await run(project, { skip });

  const tableOf = (row) => row.split(" ", 1)[0];
  const filled = new Set((await allRows(project)).map(tableOf));
  const seed = Number(FUZZ_SEED) + seedOffset;
  for (const [n, { edits, action }] of fc
    .sample(step, { seed, numRuns: Number(FUZZ_STEPS ?? steps), unbiased: true })
    .entries()) {
    const paths = edits.filter(Boolean).map(([path, choice]) => {
      const count = VERSIONS[path].length;
      current[path] = (current[path] + 1 + (choice % (count - 1))) % count;
      return path;
    });
    GIT_ACTIONS[action](writeTree(treeOf(paths), root), n);
    const where = `step ${n}: ${paths.map((path) => `${path} (${current[path]})`).join(", ")}; ${action}`;
    expect((await refresh(project, { skip })).mode, where).not.toBe("full");
    const rows = await allRows(project);
    expect(rows, where).toEqual(await coldRows(project, { skip }));
    for (const row of rows) filled.add(tableOf(row));
  }
  return TABLES.map(({ name }) => name).filter((name) => !filled.has(name));
}

test("a refresh of the structure equals a cold build", async () => {
  expect(await checkRefreshes(0, { steps: 3, skip: ["embed", "history"] })).not.toContain("refs");
});

test("a refresh follows a file into git's index and out of it", async () => {
  const project = newProject();
  commit(project.root, "Start");
  await run(project);
  writeTree({ CODEOWNERS: "* @all\n", "notes.yaml": "run: main\n" }, project.root);
  for (const command of [["status"], ["add"], ["rm", "--cached"]]) {
    git(project.root, ...command, "CODEOWNERS", "notes.yaml");
    await refresh(project);
    expect(await allRows(project), command[0]).toEqual(await coldRows(project));
  }
});

(await describeWithModel("int8"))("a refresh equals a cold build", () => {
  testWith("clang")("with every stage", async () => {
    const config = { documents: { stored_content: { include: ["docs/"] } } };
    // No source is known to make the linker fail.
    expect(await checkRefreshes(1, { steps: 4, config, compiled: ["c/main.c", "cpp/dial.cc"] })).toEqual([
      "link_failures",
    ]);
  });

  test("in the mini profile", async () => {
    expect(await checkRefreshes(2, { steps: 2, config: { graph: { profile: "mini" } } })).not.toContain("symbols");
  });
});

test("a refresh does not read a template again that has not changed", async () => {
  const project = newProject({ "app.py": "", "templates/row.html": "<td>{{ row.name }}</td>\n" });
  await run(project);
  writeTree({ "app.py": "def main(): pass\n" }, project.root);
  const { stages } = await refresh(project);
  expect(stages.find(({ stage }) => stage === "parse").counts.files).toBe(1);
});
