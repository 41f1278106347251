import { readFileSync } from "node:fs";
import { mayRead } from "../../project/ownership.ts";
import { contentHash } from "../../schema/ids.ts";
import { files, refs, relations, symbols } from "../../schema/tables/code.ts";
import { compilerCalls } from "../../schema/tables/compiler.ts";
import type { Stage } from "../stage.ts";
import { findCompileCommands } from "./database.ts";

/** Asks Clang what the calls of C and C++ lead to. */
export const clangStage: Stage = {
  name: "clang",
  inputs: () => [files, symbols, refs, relations],
  outputs: [compilerCalls],
  profiles: ["full"],
  isOptional: true,
  isWanted: ({ config: { parsing }, root }) =>
    parsing.semantic_backend === "required" ||
    (parsing.semantic_backend === "auto" && findCompileCommands(root) !== undefined),
  run: async (context) => (await import("./consult.ts")).consultClang(context),
};

/** The compilation database is configuration that the scan does not see. Empty if there is none. */
export function compileCommandsDigest(root: string): string {
  const database = findCompileCommands(root);
  return database && mayRead(root, database) ? contentHash(readFileSync(database)) : "";
}
