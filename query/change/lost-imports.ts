/** A graph from after a file's deletion has only its name to go by. Linking the importers as they were tells for certain. */
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { pathsIn } from "../core/items.ts";
import { hasTrait, languageOfPath, languagesIn } from "../core/languages.ts";
import { importsOfGone, type Use } from "./outside-code.ts";
import type { VersionPair } from "./symbol-diff.ts";
import { twoVersions } from "./two-versions.ts";

const MOST_LINKED_FILES = 100;

/** Whether an import starts with a word that is nowhere in a file's path, as `encoding/json` does for `util/json.go`. */
function startsElsewhere({ written, symbol: path }: Use): boolean {
  const first = /^\w[\w-]*/.exec(written)?.[0];
  return first !== undefined && !path.split(/[./]/).includes(first);
}

export async function lostImports(
  graph: Graph,
  host: Host,
  pairs: readonly VersionPair[],
  gone: readonly string[],
): Promise<Use[]> {
  const uses = await importsOfGone(graph, gone);
  const linked = pathsIn(uses.filter(({ is_certain }) => !is_certain)).slice(0, MOST_LINKED_FILES);
  if (linked.length === 0) return uses;
  const { before } = await host.relink(await twoVersions(graph, pairs, { linked }));
  const languages = await languagesIn(graph);
  return uses.flatMap((use) => {
    if (use.is_certain) return use;
    const oldPath = pairs.find(({ after }) => after?.path === use.path)?.before?.path ?? use.path;
    const earlier = before.imports.filter(({ path, specifier }) => path === oldPath && specifier === use.written);
    if (earlier.some(({ target_path }) => target_path === use.symbol)) return { ...use, is_certain: true };
    const wasOutside = earlier.length > 0 && earlier.every(({ target_path }) => target_path === null);
    // Where an import names a package, a file of that name says nothing.
    const namesPackage = hasTrait(languages, languageOfPath(languages, use.path)?.name, "named_by_package");
    return wasOutside && (namesPackage || startsElsewhere(use)) ? [] : use;
  });
}
