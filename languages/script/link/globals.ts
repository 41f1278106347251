/** What the global scope holds: the host's names, ambient declarations, and those of scripts. */
import { folderOf } from "../../facts/keys.ts";
import { Space, has, type Decl, type Outline } from "../../facts/model.ts";
import { valueOf } from "../../evaluator/evaluate.ts";
import { memberOf } from "../../evaluator/members.ts";
import { builtin } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { asInstance, external, found, type External, type Meaning } from "../../evaluator/values.ts";
import { MODULE, ambientKey, assignedGlobalKey, scriptKey } from "../vocabulary.ts";
import { autoImported } from "./auto-imports.ts";
import { packageIn } from "./packages.ts";

/** The highest folder, from this one up, that has a package.json. */
function outermostPackage(cx: Linker, folder: string): string | undefined {
  return cx.memo.cachedIn(cx.project, "outermost package", folder, () => {
    const above = folder === "" ? undefined : outermostPackage(cx, folderOf(folder));
    return above ?? (packageIn(cx, folder) && folder);
  });
}

/** What is published for the code in a folder. Packages that merely lie side by side in one tree share nothing. */
export const publishedFor = (cx: Linker, folder: string, key: string): readonly Decl[] =>
  cx.index.published(key, (paths) => {
    const home = outermostPackage(cx, folder);
    return paths.filter((path) => (outermostPackage(cx, folderOf(path)) ?? home) === home);
  });

const GLOBAL_OBJECTS = ["globalThis", "window", "global", "self"];

/** The external name of the global object is this, followed by the folder from which it is seen. */
const GLOBAL_MARK = "global:";

export const isGlobalObject = ({ name }: External): boolean => name.startsWith(GLOBAL_MARK);

function ambientName(cx: Linker, folder: string, name: string, space: number): Meaning {
  const declared = publishedFor(cx, folder, ambientKey(name)).filter(({ spaces }) => spaces & space);
  if (declared.length > 0) return found(declared);
  if (space & Space.Value && publishedFor(cx, folder, assignedGlobalKey(name)).length > 0) return undefined;
  return external(GLOBAL_OBJECTS.includes(name) ? GLOBAL_MARK + folder : name);
}

/** A member of the global object is a global name, or one that the project adds to `Window`. */
export function globalMember(cx: Linker, object: External, name: string, space: number): Meaning {
  const folder = object.name.slice(GLOBAL_MARK.length);
  const added = memberOf(cx, asInstance(valueOf(cx, ambientName(cx, folder, "Window", Space.Type))), name, space);
  return added?.kind === "found" ? added : (builtin(cx, name, space) ?? ambientName(cx, folder, name, space));
}

/**
 * A name that no scope declares is another script's, an ambient declaration's, or else the host's. Scripts that are
 * never loaded together may each declare a name, so it must be the only one in the project or in the folder.
 */
export function globalName(cx: Linker, file: Outline, name: string, space: number): Meaning {
  // An import that leads nowhere still hides the global of its name.
  if (cx.index.members(file.root, name).some(({ kind }) => kind === "import")) return undefined;
  const standard = builtin(cx, name, space) ?? autoImported(cx, file, name, space);
  if (standard) return standard;
  const folder = folderOf(file.path);
  const scripts = publishedFor(cx, folder, scriptKey(name)).filter(({ spaces }) => spaces & space);
  if (scripts.length === 0) return ambientName(cx, folder, name, space);
  // A module sees a script's name only if some page loads both, which no file says.
  const ambient = has(file.root, MODULE) ? ambientName(cx, folder, name, space) : undefined;
  if (ambient) return ambient.kind === "found" ? ambient : undefined;
  const neighbours = scripts.filter((decl) => folderOf(decl.file.path) === folder);
  const candidates = neighbours.length > 0 ? neighbours : scripts;
  const isOne = candidates.every((decl) => decl.file === candidates[0]!.file || decl.kind === "namespace");
  return isOne ? found(candidates) : undefined;
}
