/**
 * A declaration that takes the place of a namesake in another build, as `lock` in `lock_windows.go` does for that in
 * `lock_unix.go`. Uses are bound to the one that is built for linux/amd64, and may as well reach any other.
 */
import type { Linker } from "../../evaluator/policy.ts";
import { folderOf } from "../../facts/keys.ts";
import type { Decl } from "../../facts/model.ts";
import { methodKey, packageKey, packageNameOf } from "../vocabulary.ts";
import { builtWith, isConstrained } from "./builds.ts";

/** The namesake whose place a declaration takes, if there is one. */
export function replacedInBuild(cx: Linker, decl: Decl): Decl | undefined {
  const { parent, name, file } = decl;
  if ((parent !== file.root && parent?.kind !== "impl") || !isConstrained(decl)) return undefined;
  const key = parent.kind === "impl" ? methodKey(parent, name) : packageKey(folderOf(file.path), name);
  const namesakes = cx.index.published(key).filter((each) => packageNameOf(each) === packageNameOf(decl));
  const usual = builtWith(undefined, namesakes);
  return usual && usual.file !== file ? usual : undefined;
}
