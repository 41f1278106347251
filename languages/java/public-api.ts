/** The public API of Java code. */
import type { Builder } from "../facts/builder.ts";
import { folderOf } from "../facts/keys.ts";
import type { Outline } from "../facts/model.ts";
import type { Linker, PublicApi } from "../evaluator/policy.ts";
import { isAside } from "../evaluator/public-api.ts";
import { ROOT } from "../syntax/tree.ts";

const exportKey = (sourceRoot: string, packageName: string): string => `java:exports:${sourceRoot}:${packageName}`;

/** Reads a `module-info.java`. */
export function publishExports(b: Builder): void {
  const { tree } = b;
  for (const directive of tree.children(tree.field(tree.child(ROOT, "module_declaration"), "body"))) {
    if (tree.type(directive) !== "exports_module_directive" || tree.has(directive, "to")) continue;
    b.publish(exportKey(folderOf(b.outline.path), tree.text(tree.field(directive, "package"))), b.root);
  }
}

function isEntry(cx: Linker, { path, root }: Outline): boolean {
  const [folder, packageFolder] = [`/${folderOf(path)}`, `/${root.tag.replaceAll(".", "/")}`];
  const sourceRoot = (folder.endsWith(packageFolder) ? folder.slice(0, -packageFolder.length) : folder).slice(1);
  if (isAside(sourceRoot)) return false;
  const isInModule = cx.index.file(`${sourceRoot}/module-info.java`.replace(/^\//, "")) !== undefined;
  return !isInModule || cx.index.isPublished(exportKey(sourceRoot, root.tag));
}

export const publicApi: PublicApi = {
  rule: "what is `public` or `protected`, in a package that `module-info.java`, if there is one, exports",
  isEntry,
};
