/** Finds a type by its package and name. */
import { bestOf } from "../../common/ranking.ts";
import { isCapitalized } from "../../common/syntax.ts";
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { Space, WILDCARD, type Outline } from "../../facts/model.ts";
import { nearestPaths } from "../../evaluator/foreign.ts";
import { MOST_EXTERNAL_NAME } from "../../evaluator/members.ts";
import { declaredIn, follow } from "../../evaluator/names.ts";
import type { Linker, ModuleName } from "../../evaluator/policy.ts";
import { external, one, type External, type Meaning, type Package } from "../../evaluator/values.ts";
import { prelude } from "../prelude.ts";
import { isMain, platformRank } from "./source-sets.ts";
import { packageName, typeKey } from "../vocabulary.ts";

/** After the name of a package that a wildcard imports. Such a package answers only with types that it is known to have. */
export const ON_DEMAND = ".*";

/** While a dotted name is followed, its `file` is the one that spells it, which decides among namesakes. */
export const packageNamed = (name: string, from: Outline): Package => ({ kind: "package", name, file: from.root });

/** What the JDK's stubs declare under a name, whichever language asks. */
export function jdkType(cx: Linker, name: string): Meaning {
  const root = cx.index.file(prelude.path);
  return root && declaredIn(cx, root, name, Space.Type);
}

/** A package as the subject of an import. If it is the project's, the nearest file that is no test stands for it. */
export function onDemand(cx: Linker, { name, file }: Package): Package | External {
  const [own] = cx.index.published(typeKey(name, ""), (paths) => {
    const main = paths.filter(isMain);
    return nearestPaths(file!.file.path, main.length > 0 ? main : paths).slice(0, 1);
  });
  return own ? { kind: "package", name: name + ON_DEMAND, file: own } : external(name);
}

/** The packages and types outside the project of which a file imports all. */
export const outsideWildcards = (cx: Linker, file: Outline): string[] =>
  cx.index.members(file.root, WILDCARD).flatMap((wildcard) => {
    const container = follow(cx, wildcard, Space.Any);
    return container?.kind === "external" ? [container.name] : [];
  });

/** A type of the project. Where several modules have one of this name, the nearest to `from`, or else one that is no test. */
export function typeIn(cx: Linker, packageName: string, name: string, from: string): Meaning {
  const [type] = cx.index.published(typeKey(packageName, name), (paths) => {
    const nearest = nearestPaths(from, paths);
    if (nearest.length === 1) return nearest;
    const main = nearestPaths(from, paths.filter(isMain));
    const others = main.length > 0 ? main : nearest.filter((path) => platformRank(from, path) === 1);
    return bestOf(others, [(path) => platformRank(from, path)]).slice(0, 1);
  });
  return one(type);
}

export function packageMember(cx: Linker, container: Package, name: string, space: number): Meaning {
  if ((space & Space.Type) === 0) return undefined;
  const isOnDemand = container.name.endsWith(ON_DEMAND);
  const packageName = isOnDemand ? container.name.slice(0, -ON_DEMAND.length) : container.name;
  const type = typeIn(cx, packageName, name, container.file?.file.path ?? "");
  if (type || isOnDemand) return type;
  const qualified = packageName === "" ? name : `${packageName}.${name}`;
  // By custom, packages are named in lower case and types are not.
  if (!isCapitalized(name)) return { kind: "package", name: qualified, file: container.file };
  return (packageName.startsWith("java.") ? jdkType(cx, name) : undefined) ?? external(qualified);
}

/** By custom, a package is the lower-case words before a type. A name of the greatest length has lost its start. */
export const packageBefore = (name: string): string | undefined =>
  name.length < MOST_EXTERNAL_NAME ? /^[a-z]\w*(\.[a-z]\w*)*(?=\.\p{Lu})/u.exec(name)?.[0] : undefined;

/** A package, then those above it for as long as the folders are named after them. */
export function packageNames(_cx: Linker, file: Outline): ModuleName[] {
  const parts = packageName.of(file.root).split(".");
  let folder = folderOf(file.path);
  const names = [{ path: folder || ".", name: packageName.of(file.root) || folder || "." }];
  while (parts.length > 1 && parts.pop() === baseNameOf(folder) && baseNameOf(folderOf(folder)) === parts.at(-1)) {
    folder = folderOf(folder);
    names.push({ path: folder, name: parts.join(".") });
  }
  return names;
}
