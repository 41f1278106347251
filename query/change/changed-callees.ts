/** The functions and classes whose parameters a change may have altered, with what each took and takes. */
import { isDeepStrictEqual } from "node:util";
import type { CallShapes, Parameter, SourceText } from "../../schema/call-shapes.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { distinct } from "../core/items.ts";
import { madeConstructorsOf, type Made } from "./made-constructors.ts";
import type { SymbolChange, VersionPair } from "./symbol-diff.ts";

/** With the parameters of all its overloads. */
export interface Callee {
  readonly symbol: SymbolRow;
  /** As it was, with its overloads. */
  readonly earlier: readonly SymbolRow[];
  readonly ids: readonly string[];
  /** Those of its overloads that are functions. */
  readonly names: readonly string[];
  readonly before: readonly (readonly Parameter[])[];
  readonly after: readonly (readonly Parameter[])[];
  /** A new decorator may supply arguments. */
  readonly isWrappedAnew: boolean;
  /** It is a class that had no constructor of its own, and may have inherited any. */
  readonly tookAnything: boolean;
}

export type ShapesOf = (file: SourceText) => Promise<CallShapes | undefined>;

type Side = keyof VersionPair;
type Suspect = readonly [SymbolRow, SymbolRow | undefined];

interface Overload {
  readonly symbol: SymbolRow;
  readonly parameters: readonly Parameter[];
  readonly isDefault?: true;
}

const isClass = ({ id }: SymbolRow): boolean => id.startsWith("cls_");

/** The class that calling a symbol makes. */
export const madeBy = (symbol: SymbolRow): string | null =>
  symbol.kind === "constructor" ? symbol.parent_id : isClass(symbol) ? symbol.id : null;

/** A constructor that seems to have gone from one class to another is one deleted, and one added. */
const keptApart = ({ before, after }: SymbolChange): Partial<Record<Side, SymbolRow>>[] =>
  after?.kind === "constructor" && before && before.qualified_name !== after.qualified_name
    ? [{ before }, { after }]
    : [{ before, after }];

/** A constant of a type may be a variant with fields. */
const mayBeCalled = ({ id, kind, parent_id, signature, name }: SymbolRow): boolean =>
  id.startsWith("fn_") || (kind === "constant" && parent_id !== null && signature.startsWith(`${name}(`));

const functionsAmong = (changes: readonly SymbolChange[]): Suspect[] =>
  changes.flatMap(keptApart).flatMap(({ before: old, after: now }): Suspect[] =>
    // The calls of an overload that has a new name go to those that keep the old one.
    old && mayBeCalled(old) && old.signature !== now?.signature
      ? [[old, now?.name === old.name ? now : undefined]]
      : [],
  );

/** The classes whose headings, fields or set of constructors changed. */
function classesAmong(changes: readonly SymbolChange[], pairs: readonly VersionPair[]): Suspect[] {
  const touched = new Set(
    changes.flatMap(keptApart).map(({ before, after }) => {
      const { id, kind, parent_id } = (after ?? before)!;
      return kind === "field" || (kind === "constructor" && !before) ? parent_id : id;
    }),
  );
  const classesIn = (side: Side): SymbolRow[] =>
    pairs.flatMap((pair) => pair[side]?.symbols ?? []).filter((symbol) => isClass(symbol) && touched.has(symbol.id));
  const present = new Map(classesIn("after").map((symbol) => [symbol.id, symbol]));
  return classesIn("before").flatMap((old): Suspect[] => (present.has(old.id) ? [[old, present.get(old.id)]] : []));
}

async function overloadsOf(
  sought: SymbolRow,
  versions: readonly VersionPair[Side][],
  shapesOf: ShapesOf,
  fromFields: Made[Side],
): Promise<Overload[]> {
  const { qualified_name, module_id } = sought;
  const made = madeBy(sought);
  const [written, defaults]: [Overload[], Overload[]] = [[], []];
  for (const version of versions.filter((each) => each !== undefined)) {
    const namesakes = version.symbols.filter(
      (each) =>
        each.qualified_name === qualified_name ||
        (made !== null && each.id === made) ||
        (made === sought.id && madeBy(each) === made),
    );
    // A prototype lies in another module than its definition, and has the defaults.
    for (const symbol of namesakes.filter((each) => each.module_id === module_id || each.is_declaration)) {
      const shapes = await shapesOf(version);
      const parameters = shapes?.parameters.get(symbol.id) ?? fromFields.get(symbol.id)?.parameters;
      const otherwise = shapes?.defaults.get(symbol.id);
      if (parameters) written.push({ symbol, parameters });
      else if (otherwise) defaults.push({ symbol, parameters: otherwise, isDefault: true });
    }
  }
  return written.length > 0 ? written : defaults;
}

const parametersOf = (overloads: readonly Overload[]): Callee["before"] =>
  overloads.map(({ parameters }) => parameters);

function calleeOf([old, now]: Suspect, before: readonly Overload[], after: readonly Overload[]): Callee[] {
  const [first] = after;
  // A struct without constructors may be given its fields.
  if (before.length === 0 || !first || (first.isDefault && first.symbol.kind !== "class")) return [];
  if (isClass(old)) {
    // A change of its written constructors is theirs.
    const [was, is] = [before, after].map((all) => all.find(({ symbol }) => symbol.id === old.id)?.parameters);
    if (!was || isDeepStrictEqual(was, is)) return [];
  }
  const symbols = after.map(({ symbol }) => symbol);
  return [
    {
      symbol: now ?? first.symbol,
      earlier: before.map(({ symbol }) => symbol),
      ids: distinct([old, ...symbols].map(({ id }) => id)),
      names: symbols.filter((symbol) => !isClass(symbol)).map(({ name }) => name),
      before: parametersOf(before),
      after: parametersOf(after),
      isWrappedAnew: now !== undefined && !isClass(now) && now.decorators !== old.decorators,
      tookAnything: before.some(({ isDefault, parameters }) => isDefault && parameters.length > 0),
    },
  ];
}

export async function calleesAmong(
  graph: Graph,
  host: Host,
  changes: readonly SymbolChange[],
  pairs: readonly VersionPair[],
  shapesOf: ShapesOf,
): Promise<Callee[]> {
  const classes = classesAmong(changes, pairs);
  const touched = classes.map(([{ id }]) => id);
  const made = await madeConstructorsOf(graph, host, pairs, touched);
  const callees: Callee[] = [];
  for (const suspect of [...functionsAmong(changes), ...classes]) {
    const overloadsIn = (side: Side, sought: SymbolRow): Promise<Overload[]> =>
      overloadsOf(
        sought,
        pairs.map((pair) => pair[side]),
        shapesOf,
        made[side],
      );
    const [old, now = old] = suspect;
    callees.push(...calleeOf(suspect, await overloadsIn("before", old), await overloadsIn("after", now)));
  }
  // An heir has the fields of its bases, and so changes with them.
  const heirs = [...made.after].flatMap(([id, now]) => {
    const old = made.before.get(id);
    return old && !touched.includes(id) ? calleeOf([old.symbol, now.symbol], [old], [now]) : [];
  });
  return [...callees, ...heirs];
}
