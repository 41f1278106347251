/**
 * Finds the manifests that are such only because another names them, as `"extends": "@shop/config/strict"` does.
 *
 * Where such a name leads is for the linker to work out. The scan takes each listed file of that base name whose text
 * looks the part. So nothing is read that git ignores, and a refresh notices these files as it does any other.
 */
import { join } from "node:path";
import { readText } from "../../project/decode.ts";
import { baseNameOf } from "../../languages/facts/keys.ts";
import { addTo } from "../../languages/facts/model.ts";
import { NAMED_MANIFESTS } from "../../languages/registry.ts";
import type { Examined, ScannedFile } from "./examine.ts";

/** Why a file cannot be read is told when it is parsed. */
function textOf(root: string, file: ScannedFile | undefined): string {
  try {
    return !file || file.skipped ? "" : readText(join(root, file.path));
  } catch {
    return "";
  }
}

/** Changes the entries in place. `asManifest` describes a file, if it may be read. */
export function addNamedManifests(
  root: string,
  entries: Examined[],
  asManifest: (path: string) => ScannedFile | undefined,
): void {
  for (const { names, namers, content, namesIn } of NAMED_MANIFESTS) {
    const wanted = new Set<string | RegExp>();
    const others = new Map<string, number[]>();
    entries.forEach(({ path, file }, at) => {
      if (!names.test(path)) return;
      if (file?.kind !== "manifest") addTo(others, baseNameOf(path), at);
      else if (namers.test(baseNameOf(path))) for (const name of namesIn(textOf(root, file))) wanted.add(name);
    });
    for (const name of wanted) {
      const matching = typeof name === "string" ? [name] : [...others.keys()].filter((other) => name.test(other));
      for (const at of matching.flatMap((other) => others.get(other) ?? [])) {
        const file = asManifest(entries[at]!.path);
        const text = textOf(root, file);
        if (!file || !content.test(text)) continue;
        entries[at] = { path: file.path, file };
        for (const further of namesIn(text)) wanted.add(further);
      }
    }
  }
}
