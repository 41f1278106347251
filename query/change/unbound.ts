/**
 * The references that a change cuts loose. A graph from after it, as in CI, has a call as unresolved or as external,
 * like many that were never bound, and any other use not at all. So the files that hold the names are linked in memory,
 * as they were and as they are.
 */
import { groupBy } from "../../schema/group.ts";
import type { ImportRow, RefRow, SymbolRow } from "../../schema/tables/code.ts";
import { hasTraitSql } from "../../schema/tables/languages.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { distinct, idsIn, pathsIn } from "../core/items.ts";
import { hasTrait, languageOfPath, languagesIn } from "../core/languages.ts";
import { rawSql, sql, stringSet } from "../core/sql.ts";
import { outdatedAmong } from "./changed-code.ts";
import type { Version, VersionPair } from "./symbol-diff.ts";
import { twoVersions } from "./two-versions.ts";

const MOST_LINKED_FILES = 100;
const WORD = /[\p{L}\p{N}_$]+/gu;

export interface Unbound {
  /** As the working tree has it. */
  readonly ref: RefRow;
  /** What it led to, and how that was known. */
  readonly symbol: SymbolRow;
  readonly resolution: RefRow["resolution"];
  /** False where something else may have the name now. */
  readonly is_certain: boolean;
}

export interface Rebinding {
  readonly unbound: readonly Unbound[];
  /** The references of those names that lead to something in the working tree, such as a method that is now inherited. */
  readonly bound: readonly RefRow[];
}

const isLoose = ({ target_id, resolution }: RefRow): boolean =>
  target_id === null || target_id.startsWith("mod_") || resolution === "inferred";

/** Any use of what is gone counts. Of a function that stays, only a call that the graph does not bind is a cause to look. */
type Sought = "uses" | "calls";

/** First those that use anything else of the symbols' files, and then their neighbours. */
function holdersOf(graph: Graph, symbols: readonly SymbolRow[], sought: Sought): Promise<string[]> {
  const names = distinct(symbols.map(({ name }) => name));
  const anyName = `(^|\\W)(${names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})($|\\W)`;
  const holding =
    sought === "uses"
      ? sql`SELECT path FROM contents WHERE regexp_matches(text, ${anyName})`
      : sql`SELECT path FROM refs WHERE kind = 'call' AND resolution = 'unresolved' AND name IN (${stringSet(names)})`;
  return graph.column(sql`
    WITH homes AS (${stringSet(pathsIn(symbols))})
    SELECT path FROM files
    WHERE kind = 'code' AND family IN (${stringSet(symbols.map(({ family }) => family))}) AND path IN (${holding})
    ORDER BY path IN (
      FROM homes UNION SELECT path FROM imports WHERE target_path IN (FROM homes)
      UNION SELECT r.path FROM refs r JOIN symbols s ON s.id = r.target_id WHERE s.path IN (FROM homes)
    ) DESC, parse_dirpath(path) IN (SELECT parse_dirpath(value) FROM homes) DESC, path
    LIMIT ${MOST_LINKED_FILES}`);
}

/** The references to some names in one version of a file. One that did not change has no `version`. */
interface Side {
  readonly refs: readonly RefRow[];
  readonly version: Version | undefined;
  readonly lines: readonly string[] | undefined;
}

const sideOf = (refs: readonly RefRow[] = [], version?: Version): Side => ({
  refs,
  version,
  lines: version?.text.split("\n").map((line) => line.trimEnd()),
});

/** A reference is known again by its line's text, and its place in that. */
function keyIn({ lines }: Side, { line, col }: RefRow): string {
  const text = lines?.[line - 1];
  return text === undefined ? `${line} ${col}` : `${text.length - col} ${text.trim()}`;
}

/** What a reference was. On a line that was edited, that is known only if all of its name led to one place. */
function earlierOf(ref: RefRow, old: Side, now: Side): RefRow | undefined {
  const namesakes = old.refs.filter(({ name }) => name === ref.name);
  const same = namesakes.filter((each) => keyIn(old, each) === keyIn(now, ref));
  const near = same.filter(({ source_id }) => source_id === ref.source_id);
  const [first, ...others] = near.length > 0 ? near : same.length > 0 ? same : namesakes;
  return others.every(({ target_id }) => target_id === first!.target_id) ? first : undefined;
}

/** Where the line of a reference now stands, in the same symbol. */
function placesOf(ref: RefRow, old: Side, { version, lines }: Side): RefRow[] {
  const text = old.lines?.[ref.line - 1];
  if (!version || !lines || text === undefined) return [ref];
  const around = version.symbols.find(({ id }) => id === ref.source_id);
  if (!around && !ref.source_id.startsWith("mod_")) return [];
  const first = around?.start_line ?? 1;
  // The same line in a function of the file is another's, and may name a local.
  const inner = around ? [] : version.symbols.filter(({ id }) => id.startsWith("fn_"));
  const isOwn = (line: number): boolean =>
    !inner.some(({ start_line, end_line }) => start_line <= line && line <= end_line);
  return lines
    .slice(first - 1, around?.end_line)
    .flatMap((line, index) =>
      line.trim() === text.trim() && isOwn(first + index)
        ? [{ ...ref, path: version.path, line: first + index, col: ref.col + line.length - text.length }]
        : [],
    );
}

/** Each reference that is loose now, or has no row any more, with what it was. */
function loosened(old: Side, now: Side): (readonly [RefRow, RefRow])[] {
  const taken = new Set(now.refs.map(({ line, col }) => `${line} ${col}`));
  const vanished = old.refs
    .filter(({ kind }) => kind !== "call" && kind !== "import")
    .flatMap((was) =>
      placesOf(was, old, now)
        .filter(({ line, col }) => !taken.has(`${line} ${col}`))
        .map((ref) => [{ ...ref, target_id: null, resolution: "external" }, was] as const),
    );
  const loose = now.refs.filter(isLoose).flatMap((ref) => {
    const was = earlierOf(ref, old, now);
    return was ? [[ref, was] as const] : [];
  });
  return [...loose, ...vanished].filter(([ref, was]) => ref.package === null && !isLoose(was));
}

/** The words of a file's new lines that are no references. They may declare a parameter or a local of that name. */
function newWords(old: Side, now: Side): Set<string> {
  const known = new Set(old.lines?.map((line) => line.trim()));
  const taken = new Set(now.refs.map(({ line, col }) => `${line} ${col}`));
  return new Set(
    now.lines?.flatMap((line, at) =>
      known.has(line.trim())
        ? []
        : [...line.matchAll(WORD)].filter(({ index }) => !taken.has(`${at + 1} ${index + 1}`)).map(([word]) => word),
    ),
  );
}

/** The names that imports bring in from outside the project; `*` stands for any. */
const suppliedBy = (imports: readonly ImportRow[]): (string | undefined)[] =>
  imports
    .filter(({ target_path }) => target_path === null)
    .map((row) => row.alias ?? row.name ?? row.specifier.split(/[.:/\\]/).at(-1));

function addedAmong(before: readonly ImportRow[], after: readonly ImportRow[]): ImportRow[] {
  const keyOf = ({ path, specifier, name }: ImportRow): string => `${path} ${specifier} ${name}`;
  const known = new Set(before.map(keyOf));
  return after.filter((row) => !known.has(keyOf(row)));
}

/** The files that have begun to include a header from outside the project, which may declare any name. */
async function withNewHeaders(graph: Graph, added: readonly ImportRow[]): Promise<Set<string>> {
  const languages = await languagesIn(graph);
  const paths = pathsIn(added.filter(({ target_path }) => target_path === null));
  return new Set(paths.filter((path) => hasTrait(languages, languageOfPath(languages, path)?.name, "headers")));
}

/** The members of interfaces to which the uses of a class's lost members are now bound, though the class does not inherit them. */
async function standInsFor(
  graph: Graph,
  pairs: readonly VersionPair[],
  gone: readonly SymbolRow[],
): Promise<Set<string | null>> {
  const classes = idsIn(pairs.flatMap(({ before }) => before?.symbols.filter(({ kind }) => kind === "class") ?? []));
  const names = gone.flatMap(({ name, parent_id }) => (classes.includes(parent_id!) ? name : []));
  if (names.length === 0) return new Set();
  return new Set(
    await graph.column<string>(sql`
      SELECT id FROM symbols
      WHERE name IN (${stringSet(names)}) AND ${rawSql(hasTraitSql("language", "bare_interfaces"))}
        AND parent_id IN (SELECT id FROM symbols WHERE kind IN ('interface', 'type'))`),
  );
}

/** The graph sees more than the few files in memory, so where it has a file as it is and binds a name, it is right. */
async function withoutBound(
  graph: Graph,
  found: readonly Unbound[],
  standIns: ReadonlySet<string | null>,
): Promise<Unbound[]> {
  const refs = found.map(({ ref }) => ref);
  const outdated = await outdatedAmong(graph, pathsIn(refs));
  const keyOf = ({ path, line, col }: RefRow): string => `${line} ${col} ${path}`;
  const rows = await graph.rows<RefRow>(sql`
    FROM refs WHERE path IN (${stringSet(pathsIn(refs))}) AND name IN (${stringSet(refs.map(({ name }) => name))})`);
  const known = new Map(rows.filter(({ path }) => !outdated.includes(path)).map((row) => [keyOf(row), row]));
  return found.filter(({ ref, symbol }) => {
    const row = known.get(keyOf(ref));
    return !row || row.target_id === symbol.id || isLoose(row) || standIns.has(row.target_id);
  });
}

/** `symbols` are those from before the change. */
export async function unboundFrom(
  graph: Graph,
  host: Host,
  pairs: readonly VersionPair[],
  symbols: readonly SymbolRow[],
  sought: Sought,
): Promise<Rebinding> {
  const holders = symbols.length === 0 ? [] : await holdersOf(graph, symbols, sought);
  if (holders.length === 0) return { unbound: [], bound: [] };
  const { before, after } = await host.relink(await twoVersions(graph, pairs, { linked: holders }));
  const byId = new Map(symbols.map((symbol) => [symbol.id, symbol]));
  const names = new Set(symbols.map(({ name }) => name));
  const standIns = await standInsFor(graph, pairs, sought === "uses" ? symbols : []);
  const present = after.refs.map((ref): RefRow =>
    standIns.has(ref.target_id) ? { ...ref, target_id: null, resolution: "unresolved" } : ref,
  );
  const [earlier, later] = [before.refs, present].map((refs) =>
    groupBy(
      refs.filter(({ name }) => names.has(name)),
      ({ path }) => path,
    ),
  ) as [Map<string, RefRow[]>, Map<string, RefRow[]>];
  const importsOf = groupBy(after.imports, ({ path }) => path);
  const added = addedAmong(before.imports, after.imports);
  const addedTo = groupBy(added, ({ path }) => path);
  const includers = await withNewHeaders(graph, added);

  const found = [...earlier].flatMap(([oldPath, refs]) => {
    const pair = pairs.find((each) => each.before?.path === oldPath);
    const path = pair ? pair.after?.path : oldPath;
    if (path === undefined) return [];
    const [old, now] = [sideOf(refs, pair?.before), sideOf(later.get(path), pair?.after)];
    const words = newWords(old, now);
    return loosened(old, now).flatMap(([ref, { target_id, resolution }]): Unbound[] => {
      const symbol = byId.get(target_id!);
      if (!symbol) return [];
      const isMember = symbol.parent_id !== null;
      // An import that was there beside a member is only its namesake.
      const supplied = suppliedBy(
        [path, symbol.path].flatMap((each) => (isMember ? addedTo : importsOf).get(each) ?? []),
      );
      if (supplied.includes(ref.name)) return [];
      // A member may be inherited from a class of a library.
      const mayBeOutside =
        ref.resolution !== "unresolved" && (isMember || supplied.includes("*") || includers.has(path));
      return [{ ref, symbol, resolution, is_certain: !mayBeOutside && (sought === "calls" || !words.has(ref.name)) }];
    });
  });
  return {
    unbound: found.length === 0 ? [] : await withoutBound(graph, found, standIns),
    bound: [...later.values()].flatMap((refs) => {
      const loose = new Set(refs.filter(isLoose).map(({ line }) => line));
      return refs.filter(({ line }) => !loose.has(line));
    }),
  };
}
