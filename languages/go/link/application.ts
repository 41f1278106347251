import type { Linker } from "../../evaluator/policy.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, has, type Outline } from "../../facts/model.ts";
import { constraintOf, packageNameOf } from "../vocabulary.ts";
import { manifestsAbove } from "./modules.ts";

/** No other module can import it, or its own module is a command at its root. */
export function isApplication(cx: Linker, { path, root }: Outline): boolean {
  if (packageNameOf(root) === "main" || /(^|\/)internal\//.test(path)) return true;
  const folder = manifestsAbove(cx, folderOf(path))[0]?.folder;
  const isCommand = (): boolean => {
    const files = cx.index
      .filesIn(folder!)
      .flatMap((each) => (each.endsWith(".go") ? (cx.index.file(each) ?? []) : []));
    const built = files.filter((each) => !has(each, Flag.Test) && !constraintOf(each));
    return built.length > 0 && built.every((each) => packageNameOf(each) === "main");
  };
  return folder !== undefined && cx.memo.cachedIn(cx.project, "command", folder, isCommand) === true;
}
