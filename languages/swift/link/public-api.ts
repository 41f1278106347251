/** What the users of a package can reach, and which code has no such users. */
import type { Linker, PublicApi } from "../../evaluator/policy.ts";
import { isAside } from "../../evaluator/public-api.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, has, type Outline } from "../../facts/model.ts";
import { isManifest, moduleAt } from "./modules.ts";
import { isOutside, ownerOf } from "./types.ts";

/** A program, a plug-in or a macro. */
export function isApplication(cx: Linker, { path }: Outline): boolean {
  const module = moduleAt(cx, path);
  return module !== undefined && module.kind !== "target" && module.kind !== "testTarget";
}

export const publicApi: PublicApi = {
  rule: "what is `public` or `open`, outside the programs, plug-ins and macros of a package",
  hasPayloads: true,
  isEntry: (cx, file) => !isManifest(file.path) && !isAside(folderOf(file.path)) && !isApplication(cx, file),
  // What an extension adds to a type from outside is reached through no type of the project.
  globals: (cx, file, own) =>
    publicApi.isEntry(cx, file)
      ? own.symbols.filter(
          (decl) => decl.parent!.kind === "impl" && has(decl, Flag.Exported) && isOutside(ownerOf(cx, decl)),
        )
      : [],
};
