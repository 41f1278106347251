import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { carryBack, parseEdits } from "../../query/history/line-range.ts";
import { pairOf, splitHunk } from "../../query/history/patch-text.ts";
import { parseCodeOwners } from "../../stages/history/codeowners.ts";
import { isBot, isFix, pullRequestOf } from "../../stages/history/commit-marks.ts";
import { parsePatches } from "../../stages/history/patch-parser.ts";

const PATCH = Buffer.from(`diff --git "a/tab\\there \\"é\\".py" "b/tab\\there \\"é\\".py"
index 1111111..2222222 100644
--- "a/tab\\there \\"é\\".py"
+++ "b/tab\\there \\"é\\".py"
@@ -1,4 +1,5 @@ def 名前():
 one
--- a removed line that looks like a header
+++ an added one
+diff --git a/x b/x
${" "}
 last
\\ No newline at end of file
diff --git a/link b/link
new file mode 120000
@@ -0,0 +1 @@
+elsewhere
diff --git a/old b/a.py b/new b/a.py
similarity index 100%
rename from old b/a.py
rename to new b/a.py
`);

const parse = async (chunks: Uint8Array[]) => {
  const files = [];
  for await (const some of parsePatches(chunks)) files.push(...some);
  return files;
};

describe("patches", () => {
  test("odd paths, lines that look like headers, and links", async () => {
    expect(await parse([PATCH])).toMatchObject([
      {
        oldBlob: "1111111",
        newBlob: "2222222",
        path: 'tab\there "é".py',
        additions: 2,
        deletions: 1,
        edits: ["2,1,2,2"],
        hunks: [{ heading: Buffer.from("def 名前():").toString("latin1") }],
      },
      { path: "new b/a.py", oldPath: "old b/a.py", status: "renamed", edits: [] },
    ]);
  });

  test("the result does not depend on where the stream is cut", async () => {
    const whole = await parse([PATCH]);
    await fc.assert(
      fc.asyncProperty(fc.array(fc.nat(PATCH.length)), async (cuts) => {
        const ends = [0, ...cuts.sort((a, b) => a - b), PATCH.length];
        expect(await parse(ends.slice(1).map((end, index) => PATCH.subarray(ends[index], end)))).toEqual(whole);
      }),
      { seed: 1 },
    );
  });

  test("the pieces of a split hunk follow each other and hold the same code", () => {
    const line = fc
      .tuple(fc.constantFrom(" ", "+", "-"), fc.stringMatching(/^[a-z]{1,9}$/))
      .map((parts) => parts.join(""));
    fc.assert(
      fc.property(fc.array(line, { minLength: 1, maxLength: 60, size: "max" }), (lines) => {
        const count = (mark: string) => lines.filter(([first]) => first === " " || first === mark).length;
        const hunk = {
          path: "a",
          heading: "",
          old_start: 5,
          new_start: 9,
          old_lines: count("-"),
          new_lines: count("+"),
          text: lines.join("\n"),
        };
        const pieces = splitHunk(hunk, 40);
        expect(pieces.flatMap((piece) => pairOf(piece).after || []).join("\n")).toBe(pairOf(hunk).after);
        let next = hunk.new_start;
        for (const piece of pieces.filter(({ new_lines }) => new_lines > 0)) {
          expect(piece.new_start).toBe(next);
          next += piece.new_lines;
        }
      }),
      { seed: 1 },
    );
  });
});

test.each([
  ["an insertion above", "1,0,1,3", 7, 17, 0],
  ["a deletion just above", "10,2,10,0", 12, 22, 0],
  ["a change just below", "20,1,20,5", 10, 20, 0],
  ["an insertion inside", "12,0,12,2", 10, 18, 2],
  ["a deletion inside", "12,4,12,0", 10, 24, 4],
  ["a rewrite across the start", "8,1,8,4", 8, 17, 2],
  ["its creation", "9,0,9,12", 9, 9, 10],
])("lines 10 to 19 are carried back through %s", (_, edits, start, end, changedLines) => {
  expect(carryBack({ start: 10, end: 20 }, parseEdits(edits))).toEqual({ range: { start, end }, changedLines });
});

test.each([
  ["Merge pull request #12 from a/b", "", 12],
  ["Speed up parsing (#34)", "", 34],
  ['Revert "Speed up parsing (#34)" (#56)', "", 56],
  ["Merge branch 'x' into 'main'", "See merge request group/project!78", 78],
  ["Fix #90", "", null],
])("the pull request of %s", (subject, body, number) => expect(pullRequestOf(subject, body)).toBe(number));

test("fixes and bots are told from what resembles them", () => {
  const fixes = ["Fix overflow", "fix(cli): quote paths", "Fixed a crash", "Guard against a regression"];
  fixes.push(
    "修复商品分类问题",
    "バグを直す",
    "버그 수정",
    "Исправлена ошибка",
    "Corrige el cálculo",
    "Absturz behoben",
  );
  const others = [
    ...["修改商品分类", "修复文档错别字", "docs：修复示例", "багаж", "Исправлены опечатки", "Tippfehler behoben"],
    "Add a prefix",
    "Use a fixture",
    "Fix typo",
    "docs: fix example",
    "Use fixed-size buffers",
    "Debug output",
  ];
  expect([...fixes, ...others].filter((subject) => isFix(subject, ""))).toEqual(fixes);
  expect(isFix("Merge pull request #1 from a/b", "Fix overflow")).toBe(true);
  const bots = ["dependabot[bot]", "Renovate Bot", "release-bot", "github-actions"];
  expect([...bots, "Abbot", "Talbot", "Botond"].filter((name) => isBot(name, "a@example.com"))).toEqual(bots);
});

describe("CODEOWNERS", () => {
  const PATHS = ["a.js", "src/a.js", "docs/a.md", "docs/deep/a.md", "src/docs/a.md", "my file.c", "aXjs"];

  test.each([
    ["*", PATHS],
    ["*.js", ["a.js", "src/a.js"]],
    ["/a.js", ["a.js"]],
    ["docs/", ["docs/a.md", "docs/deep/a.md", "src/docs/a.md"]],
    ["/docs", ["docs/a.md", "docs/deep/a.md"]],
    ["docs/*", ["docs/a.md"]],
    ["docs/**/a.md", ["docs/a.md", "docs/deep/a.md"]],
    ["my\\ file.c", ["my file.c"]],
    ["(a[", []],
  ])("%s", (pattern, matched) => {
    const [rule] = parseCodeOwners(`${pattern} @a`, "CODEOWNERS", "");
    expect(PATHS.filter((path) => new RegExp(rule!.regex).test(path))).toEqual(matched);
  });

  test("comments, sections and their default owners", () => {
    const rules = parseCodeOwners(
      "# note\n* @a b@example.com # @not\n/free\n[Docs][2] @writers\n*.md\n",
      "CODEOWNERS",
      "",
    );
    expect(rules.map(({ line, section, owners }) => [line, section, owners])).toEqual([
      [2, "", ["@a", "b@example.com"]],
      [3, "", []],
      [5, "Docs", ["@writers"]],
    ]);
  });
});
