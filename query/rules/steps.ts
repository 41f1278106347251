/**
 * What each file depends on, as its own text proves: its imports, and the references that were bound by scope or type.
 * What is inferred from use is left out, since code that is handed an object does not depend on that object's class.
 * So is what only a framework follows: settings that name code in a string would tie all their readers to that code.
 */
import { groupBy } from "../../schema/group.ts";
import type { ImportRow } from "../../schema/tables/code.ts";
import { hasTraitSql } from "../../schema/tables/languages.ts";
import type { Resolution } from "../../schema/vocabulary.ts";
import type { Graph } from "../core/graph.ts";
import { rawSql, sql } from "../core/sql.ts";

export const PACKAGE = "package:";

/** The resolutions of the references that make no step. */
export const UNPROVEN: readonly Resolution[] = ["inferred", "framework"];

export interface Step {
  readonly path: string;
  /** That of the import, or else of the first use. */
  readonly line: number;
  /** A file, or `package:` and a module from outside the project. */
  readonly to: string;
  /** What a violation calls it: the same, or the folder of a package that is imported as a whole. */
  readonly target: string;
  /** What is imported from an outside module. */
  readonly names?: readonly string[];
  /** The imported file that only hands on what `to` declares. */
  readonly through?: string;
  readonly isImport: boolean;
  /** Whether an import runs as the file loads. Where a use needs no import, a use counts as one that does. */
  readonly loads: boolean;
  /** The file only offers it to others, whose own steps lead there if they use it. */
  readonly isOffered: boolean;
}

export type Imported = Omit<ImportRow, "feature">;

/** The references from one file to another. */
export interface Used {
  readonly path: string;
  readonly to: string;
  readonly line: number;
  /** Whether there is one besides the import. */
  readonly is_used: boolean;
}

export interface RuledFile {
  readonly path: string;
  readonly module_id: string;
  /** The folder of a module that is a package of files. */
  readonly folder: string | null;
  /** Whether the modules below it are declared by lines that count as imports, though they use nothing. */
  readonly declares_modules: boolean;
  /** Whether a dot in what it imports belongs to a name, as in `lodash.merge`. */
  readonly slashes_packages: boolean;
  /** Whether it may use the code in other folders with no import of its own. */
  readonly uses_unimported: boolean;
}

export type Files = ReadonlyMap<string, RuledFile>;

export async function codeFiles(graph: Graph): Promise<Files> {
  const files = await graph.rows<RuledFile>(sql`
    SELECT f.path, coalesce(module_id, f.path) AS module_id, nullif(m.path, f.path) AS folder,
           ${rawSql(hasTraitSql("f.language", "declared_modules"))} AS declares_modules,
           ${rawSql(hasTraitSql("f.language", "slashed_packages"))} AS slashes_packages,
           ${rawSql(hasTraitSql("f.language", "unimported_uses"))} AS uses_unimported
    FROM files f LEFT JOIN (SELECT DISTINCT file, id, path FROM file_modules) m ON m.file = f.path AND m.id = module_id
    WHERE kind = 'code' ORDER BY f.path`);
  return new Map(files.map((file) => [file.path, file]));
}

/** The imports by which files hand names on. Pass it to `graph.memo`. */
export const allOffers = (graph: Graph): Promise<Imported[]> =>
  graph.rows(sql`SELECT * EXCLUDE (feature) FROM imports WHERE is_reexport ORDER BY path, line, specifier, name`);

type Offers = ReadonlyMap<string, readonly Imported[]>;

/** The import from outside the project by which a file offers a name that it does not declare, perhaps by way of others. */
function outsideOffer(offers: Offers, path: string, name: string, seen: Set<string> = new Set()): Imported | undefined {
  if (seen.size === seen.add(`${name} ${path}`).size) return undefined;
  const own = offers.get(path) ?? [];
  const named = own.filter((row) => (row.alias ?? row.name ?? row.specifier) === name);
  const ways =
    named.length > 0 ? named : own.filter((row) => row.name === "*" && !row.alias).map((row) => ({ ...row, name }));
  const found = ways.flatMap(
    (row) => (row.target_path === null ? row : row.name && outsideOffer(offers, row.target_path, row.name, seen)) || [],
  );
  return named.length > 0 || found.length === 1 ? found[0] : undefined;
}

function stepsOfFile(
  path: string,
  imports: readonly Imported[],
  uses: readonly Used[],
  files: Files,
  offers: Offers,
): Step[] {
  const usedFiles = new Set(uses.filter(({ is_used }) => is_used).map(({ to }) => to));
  const steps = new Map<string, Step>();
  const add = (step: Step): void => {
    const first = steps.get(step.to) ?? step;
    steps.set(step.to, {
      ...first,
      ...(step.names && first !== step && { names: [...first.names!, ...step.names] }),
      loads: first.loads || step.loads || (files.get(path)?.uses_unimported === true && usedFiles.has(step.to)),
      isOffered: first.isOffered && step.isOffered,
    });
  };
  const usesByModule = groupBy(uses, ({ to }) => files.get(to)?.module_id);
  const [importedAt, offeredAt] = [new Map<number, string>(), new Set<number>()];
  for (const { line, specifier, name, target_path, target_id, ...how } of imports) {
    const isDeclaration = name === null && files.get(path)?.declares_modules === true;
    const step = { path, line, isImport: true, loads: !how.is_type_only && !how.is_deferred && !isDeclaration };
    if (how.is_reexport) offeredAt.add(line);
    if (target_path === null) {
      const to = PACKAGE + specifier;
      if (!target_id) add({ ...step, to, target: to, names: name ? [name] : [], isOffered: how.is_reexport });
      continue;
    }
    const file = files.get(target_path);
    const folder = file?.module_id === target_id ? file.folder : null;
    // Importing a package shows no more than that some of its files are needed. The uses tell which.
    const meant = (folder !== null && usesByModule.get(target_id!)?.map(({ to }) => to)) || [target_path];
    for (const to of meant)
      add({ ...step, to, target: folder ?? to, isOffered: (how.is_reexport || isDeclaration) && !usedFiles.has(to) });
    importedAt.set(line, target_path);
    const outside = name && file?.module_id === target_id && outsideOffer(offers, target_path, name);
    if (!outside) continue;
    const [to, names] = [PACKAGE + outside.specifier, outside.name ? [outside.name] : []];
    add({ ...step, to, target: to, names, through: target_path, isOffered: how.is_reexport });
  }
  for (const { to, line, is_used } of uses.filter((use) => !steps.has(use.to))) {
    const isOffered = !is_used && offeredAt.has(line);
    add({ path, line, to, target: to, through: importedAt.get(line), isImport: false, loads: false, isOffered });
  }
  steps.delete(path);
  return [...steps.values()].sort((a, b) => a.line - b.line);
}

/** The lists are in the order of their lines. `offers` are those of the files that `imports` leaves out. */
export function stepsFrom(
  imports: readonly Imported[],
  uses: readonly Used[],
  files: Files,
  offers: readonly Imported[] = [],
): Step[] {
  const offersOf = groupBy([...offers, ...imports.filter(({ is_reexport }) => is_reexport)], ({ path }) => path);
  const [importsOf, usesOf] = [groupBy(imports, ({ path }) => path), groupBy(uses, ({ path }) => path)];
  return [...new Set([...importsOf.keys(), ...usesOf.keys()])]
    .sort()
    .flatMap((path) => stepsOfFile(path, importsOf.get(path) ?? [], usesOf.get(path) ?? [], files, offersOf));
}

/** Pass it to `graph.memo`. */
export async function allSteps(graph: Graph): Promise<Step[]> {
  const [files, imports, uses] = await Promise.all([
    graph.memo(codeFiles),
    // Some languages can name a package's code in full, with no import.
    graph.rows<Imported>(sql`
      SELECT * EXCLUDE (feature) FROM imports
      UNION ALL
      SELECT path, min(line), package, if(starts_with(external_name, package || '.'), external_name[len(package) + 2:], NULL) AS member,
             NULL, false, false, true, NULL, NULL
      FROM refs
      WHERE package IS NOT NULL AND (path, package) NOT IN (SELECT (path, package) FROM refs WHERE kind = 'import' AND package IS NOT NULL)
      GROUP BY path, package, member
      ORDER BY path, line, specifier, name`),
    // A caller depends on the prototype that it includes, and not on whichever file defines the function.
    graph.rows<Used>(sql`
      SELECT r.path, s.path AS "to", min(r.line) AS line, bool_or(r.kind <> 'import') AS is_used
      FROM refs r JOIN symbols s ON s.id = r.target_id
      WHERE resolution NOT IN (${UNPROVEN}) AND s.path <> r.path
        AND s.id NOT IN (SELECT target_id FROM relations WHERE kind IN ('declare', 'ffi_bind'))
      GROUP BY ALL ORDER BY 1, 3, 2`),
  ]);
  return stepsFrom(imports, uses, files);
}
