/** The JavaScript that a `.d.ts` file describes. TypeScript's calls bind to the description, and the code is what runs. */
import { folderOf } from "../../facts/keys.ts";
import { Space, isFunction, type Decl, type Outline } from "../../facts/model.ts";
import { valueOf } from "../../evaluator/evaluate.ts";
import { memberOf, ownMemberOf } from "../../evaluator/members.ts";
import { upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { firstOf, type Meaning } from "../../evaluator/values.ts";
import { exportName, isDeclarationFile } from "../vocabulary.ts";
import { exportedAs } from "./exports.ts";
import { fileOfPackage } from "./files.ts";
import { stringsIn } from "./manifests.ts";
import { packageIn } from "./packages.ts";

/** The file beside it, or the `main` of the package that has it as its `types`. */
function codeOf(cx: Linker, { path, root }: Outline): Decl | undefined {
  const endings = [".$1js", ".jsx", ".cjs", ".mjs", ".js"];
  const beside = firstOf(endings, (ending) => cx.index.file(path.replace(/\.d\.([cm]?)ts$/i, ending)));
  const folder = beside ? undefined : upward(folderOf(path)).find((each) => packageIn(cx, each));
  if (folder === undefined) return beside;
  const { types, typings, main = "index" } = packageIn(cx, folder)!;
  const fileOf = (target: unknown, isJavaScript: boolean): Decl | undefined =>
    fileOfPackage(cx, folder, stringsIn(target), { isJavaScript, suffixes: [""] });
  const code = fileOf(types ?? typings, false) === root ? fileOf(main, true) : undefined;
  return code && !isDeclarationFile(code.file.path) ? code : undefined;
}

/** The names under which a file exports each of its declarations, by the declaration's own name. */
function exportedNames(cx: Linker, root: Decl): ReadonlyMap<string, readonly string[]> {
  const prefix = exportName("");
  const keys = [...cx.index.allMembers(root).keys()].filter((key) => key.startsWith(prefix));
  const names = new Map<string, string[]>();
  for (const name of ["default", ...keys.map((key) => key.slice(prefix.length))]) {
    const decl = symbolOf(exportedAs(cx, root, name, Space.Value));
    if (decl?.file === root.file) names.set(decl.name, [...(names.get(decl.name) ?? []), name]);
  }
  return names;
}

/** What is reached in the code by the way that leads to a declaration. */
function counterpart(cx: Linker, decl: Decl, code: Decl): Meaning {
  const owner = decl.parent!;
  if (owner.kind === "file") {
    const names = cx.memo.cached(owner, "exported names", () => exportedNames(cx, owner))?.get(decl.name) ?? [];
    return firstOf([...names, decl.name], (name) => {
      const exported = exportedAs(cx, code, name, Space.Value);
      return symbolOf(exported) && exported;
    });
  }
  // The members of `const api: { run(): void }` are those of the constant.
  const holder = owner.kind === "object" ? owner.parent! : owner;
  if (!/^(class|namespace|constant|variable|field)$/.test(holder.kind)) return undefined;
  const outer = counterpart(cx, holder, code);
  if (owner.kind !== "class") return memberOf(cx, valueOf(cx, outer), decl.name, Space.Value);
  const type = symbolOf(outer);
  if (type && isFunction(type) && decl.kind === "constructor") return outer;
  return type && ownMemberOf(cx, type, decl.name, decl.spaces);
}

/** The function or class that a declaration in a `.d.ts` file stands for. */
export function describedBy(cx: Linker, decl: Decl): Decl | undefined {
  if (!isFunction(decl) && !/^(class|constant|variable|field)$/.test(decl.kind)) return undefined;
  const code = cx.memo.cached(decl.file.root, "described code", () => codeOf(cx, decl.file));
  const target = code && symbolOf(counterpart(cx, decl, code));
  if (!target || target.kind === "file") return undefined;
  return isFunction(decl) || isFunction(target) || target.kind === "class" ? target : undefined;
}
