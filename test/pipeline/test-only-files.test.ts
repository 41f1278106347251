import { expect, test } from "vitest";
import { runBrain, sql, writeTree } from "../support/project.ts";

test("a module is test code while only test code declares it", () => {
  const root = writeTree({
    "Cargo.toml": '[package]\nname = "loom"\n',
    "src/lib.rs": '#[cfg(all(test, unix))]\nmod props;\nmod yarn;\n#[cfg(test)]\n#[path = "yarn.rs"]\nmod again;\n',
    "src/props.rs": "mod dyes;\npub fn spool() {}\n",
    "src/props/dyes.rs": "pub fn red() {}\n",
    "src/yarn.rs": "pub fn twist() {}\n",
  });
  const testCodeAfter = (...flags) => {
    expect(runBrain(root, ["build", "--skip", "embed,history", ...flags]).status).toBe(0);
    const query = "SELECT name FROM symbols WHERE is_test UNION SELECT path FROM files WHERE is_test ORDER BY 1";
    return sql(root, query).map(({ name }) => name);
  };
  expect(testCodeAfter()).toEqual(["red", "spool", "src/props.rs", "src/props/dyes.rs"]);
  writeTree({ "src/lib.rs": "mod props;\nmod yarn;\n" }, root);
  expect(testCodeAfter("--changed")).toEqual([]);
});
