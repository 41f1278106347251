/**
 * The routes that a change adds or takes away, and the requests that it leaves without one.
 *
 * The graph has the routes of one side of the change at most, and a URL is put together from several files. So the
 * changed files, and those whose routes may take a constant from them, are linked again in memory as they were and as they
 * are. The rest of the wiring is the graph's.
 */
import type { WiringRow } from "../../schema/tables/frameworks.ts";
import { isValueKind } from "../../schema/vocabulary.ts";
import type { Graph } from "../core/graph.ts";
import type { Host, Rewiring } from "../core/host.ts";
import { pathsIn } from "../core/items.ts";
import { handlerIdOf, titleOf } from "../core/routes.ts";
import { isOneOf, sql } from "../core/sql.ts";
import type { ApiChange } from "./api-changes.ts";
import type { Use } from "./outside-code.ts";
import { latest, type SymbolDiff, type VersionPair } from "./symbol-diff.ts";
import { twoVersions } from "./two-versions.ts";

export interface RouteChanges {
  readonly changes: ApiChange[];
  readonly stranded: Use[];
  /** Those of the routes that are gone or moved. Their tests are affected, though their code is not. */
  readonly handlers: string[];
}

/** Most edits are inside a function, and touch no string, no decorator and no line that the wiring cites. */
function mayRewire({ before, after }: VersionPair, isWired: boolean): boolean {
  if (before?.path !== after?.path) return true;
  const [old, now] = [before!, after!].map(({ text }) => new Set(text.split("\n"))) as [Set<string>, Set<string>];
  const edited = [...[...old].filter((line) => !now.has(line)), ...[...now].filter((line) => !old.has(line))];
  return isWired || edited.some((line) => /["'`]\S*["'`]|^\s*(@|#\[)/.test(line));
}

function compare({ before, after, stranded }: Rewiring): RouteChanges {
  const only = (these: Rewiring["before"], those: Rewiring["before"]): Rewiring["before"] => {
    const shapeOf = (route: Rewiring["before"][number]): string => titleOf(route).replace(/\{\w*\}/g, "{}");
    const others = new Set(those.map(shapeOf));
    return these.filter((route) => !others.has(shapeOf(route)) && others.add(shapeOf(route)));
  };
  const added = new Set(only(after, before));
  const lost = only(before, after).map((old): ApiChange => {
    const heir = [...added].find(({ handler_id }) => handler_id === old.handler_id && old.first_line === null);
    if (heir) added.delete(heir);
    const { path, line } = heir ?? old;
    const [was, is] = [titleOf(old), heir && titleOf(heir)];
    return {
      change: heir ? "renamed" : "removed",
      symbol: is ?? was,
      is_route: true,
      path,
      line,
      before: was,
      after: is,
    };
  });
  const gained = [...added].map(({ path, line, ...route }): ApiChange => {
    return {
      change: "added",
      symbol: titleOf(route),
      is_route: true,
      path,
      line,
      before: undefined,
      after: titleOf(route),
    };
  });
  return {
    changes: [...lost, ...gained],
    handlers: only(before, after).flatMap((route) => handlerIdOf(route) ?? []),
    stranded: stranded.map(({ path, line, is_certain, route }) => ({
      symbol: titleOf(route),
      path,
      line,
      written: "",
      is_certain,
    })),
  };
}

export async function routeChangesOf(
  graph: Graph,
  host: Host,
  pairs: readonly VersionPair[],
  { changes, changedTops }: SymbolDiff,
): Promise<RouteChanges> {
  const wiring = await graph.rows<WiringRow & { is_test: boolean }>(sql`
    SELECT w.*, is_test FROM wiring w JOIN files f ON f.path = w.file
    WHERE w.kind = 'request' OR NOT is_test ORDER BY ALL`);
  const wired = new Set(wiring.filter(({ kind }) => kind === "route" || kind === "mount").map(({ file }) => file));
  const pathOf = ({ before, after }: VersionPair): string => (before ?? after)!.path;
  if (wired.size === 0 || !pairs.some((pair) => mayRewire(pair, wired.has(pathOf(pair)))))
    return { changes: [], stranded: [], handlers: [] };

  const withValues = [...changedTops, ...pathsIn(changes.map(latest).filter(({ kind }) => isValueKind(kind)))];
  const users = await graph.column<string>(sql`
    SELECT path FROM imports WHERE ${isOneOf("target_path", withValues)}
    UNION SELECT r.path FROM refs r JOIN symbols s ON s.id = r.target_id WHERE ${isOneOf("s.path", withValues)}`);
  const linked = users.filter((path) => wired.has(path));
  return compare(await host.rewire({ wiring, ...(await twoVersions(graph, pairs, { linked })) }));
}
