/** The public API of Java code. */
import { folderOf, inFolder } from "../../facts/keys.ts";
import type { Outline } from "../../facts/model.ts";
import type { Linker, PublicApi } from "../../evaluator/policy.ts";
import { isAside } from "../../evaluator/public-api.ts";
import { exportKey, packageName } from "../vocabulary.ts";

function isEntry(cx: Linker, { path, root }: Outline): boolean {
  const [folder, packageFolder] = [`/${folderOf(path)}`, `/${packageName.of(root).replaceAll(".", "/")}`];
  const sourceRoot = (folder.endsWith(packageFolder) ? folder.slice(0, -packageFolder.length) : folder).slice(1);
  if (isAside(sourceRoot)) return false;
  const isInModule = cx.index.file(inFolder(sourceRoot, "module-info.java")) !== undefined;
  return !isInModule || cx.index.isPublished(exportKey(sourceRoot, packageName.of(root)));
}

export const publicApi: PublicApi = {
  rule: "what is `public` or `protected`, in a package that `module-info.java`, if there is one, exports",
  isEntry,
};
