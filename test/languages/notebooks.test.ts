import fc from "fast-check";
import { expect, test } from "vitest";
import { decode } from "../../project/decode.ts";
import { LINE_END } from "../../project/notebook.ts";
import { ask, newProject, run } from "../support/pipeline.ts";
import { commit, writeTree } from "../support/project.ts";

const code = (source, outputs = []) => ({ cell_type: "code", outputs, source });
const textOf = (json) => decode(Buffer.from(json), { path: "a.ipynb" }).text;

const CELLS = [
  { cell_type: "markdown", source: ["Calls tidy()\n", "![plot](data:image/png;base64,QUJD)"] },
  code(["%matplotlib inline\n", "from prep import tidy\n", "files = !ls\n", "if files:\n", "    !echo 'a\n", "tidy?"]),
  code(["%%bash\n", "tidy (x)"]),
  code(
    ["%%time\n", "def plot(rows):\n", "    %time tidy(rows)"],
    [{ data: { "image/png": "QUJD", source: "tidy(0)" } }],
  ),
];

test("a notebook's code is linked at the lines that it has in the file", async () => {
  const saved = JSON.stringify({ cells: CELLS }, null, 1);
  const lineOf = (part) => saved.split("\n").findIndex((line) => line.includes(part)) + 1;
  const project = newProject({
    "lab/prep.py": "def tidy(rows): ...\n",
    "lab/saved.ipynb": `\ufeff${saved.replaceAll("\n", "\r\n")}`,
    "lab/packed.ipynb": JSON.stringify({ cells: CELLS.map((cell) => ({ ...cell, source: cell.source.join("") })) }),
    "lab/merged.ipynb": '{\n<<<<<<< HEAD\n "cells": []}',
    "lab/other.ipynb": JSON.stringify({ cells: [], metadata: { kernelspec: { language: "R" } } }),
  });
  await run(project);
  expect(await ask(project, "SELECT path, line, kind FROM refs WHERE name = 'tidy' ORDER BY ALL")).toEqual([
    ["lab/packed.ipynb", 1, "call"],
    ["lab/packed.ipynb", 1, "import"],
    ["lab/saved.ipynb", lineOf("import tidy"), "import"],
    ["lab/saved.ipynb", lineOf("tidy(rows)"), "call"],
  ]);
  expect(await ask(project, "SELECT path, status, detail FROM files WHERE path LIKE '%.ipynb' ORDER BY ALL")).toEqual([
    ["lab/merged.ipynb", "skipped", "not valid JSON at line 2; mend it, or save the notebook again"],
    ["lab/other.ipynb", "skipped", "a notebook in R, which is not parsed"],
    ["lab/packed.ipynb", "clean", null],
    ["lab/saved.ipynb", "clean", null],
  ]);
  expect(await ask(project, "SELECT path FROM contents WHERE contains(text, 'QUJD')")).toEqual([]);
});

test("history keeps which lines of a notebook changed, and nothing that it printed", async () => {
  const printing = (text) => JSON.stringify({ cells: [code(["pay()"], [{ text: [text] }])] }, null, 1);
  const project = newProject({ "a.ipynb": printing("salary of Ann") });
  commit(project.root, "Add a notebook");
  writeTree({ "a.ipynb": printing("salary of Bob") }, project.root);
  commit(project.root, "Run it again");
  await run(project, { skip: ["embed"] });
  expect(await ask(project, "SELECT text FROM hunks WHERE contains(text, 'salary')")).toEqual([]);
  expect(await ask(project, "SELECT patch_omitted, edits FROM file_changes WHERE status = 'modified'")).toEqual([
    ["notebook", "8,1,8,1"],
  ]);
});

test("however a cell is cut into strings, its lines are the same", () => {
  const lines = fc.array(fc.stringMatching(/^[a-z"\\ é]{1,6}$/), { minLength: 1, maxLength: 5 });
  const property = fc.property(lines, fc.integer({ min: 1, max: 9 }), fc.nat(2), (written, size, indent) => {
    const parts = written.join("\n").match(new RegExp(`[^]{1,${size}}`, "g"));
    const json = JSON.stringify({ cells: [code(parts)] }, null, indent);
    const text = textOf(json);
    expect(text.split("\n")).toHaveLength(json.split("\n").length);
    expect(text.replaceAll(LINE_END, "\n").split("\n").filter(Boolean)).toEqual(written);
  });
  fc.assert(property, { seed: 1 });
});
