import { upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstOf } from "../../evaluator/values.ts";
import { folderOf } from "../../facts/keys.ts";
import type { Outline } from "../../facts/model.ts";
import { asObject } from "./manifests.ts";
import { packageIn } from "./packages.ts";

/** `main` says nothing, since `npm init` writes it for everyone. */
const FOR_IMPORTERS = ["exports", "module", "types", "typings", "files", "peerDependencies"];

/** Its package offers nothing to import, and is private or is started. */
export function isApplication(cx: Linker, file: Outline): boolean {
  const manifest = firstOf(upward(folderOf(file.path)), (folder) => packageIn(cx, folder));
  if (!manifest) return false;
  // A command lists its `files` to be installed.
  const isCommand = "bin" in manifest && !("main" in manifest);
  if (FOR_IMPORTERS.some((key) => key in manifest && !(isCommand && key === "files"))) return false;
  return manifest.private === true || "start" in asObject(manifest.scripts);
}
