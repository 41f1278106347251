import { ESLint } from "eslint";
import { expect, test } from "vitest";
import { packageRoot } from "../../project/installation.ts";

const eslint = new ESLint({ cwd: packageRoot });

async function foundIn(filePath, code) {
  const [{ messages, fatalErrorCount }] = await eslint.lintText(code, { filePath });
  expect(fatalErrorCount).toBe(0);
  return messages
    .filter(({ ruleId }) => ruleId === "languages/language-free")
    .map(({ message }) => message.split('"')[1]);
}

test.each([
  ['language === "rust"', "rust"],
  ['["c", other].includes(language)', "c"],
  ['family === "script"', "script"],
  ["sql`SELECT * FROM files WHERE ${more} AND language = 'go'`", "go"],
  ["sql`WHERE ends_with(path, '.py')`", "py"],
  ["`${folder}.rs`", "rs"],
  ["sql`regexp_matches(path, '(^|/)index\\\\.[cm]?[jt]sx?$')`", "[cm]?[jt]sx?"],
  ["/(^|\\/)main\\.(kt|java)$/", "java"],
  ["/[.](hpp|hh)$/i", "(hpp|hh)"],
  ['"Only TypeScript does this"', "TypeScript"],
])("%s is refused outside languages/", async (code, found) => {
  expect(await foundIn("query/code/new.ts", code)).toEqual([found]);
  expect(await foundIn("languages/go/new.ts", code)).toEqual([]);
  expect(await foundIn("query/change/runners/new.ts", code)).toEqual([]);
});

test.each([
  'import { a } from "./a.ts"; await import("./b.ts");',
  'text("The features of a Rust crate, " + "as in `lib.rs`.")',
  'z.string().describe("Such as app.py")',
  '"To go back, see package.json or README.md"',
  "sql`SELECT c.hash, s.complexity FROM commits c`",
  'page.remove(["script", "style"])',
  "/\\.\\w+$/",
])("%s is allowed", async (code) => {
  expect(await foundIn("schema/tables/new.ts", code)).toEqual([]);
});
