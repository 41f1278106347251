/** Looks up qualified names as documents write them: whole, by their tail, through re-exports and through bases. */
import { groupBy, memoise } from "../../../schema/group.ts";
import type { SymbolTarget, Targets } from "./targets.ts";

type Segments = readonly string[];
type Module = Targets["modules"][number];

export interface Named extends SymbolTarget {
  readonly module: Segments;
  /** The containers between the module and the name. */
  readonly owners: Segments;
}

export interface NameIndex {
  readonly foreign: ReadonlySet<string>;
  readonly parameters: ReadonlySet<string>;
  symbolsNamed(name: string): readonly Named[];
  /** With `byInstance`, `reply.send` may also mean `Reply.send`. */
  qualified(segments: Segments, byInstance?: boolean): readonly Named[];
  module(segments: Segments): Module | undefined;
}

export const segmentsOf = (name: string): string[] => name.split(/::|->|[./#]/).filter(Boolean);

const startsWith = (whole: Segments, head: Segments): boolean => head.every((part, at) => whole[at] === part);
const endsWith = (whole: Segments, tail: Segments): boolean => startsWith(whole.slice(-tail.length), tail);
const folded = (name: string): string => name.replaceAll("_", "").toLowerCase();

/** The result of the first way that has any. */
function firstFound<Item>(...ways: (() => readonly Item[])[]): readonly Item[] {
  for (const way of ways) {
    const found = way();
    if (found.length > 0) return found;
  }
  return [];
}

export function nameIndex(targets: Targets): NameIndex {
  const moduleNames = new Map(targets.modules.map(({ id, name }) => [id, segmentsOf(name)]));
  const symbols = targets.symbols.map((symbol): Named =>
    Object.assign(symbol, {
      module: moduleNames.get(symbol.module_id) ?? [],
      owners: segmentsOf(symbol.qualified_name).slice(0, -1),
    }),
  );
  const byId = new Map(symbols.map((symbol) => [symbol.id, symbol]));
  const byName = groupBy(symbols, ({ name }) => name);
  const byFoldedName = groupBy(symbols, ({ name }) => folded(name));
  const bases = groupBy(targets.bases, ({ source_id }) => source_id);
  const reexports = groupBy(targets.reexports, ({ name }) => name);
  const modulesByName = groupBy(targets.modules, ({ id }) => moduleNames.get(id)!.at(-1) ?? "");
  const symbolsNamed = (name: string): readonly Named[] => byName.get(name) ?? [];
  // A large project has thousands of symbols of one name, which a look-up must not go through.
  const byContainer = memoise((name: string) =>
    groupBy(symbolsNamed(name), ({ module, owners }) => owners.at(-1) ?? module.at(-1)),
  );
  const namedIn = (container: string, name: string): readonly Named[] => byContainer(name).get(container) ?? [];
  const exportsNamed = memoise((name: string) =>
    symbolsNamed(name).filter(({ is_exported, owners }) => is_exported && owners.length === 0),
  );
  const isOffered = (name: string): boolean => symbolsNamed(name).some(({ is_reexported }) => is_reexported);
  const foreign = new Set(targets.foreign.map(({ name }) => name).filter((name) => !isOffered(name)));

  /** `json.loads` is not the project's `app.json.loads` where the project itself imports a `json` from outside. */
  const isTail = (whole: Segments, tail: Segments): boolean =>
    endsWith(whole, tail) && (whole.length === tail.length || !foreign.has(tail[0]!));

  /** The member of these types, or else of their nearest bases that have one. */
  function member(types: readonly Named[], name: string, seen = new Set<Named>()): readonly Named[] {
    const fresh = types.filter((type) => !seen.has(type) && seen.add(type));
    const ownOf = (type: Named): Named[] =>
      namedIn(type.name, name).filter(({ owners, module_id }) => owners.length > 0 && module_id === type.module_id);
    const above = fresh.flatMap((type) =>
      (bases.get(type.id) ?? []).flatMap(({ target_id }) => byId.get(target_id) ?? []),
    );
    return firstFound(
      () => fresh.flatMap(ownOf),
      () => (above.length > 0 ? member(above, name, seen) : []),
    );
  }

  function qualified(segments: Segments, byInstance = false): readonly Named[] {
    const name = segments.at(-1)!;
    const qualifier = segments.slice(0, -1);
    if (qualifier.length === 0) return foreign.has(name) ? [] : symbolsNamed(name);
    const [only] = qualifier.length === 1 && !foreign.has(qualifier[0]!) ? qualifier : [];
    return firstFound(
      () => namedIn(qualifier.at(-1)!, name).filter(({ module, owners }) => isTail([...module, ...owners], qualifier)),
      () =>
        (reexports.get(name) ?? [])
          .filter(({ module_id }) => isTail(moduleNames.get(module_id) ?? [], qualifier))
          .flatMap(({ target_id }) => byId.get(target_id) ?? []),
      () => member(qualified(qualifier), name),
      // A package offers much of what the modules below it define, in ways that leave no named import.
      () => exportsNamed(name).filter(({ module }) => startsWith(module, qualifier)),
      () => (byInstance && only ? member(byFoldedName.get(folded(only)) ?? [], name) : []),
    );
  }

  function module(segments: Segments): Module | undefined {
    const namesakes = modulesByName.get(segments.at(-1)!) ?? [];
    const tails = namesakes.filter(({ id }) => isTail(moduleNames.get(id)!, segments));
    const found = firstFound(
      () => tails.filter(({ id }) => moduleNames.get(id)!.length === segments.length),
      () => (segments.length > 1 ? tails : []),
    );
    return found.length === 1 ? found[0] : undefined;
  }

  const parameters = new Set(targets.parameters.map(({ name }) => name));
  return { foreign, parameters, symbolsNamed, qualified, module };
}
