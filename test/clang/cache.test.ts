import { expect } from "vitest";
import { ask, newProject, refresh } from "../support/pipeline.ts";
import { testWith } from "../support/programs.ts";
import { writeTree } from "../support/project.ts";

testWith("clang")("a refresh asks Clang again when a header arrives, is mended, or hides another", async () => {
  const project = newProject({
    "main.c": '#include "api.h"\nint main(void) { return run(); }\n',
    "one.h": "static int run(void) { return 1; }\n",
    "two.h": "static int run(void) { return 2; }\n",
  });
  const { root } = project;
  const unit = { directory: root, file: "main.c", command: "cc -Inear -Ifar -I. main.c" };
  const targetsAfter = async (tree) => {
    writeTree(tree, root);
    await refresh(project);
    const query = "SELECT t.path FROM refs r JOIN symbols t ON t.id = r.target_id WHERE r.resolution = 'compiler'";
    return (await ask(project, query)).flat();
  };
  expect(await targetsAfter({ "compile_commands.json": JSON.stringify([unit]) })).toEqual([]);
  expect(await targetsAfter({ "far/api.h": '#include "absent.h"\n' })).toEqual([]);
  expect(await targetsAfter({ "far/api.h": '#include "one.h"\n' })).toEqual(["one.h"]);
  expect(await targetsAfter({ "near/api.h": '#include "two.h"\n' })).toEqual(["two.h"]);
});
