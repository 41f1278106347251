/**
 * The methods that overrode another before a change, and that it has left behind. A graph from after the change no longer
 * has the tie, so the files with methods of those names are linked in memory, as they were and as they are.
 */
import type { Parameter } from "../../schema/call-shapes.ts";
import { groupBy } from "../../schema/group.ts";
import type { RelationRow, SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { byPlace, idsIn, pathsIn } from "../core/items.ts";
import { storedText } from "../core/source.ts";
import { sql, stringSet } from "../core/sql.ts";
import { symbolsByPath } from "../core/symbols.ts";
import type { Placed } from "../core/workspace.ts";
import type { ShapesOf } from "./changed-callees.ts";
import { refusalOf } from "./fit.ts";
import type { SymbolChange, VersionPair } from "./symbol-diff.ts";
import { twoVersions } from "./two-versions.ts";

const MOST_LINKED_FILES = 100;

/** Whether it says `override`, in a keyword, an annotation or a decorator, and not in the name of a parameter. */
const isMarked = ({ decorators, signature }: SymbolRow): boolean =>
  /\boverride\b(?!\()/i.test(`${decorators ?? ""} ${signature}`.replace(/\([^()]*\)/g, "()"));

export interface BrokenOverride extends Placed {
  symbol: string;
  path: string;
  line: number;
  /** Reads on after the symbol's name. */
  problem: string;
  /** False where the language may let it pass. */
  is_certain: boolean;
}

/** The files with methods of those names, first those whose types are related to the types in the methods' files. */
const holdersOf = (graph: Graph, methods: readonly SymbolRow[]): Promise<string[]> =>
  graph.column(sql`
    WITH RECURSIVE own AS (SELECT id FROM symbols WHERE path IN (${stringSet(pathsIn(methods))})),
    heirs(id) AS (FROM own UNION SELECT source_id FROM relations JOIN heirs ON id = target_id),
    bases(id) AS (FROM own UNION SELECT target_id FROM relations JOIN bases ON id = source_id)
    SELECT path FROM symbols
    WHERE kind = 'method' AND name IN (${stringSet(methods.map(({ name }) => name))})
      AND family IN (${stringSet(methods.map(({ family }) => family))})
    GROUP BY path ORDER BY bool_or(parent_id IN (FROM heirs UNION FROM bases)) DESC NULLS LAST, path
    LIMIT ${MOST_LINKED_FILES}`);

interface Method {
  readonly symbol: SymbolRow;
  readonly parameters: readonly Parameter[];
  /** Whether it is an error for it to override nothing. */
  readonly mustOverride: boolean;
  readonly isAbstract: boolean;
  readonly mayTakeFewer: boolean;
}

interface Side {
  readonly symbols: ReadonlyMap<string, SymbolRow>;
  /** By the overriding method. */
  readonly overrides: ReadonlyMap<string, readonly RelationRow[]>;
  methodOf(symbol: SymbolRow | undefined): Promise<Method | undefined>;
}

async function sideOf(
  graph: Graph,
  changed: readonly VersionPair["before"][],
  others: readonly string[],
  relations: readonly RelationRow[],
  shapesOf: ShapesOf,
): Promise<Side> {
  const versions = changed.filter((version) => version !== undefined);
  const symbols = [...versions.flatMap((version) => version.symbols), ...(await graph.lookup(symbolsByPath, others))];
  return {
    symbols: new Map(symbols.map((symbol) => [symbol.id, symbol])),
    overrides: groupBy(
      relations.filter(({ kind }) => kind === "overrides"),
      ({ source_id }) => source_id,
    ),
    async methodOf(symbol) {
      if (!symbol) return undefined;
      const { id, path, qualified_name, is_out_of_line } = symbol;
      const version = versions.find((each) => each.path === path);
      const shapes = await shapesOf(version ?? { path, text: (await storedText(graph, path)) ?? "" });
      const parameters = shapes?.parameters.get(id);
      if (!shapes || !parameters) return undefined;
      // What is defined outside its class is marked where the class declares it.
      const headings = is_out_of_line
        ? symbols.filter((each) => each.qualified_name === qualified_name && each.is_declaration)
        : [symbol];
      const mustOverride = shapes.implementations.has(id) || (headings.length > 0 && headings.every(isMarked));
      return {
        symbol,
        parameters,
        mustOverride,
        isAbstract: shapes.abstracts.has(id),
        mayTakeFewer: shapes.overridesMayTakeFewer,
      };
    },
  };
}

/** A method and the one that it overrides. */
interface Tie<Each> {
  readonly heir: Each;
  readonly base: Each;
}

const refusalIn = ({ heir, base }: Tie<Method>): string | undefined =>
  refusalOf(base.parameters, heir.parameters, heir.mayTakeFewer);

type Fault = Pick<BrokenOverride, "problem" | "is_certain">;
type Found = Fault & { readonly at: SymbolRow };

/** `base` is undefined if it was deleted. */
function faultOf(was: Tie<Method>, heir: Method, base: Method | undefined, now: Side): Fault | undefined {
  const overridesSome = now.overrides.has(heir.symbol.id);
  const oldName = was.base.symbol.qualified_name;
  // If the base overrode a method too, the heir may now override that, be it a library's.
  const is_certain = heir.mustOverride && !was.base.mustOverride;
  if (!base)
    return overridesSome || !is_certain ? undefined : { problem: `overrides ${oldName}, which is gone`, is_certain };
  const { name, qualified_name } = base.symbol;
  if (name !== heir.symbol.name) {
    const isSibling = (each: SymbolRow): boolean => each.parent_id === heir.symbol.parent_id && each.name === name;
    const isReplaced = !heir.mustOverride && [...now.symbols.values()].some(isSibling);
    if (overridesSome || isReplaced) return undefined;
    // A new name may be that of a library's method.
    return name === was.base.symbol.name
      ? { problem: `no longer overrides ${qualified_name}`, is_certain: false }
      : { problem: `overrides ${oldName}, which is now named ${name}`, is_certain };
  }
  const refusal = refusalIn(was) ? undefined : refusalIn({ heir, base });
  const isTied = now.overrides.get(heir.symbol.id)?.some(({ target_id }) => target_id === base.symbol.id);
  // It may override another overload now.
  if (overridesSome && !isTied) return undefined;
  if (refusal)
    return {
      problem: `no longer fits ${qualified_name}, a call of which ${refusal}`,
      is_certain: heir.mustOverride && (is_certain || heir.symbol.signature !== was.heir.symbol.signature),
    };
  return isTied ? undefined : { problem: `no longer overrides ${qualified_name}`, is_certain: false };
}

/** Of a type that lost a method. It may be abstract itself, or have the method from a library's class. */
async function lackOf(
  lost: SymbolRow,
  bases: readonly (SymbolRow | undefined)[],
  now: Side,
): Promise<Found | undefined> {
  const type = now.symbols.get(lost.parent_id ?? "");
  const isBack = [...now.symbols.values()].some(({ qualified_name }) => qualified_name === lost.qualified_name);
  if (!type || isBack) return undefined;
  for (const base of bases) if (!(await now.methodOf(base))?.isAbstract) return undefined;
  return { at: type, problem: `no longer implements ${bases[0]!.qualified_name}`, is_certain: false };
}

export async function brokenOverridesOf(
  graph: Graph,
  host: Host,
  changes: readonly SymbolChange[],
  pairs: readonly VersionPair[],
  shapesOf: ShapesOf,
): Promise<BrokenOverride[]> {
  const suspects = changes.flatMap(({ before, after }) =>
    before?.kind === "method" && before.signature !== after?.signature ? [before] : [],
  );
  if (suspects.length === 0) return [];
  const changed = new Set(pairs.flatMap(({ before, after }) => [before?.path, after?.path]));
  const others = (await holdersOf(graph, suspects)).filter((path) => !changed.has(path));
  const linked = await host.relink(await twoVersions(graph, pairs, { linked: others }));
  const sideAt = (side: keyof VersionPair): Promise<Side> => {
    const versions = pairs.map((pair) => pair[side]);
    return sideOf(graph, versions, others, linked[side].relations, shapesOf);
  };
  const [old, now] = [await sideAt("before"), await sideAt("after")];

  // A method of another name in another type only happens to look alike.
  const isSame = ({ before, after }: SymbolChange): boolean =>
    before?.name === after?.name || before?.parent_id === after?.parent_id;
  const became = new Map(changes.map((change) => [change.before?.id, isSame(change) ? change.after : undefined]));
  const presentByName = groupBy(now.symbols.values(), ({ qualified_name }) => qualified_name);
  // The id of an overload may change with its neighbours.
  const presentOf = ({ id, path, qualified_name, signature }: SymbolRow): SymbolRow | undefined =>
    became.has(id)
      ? became.get(id)
      : presentByName
          .get(qualified_name)
          ?.find((each) => each.signature === signature && (each.path === path || changed.has(path)));

  const presentById = (id: string): SymbolRow | undefined =>
    old.symbols.has(id) ? presentOf(old.symbols.get(id)!) : undefined;

  async function foundAt(id: string, baseIds: readonly string[]): Promise<Found | undefined> {
    const [heir, present] = [await old.methodOf(old.symbols.get(id)), await now.methodOf(presentById(id))];
    if (!heir) return undefined;
    if (!present) return lackOf(heir.symbol, baseIds.map(presentById), now);
    for (const baseId of baseIds) {
      const base = await old.methodOf(old.symbols.get(baseId));
      const fault = base && faultOf({ heir, base }, present, await now.methodOf(presentById(baseId)), now);
      if (fault) return { at: present.symbol, ...fault };
    }
    return undefined;
  }

  const ids = new Set(idsIn(suspects));
  const broken: BrokenOverride[] = [];
  for (const [id, relations] of old.overrides) {
    const baseIds = relations.map(({ target_id }) => target_id);
    const found = [id, ...baseIds].some((each) => ids.has(each)) && (await foundAt(id, baseIds));
    if (!found) continue;
    const { at, ...fault } = found;
    broken.push({ symbol: at.qualified_name, path: at.path, line: at.line, ...fault });
  }
  return broken.sort((a, b) => Number(b.is_certain) - Number(a.is_certain) || byPlace(a, b));
}
