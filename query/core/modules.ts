/** The module, or the plain folder, that a target means. */
import { posix } from "node:path";
import { preferring } from "../../schema/group.ts";
import type { FileModuleRow } from "../../schema/tables/code.ts";
import { hasTraitSql, type LanguageRow } from "../../schema/tables/languages.ts";
import type { Graph } from "./graph.ts";
import { pathsIn } from "./items.ts";
import { languagesIn } from "./languages.ts";
import { atOrBelow, inScope, matchFiles, tablePath } from "./paths.ts";
import { rawSql, sql, stringSet, type Sql } from "./sql.ts";
import type { CitedTarget } from "./symbols.ts";
import type { TargetInput } from "./target.ts";

/** A folder that no language knows as a module, such as a Maven project or a workspace, is one without an id. */
export type Module = Pick<FileModuleRow, "name" | "path"> & Partial<Pick<FileModuleRow, "id" | "language">>;

export function describeModule({ id, name, path }: Module): CitedTarget {
  return { id, name, kind: id ? "module" : "folder", path };
}

const codeIn = (folder: string): Sql =>
  sql`FROM files WHERE kind = 'code' AND ${atOrBelow(folder === "." ? "" : folder)}`;

/** A SELECT of the files in the module and in the modules below it. */
export const filesOf = ({ id, path }: Module): Sql =>
  id ? sql`SELECT DISTINCT file FROM file_modules WHERE id = ${id}` : sql`SELECT path AS file ${codeIn(path)}`;

/** A declared module is a file, which users know by the folder of its submodules or of its library. */
const filesKnownBy = (folder: string, { extensions, folder_stems }: LanguageRow): string[] =>
  [folder, ...folder_stems.flatMap((stem) => [posix.join(folder, stem), posix.join(folder, "src", stem)])].flatMap(
    (stem) => extensions.map((extension) => `${stem}.${extension}`),
  );

export async function matchModules(graph: Graph, { target, path }: TargetInput): Promise<Module[]> {
  const asPath = tablePath(graph, target) || ".";
  const asName = target.replace(/^crate::/, "").replace(/::|\//g, ".");
  const [files, languages] = await Promise.all([matchFiles(graph, target), languagesIn(graph)]);
  const declared = languages.filter(({ traits }) => traits.includes("declared_modules"));
  const modules = await graph.rows<Module>(sql`
    SELECT id, name, path, language
    FROM modules
    WHERE ${target} IN (id, name) OR path = ${asPath}
       OR id IN (SELECT module_id FROM files WHERE path IN (${stringSet(pathsIn(files))}))
       OR ends_with(path, ${`/${asPath}`})
       OR ends_with(regexp_replace('.' || name, '::|/', '.', 'g'), ${`.${asName}`})
       OR (name = ${target.replaceAll("-", "_")} AND ${rawSql(hasTraitSql("language", "declared_modules"))})
       OR path IN (${stringSet(declared.flatMap((language) => filesKnownBy(asPath, language)))})
    ORDER BY path, id`);
  const exact = preferring(inScope(graph, modules, path), (module) => module.name === target || module.path === asPath);
  return preferring(exact, (module) => module.path === asPath);
}

/** A package's name also belongs to the folder of its tests, and to folders that only lead to other packages. */
async function likeliestModules(graph: Graph, modules: Module[]): Promise<Module[]> {
  if (modules.length < 2) return modules;
  const [withCode, aboveCode] = await Promise.all([
    graph.column<string>(sql`SELECT DISTINCT module_id FROM files WHERE NOT is_test`),
    graph.column<string>(
      sql`SELECT DISTINCT id FROM file_modules WHERE file IN (SELECT path FROM files WHERE NOT is_test)`,
    ),
  ]);
  const outsideTests = preferring(modules, ({ id }) => aboveCode.includes(id!));
  return preferring(outsideTests, ({ id }) => withCode.includes(id!));
}

/** Where the target is a folder of code, a module stands for it only if it holds most of that code, tests aside. */
export async function modulesMeant(graph: Graph, input: TargetInput): Promise<Module[]> {
  const folder = tablePath(graph, input.target) || ".";
  const [modules, code] = await Promise.all([
    matchModules(graph, input).then((matches) => likeliestModules(graph, matches)),
    graph.rows<{ holders: string[] }>(sql`
      SELECT list(id) AS holders
      FROM (SELECT path AS file ${codeIn(folder)} AND path <> ${folder} QUALIFY is_test = min(is_test) OVER ())
      JOIN file_modules USING (file)
      GROUP BY file`),
  ]);
  if (code.length === 0 || input.path !== undefined) return modules;
  const holdsMost = ({ id }: Module): boolean =>
    2 * code.filter(({ holders }) => holders.includes(id!)).length > code.length;
  const module = modules.find(holdsMost);
  return [module ?? { name: folder, path: folder }];
}
