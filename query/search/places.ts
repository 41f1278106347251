/** What a query points at outright: the definitions of a name, the frames of a stack trace, and files that it names. */
import { posix } from "node:path";
import { groupBy } from "../../schema/group.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { isTypeKind } from "../../schema/vocabulary.ts";
import type { Graph } from "../core/graph.ts";
import { sql } from "../core/sql.ts";
import { symbolsByName } from "../core/symbols.ts";
import type { Catalog } from "./catalog.ts";
import { QUALIFIER, type Frame, type Question } from "./question.ts";

export interface Place extends Frame {
  /** 1 for the definition of a type, and for the innermost frame. */
  readonly strength: number;
  readonly is_test?: boolean;
}

export interface Pointers {
  readonly places: readonly Place[];
  /** By path: the files whose path is written out, as in a link. 1 if no other file fits. */
  readonly cited: ReadonlyMap<string, number>;
  /** By path: the files that define a name in a sentence. 1 for each name that one file alone defines. */
  readonly mentioned: ReadonlyMap<string, number>;
}

const FRAME_DECAY = 0.6;

function strengthOf({ kind, is_declaration }: SymbolRow): number {
  if (is_declaration || kind === "field" || kind === "namespace") return 0.2;
  return isTypeKind(kind) ? 1 : 0.6;
}

/** For a name that the project passes on from a dependency, that line is as near to a definition as there is. */
const readPassedOn = async (graph: Graph): Promise<Map<string, Place[]>> =>
  groupBy(
    await graph.rows<Place & { name: string }>(sql`
      SELECT coalesce(alias, name) AS name, path, line, 1 AS strength FROM imports
      WHERE is_reexport AND target_path IS NULL
      ORDER BY path, line`),
    ({ name }) => name,
  );

/** For each name, in turn. A name is given by its segments. */
async function definitions(graph: Graph, names: readonly (readonly string[])[]): Promise<Place[][]> {
  const simpleNames = names.map((name) => name.at(-1)!);
  const byName = groupBy(await graph.lookup(symbolsByName, simpleNames), ({ name }) => name);
  return Promise.all(
    names.map(async (name) => {
      const fits = ({ path, qualified_name }: SymbolRow): boolean => {
        const around = [...path.split(/[/.]/), ...qualified_name.split(QUALIFIER)];
        return name.slice(0, -1).every((qualifier) => around.includes(qualifier));
      };
      const symbols = (byName.get(name.at(-1)!) ?? []).filter(fits);
      if (symbols.length > 0) return symbols.map((symbol) => ({ ...symbol, strength: strengthOf(symbol) }));
      return (await graph.memo(readPassedOn)).get(name.at(-1)!) ?? [];
    }),
  );
}

function sharedTail(a: string, b: string): number {
  const [first, second] = [a.split("/").reverse(), b.split("/").reverse()];
  const differs = first.findIndex((segment, index) => segment !== second[index]);
  return differs < 0 ? first.length : differs;
}

/** A path in a query may come from another machine, so that it shares only its end with the project's. */
function fileFinder({ files }: Catalog, { frames, paths }: Question): (written: string) => string[] {
  const names = new Set([...frames.map(({ path }) => path), ...paths].map((path) => posix.basename(path)));
  const candidates =
    names.size > 0 ? files.filter(({ path, chunks }) => chunks > 0 && names.has(posix.basename(path))) : [];
  return (written) => {
    // The same name in another folder is a library's file.
    const least = (path: string): number => (written.includes("/") && path.includes("/") ? 2 : 1);
    const shared = candidates.map(({ path }) => ({ path, tail: sharedTail(path, written) }));
    const longest = shared.reduce((most, { tail }) => Math.max(most, tail), 0);
    return shared.filter(({ path, tail }) => tail >= Math.max(longest, least(path))).map(({ path }) => path);
  };
}

export async function pointersOf(graph: Graph, catalog: Catalog, question: Question): Promise<Pointers> {
  const { name, identifiers, frames, paths } = question;
  const filesAt = fileFinder(catalog, question);
  const [cited, mentioned] = [new Map<string, number>(), new Map<string, number>()];
  const mention = (path: string, share: number): unknown => mentioned.set(path, share + (mentioned.get(path) ?? 0));
  for (const files of paths.map(filesAt)) {
    for (const path of files) cited.set(path, Math.max(1 / files.length, cited.get(path) ?? 0));
  }
  if (name) return { places: (await definitions(graph, [name])).flat(), cited, mentioned };

  const names = identifiers.map((word) => [word]);
  for (const places of await definitions(graph, names)) {
    const inCode = places.filter((place) => !place.is_test);
    const byPath = groupBy(inCode, (place) => place.path);
    for (const [path, own] of byPath) {
      mention(path, own.reduce((most, { strength }) => Math.max(most, strength), 0) / byPath.size);
    }
  }
  const places = frames
    .map(({ path, line }) => ({ files: filesAt(path), line }))
    .filter(({ files }) => files.length > 0)
    .flatMap(({ files, line }, depth) =>
      files.map((path) => ({ path, line, strength: FRAME_DECAY ** depth / files.length })),
    );
  return { places, cited, mentioned };
}
