import { expect, test } from "vitest";
import { openProject } from "../support/ask.ts";
import { ask as sql, functionNames, newProject, refresh, run } from "../support/pipeline.ts";
import { commit, git, writeTree } from "../support/project.ts";

test("a refresh follows project.extensions, and a review compares such a file, but no template", async () => {
  const project = newProject({
    ".gitignore": ".brain/\n",
    "lib.inc": "<?php function tax($sum) {}\n",
    "main.php": "<?php function main() { tax(1); }\n",
    "page.blade.php": "@if (tax(2)) {{ $sum }} @endif\n",
  });
  git(project.root, "init", "--quiet");
  commit(project.root, "Start");
  await run(project);
  expect(await functionNames(project)).toEqual(["main"]);

  writeTree({ ".brain/config.yaml": "project: { extensions: { .inc: php } }\n" }, project.root);
  await refresh(project);
  expect(await functionNames(project)).toEqual(["main", "tax"]);

  writeTree({ "lib.inc": "<?php function tax($sum, $rate) {}\n", "page.blade.php": "{{ $sum }}\n" }, project.root);
  const { ask } = await openProject(project.root);
  expect(await sql(project, "SELECT name FROM languages WHERE 'inc' IN extensions")).toEqual([["php"]]);
  const review = await ask("review");
  expect(JSON.stringify(review)).toContain("function tax($sum, $rate)");
  expect(review.risk.blind_spots).toContainEqual(
    expect.stringContaining("What changed in 1 file (page.blade.php) is not read"),
  );
});
