import { folderOf, inFolder } from "../facts/keys.ts";
import type { Outline } from "../facts/model.ts";
import { upward } from "../evaluator/paths.ts";
import type { Linker } from "../evaluator/policy.ts";

/** Whether a manifest of one of these names, in the folder of a file or above it, has a text that matches. */
export const isSaidAbove = (cx: Linker, file: Outline, names: readonly string[], said: RegExp): boolean =>
  upward(folderOf(file.path)).some((folder) =>
    cx.memo.cachedIn(cx.project, said.source, folder, () =>
      names.some((name) => said.test(cx.index.manifest(inFolder(folder, name)) ?? "")),
    ),
  );
