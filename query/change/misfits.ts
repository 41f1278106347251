/**
 * The calls that fitted a function's parameters before a change, and do not now. The graph tells where it is called,
 * and the working tree how. A call that seems not to have fitted before has more to it than is seen, and is left alone.
 */
import type { CallShape, Parameter } from "../../schema/call-shapes.ts";
import { groupBy } from "../../schema/group.ts";
import type { RefRow, SymbolRow } from "../../schema/tables/code.ts";
import { dependenciesBy } from "../../schema/tables/dependencies.ts";
import { hasTraitSql } from "../../schema/tables/languages.ts";
import { crossRefsTo } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { byPlace, distinct } from "../core/items.ts";
import { excerpt, linesOf, storedText } from "../core/source.ts";
import { rawSql, sql, stringSet } from "../core/sql.ts";
import { inEachRepository, placedIn, type Placed } from "../core/workspace.ts";
import { calleesAmong, madeBy, type Callee, type ShapesOf } from "./changed-callees.ts";
import { outdatedAmong } from "./changed-code.ts";
import { mismatchOf, shiftOf, takesLess, type Mismatch } from "./fit.ts";
import { linesNow } from "./leftovers.ts";
import type { SymbolChange, VersionPair } from "./symbol-diff.ts";
import { unboundFrom } from "./unbound.ts";

const MOST_READ_FILES = 500;

export interface Misfit extends Placed {
  symbol: string;
  path: string;
  line: number;
  text: string;
  problem: string;
  signature: string;
  /** False where the callee is only inferred, or the language may let the call pass. */
  is_certain: boolean;
}

/** `is_sure`: the graph names this very function, and not just its class. */
type Site = Pick<RefRow, "path" | "line" | "name" | "source_id" | "resolution"> &
  Placed & { id: string; col: number; is_sure?: boolean };

/** Where no overload fits, a graph from after the change has the call as unresolved, or as a call of the class. */
async function sitesOf(graph: Graph, callees: readonly Callee[]): Promise<Site[]> {
  const ids = callees.flatMap((callee) => callee.ids);
  const here = await graph.rows<Site>(sql`
    WITH ways AS (
      SELECT value AS target_id, value AS id FROM (${stringSet(ids)})
      UNION SELECT dependent, dependency FROM ${rawSql(dependenciesBy("constructor", "inherited"))}
      WHERE dependency IN (${stringSet(ids)})
    )
    SELECT path, line, col, name, source_id, resolution, id, starts_with(target_id, 'fn_') AS is_sure
    FROM refs JOIN ways USING (target_id)
    WHERE kind = 'call' OR (kind = 'type' AND path IN (
      SELECT path FROM files WHERE ${rawSql(hasTraitSql("language", "constructing_declarations"))})
      AND (path, line, col) NOT IN (SELECT (path, line, col) FROM refs WHERE kind = 'call'))
    UNION ALL
    SELECT r.path, r.line, col, r.name, source_id, resolution, s.id, false
    FROM refs r JOIN files f USING (path) JOIN symbols s ON s.name = r.name AND s.family = f.family
    WHERE resolution = 'unresolved' AND r.kind = 'call' AND s.id IN (${stringSet(ids)})
      AND r.path IN (SELECT refs.path FROM refs JOIN symbols near ON near.id = target_id WHERE near.path = s.path UNION SELECT s.path)
      AND NOT EXISTS (FROM refs WHERE resolution IN ('external', 'inferred') AND name = r.name)
    ORDER BY ALL`);
  const abroad = (await crossRefsTo(graph, ids)).filter(({ kind }) => kind === "call");
  return [...here, ...abroad.map((row): Site => ({ ...row, id: row.dependency, resolution: "scope" }))];
}

/** The calls that such a graph no longer binds, as they were bound. An older graph still has them. */
async function looseSitesOf(
  graph: Graph,
  host: Host,
  pairs: readonly VersionPair[],
  callees: readonly Callee[],
): Promise<Site[]> {
  const symbols = callees.flatMap(({ earlier }) => earlier);
  const calls = (await unboundFrom(graph, host, pairs, symbols, "calls")).unbound.filter(
    ({ ref }) => ref.kind === "call",
  );
  const outdated = await outdatedAmong(graph, distinct(calls.map(({ ref }) => ref.path)));
  return calls
    .filter(({ ref }) => !outdated.includes(ref.path))
    .map(({ ref, symbol, resolution }) => ({
      ...ref,
      id: callees.find(({ earlier }) => earlier.includes(symbol))!.ids[0]!,
      resolution: ref.resolution === "external" ? "unresolved" : resolution,
    }));
}

/** Ends the text before a method's name, where that is called on its type and given its receiver: `Base.run(self)`. */
const AFTER_TYPE = /(\b_*\p{Lu}\w*|>)(\.|::)$/u;

/** `isUntouched`: the change left the code around the call as it was. */
function mismatchAt(call: CallShape, followsType: boolean, isUntouched: boolean, callee: Callee): Mismatch | undefined {
  const { before, after, symbol, names } = callee;
  // In `Outer.Inner(1)`, the name after the type is a class's.
  const isOnType = followsType && (madeBy(symbol) === null || names.includes(call.name));
  // How many parameters the receiver may fill, the likelier first.
  const offsetsOf = ([first]: readonly Parameter[]): number[] =>
    !first?.receives ? [0] : first.receives === "instance" && isOnType ? [0, 1] : [1];
  const allFitted = before
    .flatMap((old) => offsetsOf(old).map((offset) => ({ old, offset })))
    .filter(({ old, offset }) => !mismatchOf(old.slice(offset), call));
  const [fitted] = allFitted;
  if (!fitted) return undefined;
  const isExplicit = fitted.old[0]?.receives ? fitted.offset === 0 : callee.tookAnything && isOnType;
  const lists = after.map((now) => now.slice(now[0]?.receives && !isExplicit ? 1 : 0));
  const fitting = lists.filter((now) => !mismatchOf(now, call));
  if (fitting.length === 0) return mismatchOf(lists[0]!, call);
  const shifts = allFitted.flatMap(({ old, offset }) => fitting.map((now) => shiftOf(old.slice(offset), now, call)));
  return isUntouched && !shifts.includes(undefined) ? { problem: shifts[0]!, isCertain: false } : undefined;
}

async function misfitsIn(
  graph: Graph,
  sites: readonly Site[],
  callees: readonly Callee[],
  shapesOf: ShapesOf,
  isUntouched: (path: string, call: CallShape) => boolean,
): Promise<Misfit[]> {
  const byPath = [...groupBy(sites, ({ path }) => path)].slice(0, MOST_READ_FILES);
  const edited = await outdatedAmong(
    graph,
    byPath.map(([path]) => path),
  );
  const stored = await linesOf(graph, edited);
  const found = new Map<string, Misfit>();
  for (const [path, own] of byPath) {
    const lines = await linesNow(graph, path);
    const known = stored.get(path);
    const knownLines = new Set(known && (await storedText(graph, path))?.split("\n"));
    for (const call of (await shapesOf({ path, text: lines.join("\n") }))?.calls ?? []) {
      // In a file that was edited since, a call is known again by its line's text, or else by the code around it.
      const isSame = ({ line, col }: Site): boolean =>
        col === call.col && (known ? known.at(line - 1) === lines[call.line - 1] : line === call.line);
      const namesakes = own.filter(({ name }) => name === call.name);
      const isEdited = known !== undefined && !knownLines.has(lines[call.line - 1]!);
      const site =
        namesakes.find(isSame) ?? namesakes.find(({ source_id }) => isEdited && source_id === call.source_id);
      // A class with a constructor of its own making may also seem to inherit one.
      const fitting = callees.filter(({ ids }) => namesakes.some((each) => isSame(each) && ids.includes(each.id)));
      const callee =
        fitting.find(({ symbol }) => symbol.name === call.name) ??
        callees.find(({ ids }) => site && ids.includes(site.id));
      const followsType = site?.resolution === "scope" && AFTER_TYPE.test(lines[call.line - 1]!.slice(0, call.col - 1));
      const mismatch = callee && mismatchAt(call, followsType, isUntouched(path, call), callee);
      if (!site || !mismatch) continue;
      const isCopy = call.mayCopy && !site.is_sure && madeBy(callee.symbol) !== null;
      // What an heir took before is not known, and nor is whether it takes this constructor now.
      const isGuess = isCopy || callee.isWrappedAnew || (callee.tookAnything && call.name !== callee.symbol.name);
      const isBound = isSame(site) && site.resolution !== "inferred" && site.resolution !== "unresolved";
      found.set(`${path} ${call.line} ${call.col}`, {
        ...{
          symbol: callee.symbol.qualified_name,
          path,
          line: call.line,
          text: excerpt(lines[call.line - 1], call.col),
        },
        ...{ problem: mismatch.problem, signature: callee.symbol.signature },
        is_certain: isBound && mismatch.isCertain && !isGuess,
      });
    }
  }
  return [...found.values()].sort(byPlace);
}

/** `narrowed` are the functions and classes, as they are now, that no longer take all that they took. */
export async function misfitsOf(
  graph: Graph,
  host: Host,
  changes: readonly SymbolChange[],
  pairs: readonly VersionPair[],
  shapesOf: ShapesOf,
): Promise<{ misfit_calls: Misfit[]; narrowed: SymbolRow[] }> {
  const callees = await calleesAmong(graph, host, changes, pairs, shapesOf);
  if (callees.length === 0) return { misfit_calls: [], narrowed: [] };
  const sites = (await Promise.all([looseSitesOf(graph, host, pairs, callees), sitesOf(graph, callees)])).flat();
  const touched = new Set(changes.map(({ after }) => after?.id));
  const isUntouched = (path: string, { source_id }: CallShape): boolean =>
    !pairs.some(({ after }) => after?.path === path) ||
    (source_id?.startsWith("fn_") === true && !touched.has(source_id));
  const misfits = await inEachRepository(graph, sites, async (there, own) =>
    (await misfitsIn(there, own, callees, shapesOf, isUntouched)).map((misfit) => placedIn(there, misfit)),
  );
  return {
    misfit_calls: misfits.sort((a, b) => Number(b.is_certain) - Number(a.is_certain)),
    narrowed: callees.filter(({ before, after }) => takesLess(before, after)).map(({ symbol }) => symbol),
  };
}
