/**
 * Tells which files a file can see. A project is a folder with a `.csproj`, and has the files below it that no nearer
 * project has. It sees those, the files that it includes from elsewhere, and all that its references see. A file of no
 * project sees every other, and is seen by every other.
 */
import { nearestPaths } from "../../evaluator/foreign.ts";
import { fromFolder, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { baseNameOf, folderOf, inFolder } from "../../facts/keys.ts";
import { WILDCARD, type MemoOwner, type Outline } from "../../facts/model.ts";
import { FRIENDS_KEY } from "../vocabulary.ts";
import { projectNameOf, readProjectFile, type Setting } from "./project-files.ts";

/** A setting, and the folder of the file in which it stands. */
interface Placed extends Setting {
  readonly folder: string;
}

export interface Project extends MemoOwner {
  /** Undefined for the files of no project. */
  readonly folder: string | undefined;
  readonly name: string;
  /** Its own first, then those of the files that it imports and of each `Directory.Build.props` above it. */
  readonly settings: readonly Placed[];
  /** Matches the paths of the files that it compiles though they lie elsewhere. */
  readonly linked: RegExp | undefined;
}

const settingsIn = (cx: Linker, path: string): readonly Placed[] =>
  cx.memo.cachedIn(cx.project, "project files", path, () => {
    const text = cx.index.manifest(path);
    return text ? readProjectFile(text).settings.map((setting) => ({ ...setting, folder: folderOf(path) })) : [];
  })!;

/** The paths in an attribute. One that starts with a property which is not known keeps that. */
function pathsOf(setting: Placed, attribute: string, base: string): string[] {
  return setting
    .attribute(attribute)
    .split(";")
    .filter(Boolean)
    .map((written) => {
      const path = written.trim().replace(/^\$\(MSBuildProjectDirectory\)/, ".");
      const fromHere = path.replace(/^\$\(MSBuildThisFileDirectory\)/, "./");
      return fromFolder(fromHere === path ? base : setting.folder, fromHere);
    });
}

const tagged = (settings: readonly Placed[], tag: string): Placed[] => settings.filter((each) => each.tag === tag);

export const settingsOf = (project: Project, tag: string): Placed[] => tagged(project.settings, tag);

/** The names of the NuGet packages that a project requires. */
const packagesOf = (project: Project): string[] =>
  settingsOf(project, "PackageReference").flatMap((entry) => entry.attribute("Include").split(";").filter(Boolean));

/** Nothing tells a namespace outside the project from a type, but by custom a package is named after its namespace. */
export function packageIn(cx: Linker, name: string, { path }: Outline): string | undefined {
  const project = projectOf(cx, path);
  const roots = cx.memo.cached(project, "packages", () => [...packagesOf(project), "System"].sort().reverse());
  const whole = name.replace(/^\W+/, "");
  return roots?.find((root) => whole.startsWith(`${root}.`));
}

const patternOf = (glob: string): string =>
  glob
    .replace(/^.*\$\([^)]*\)\/?/, "**/")
    .replace(/(\*\*\/?)+|\*+|[^\w/-]/g, (part) =>
      part.startsWith("**") ? ".*" : part === "*" ? "[^/]*" : `\\${part}`,
    );

function projectIn(cx: Linker, folder: string): Project | undefined {
  const own = cx.index.manifestsIn(folder).filter((path) => path.endsWith(".csproj"));
  if (own.length === 0) return undefined;
  const above = upward(folder).flatMap((each) =>
    ["props", "targets"].map((kind) => inFolder(each, `Directory.Build.${kind}`)),
  );
  const [files, settings] = [new Set([...own, ...above]), [] as Placed[]];
  for (const path of files) {
    const found = settingsIn(cx, path);
    for (const setting of found) settings.push(setting);
    for (const entry of tagged(found, "Import"))
      for (const next of pathsOf(entry, "Project", entry.folder)) files.add(next);
  }
  const included = tagged(settings, "Compile").flatMap((entry) => pathsOf(entry, "Include", folder));
  const elsewhere = included.filter((path) => !path.startsWith(`${folder}/`) || path.includes("$("));
  const assembly = tagged(settings, "AssemblyName")[0]?.text;
  const name = assembly && !assembly.includes("$") ? assembly : projectNameOf(own[0]!);
  const linked = elsewhere.length > 0 ? new RegExp(`^(${elsewhere.map(patternOf).join("|")})$`) : undefined;
  return { folder, name, settings, linked, memo: undefined };
}

function projectAt(cx: Linker, folder: string): Project {
  const none = (): Project => ({ folder: undefined, name: "", settings: [], linked: undefined, memo: undefined });
  return cx.memo.cachedIn(
    cx.project,
    "projects",
    folder,
    () => projectIn(cx, folder) ?? (folder === "" ? none() : projectAt(cx, folderOf(folder))),
  )!;
}

export const projectOf = (cx: Linker, path: string): Project => projectAt(cx, folderOf(path));

/** A project and all that it refers to, directly or not. */
export const closureOf = (cx: Linker, project: Project): ReadonlySet<Project> =>
  cx.memo.cached(project, "closure", () => {
    const reached = new Set([project]);
    const addProvided = (user: Project, name: string): void => {
      const folder = cx.index.provided(user.folder!, name.toLowerCase());
      if (folder !== undefined) reached.add(projectAt(cx, folder));
    };
    for (const each of reached) {
      for (const name of packagesOf(each)) addProvided(each, name);
      for (const path of settingsOf(each, "ProjectReference").flatMap((entry) =>
        pathsOf(entry, "Include", each.folder!),
      )) {
        const isThere = cx.index.manifest(path) !== undefined;
        if (!isThere) addProvided(each, projectNameOf(path));
        // Where a property stands in the path, the file's name must do.
        const namesakes =
          !isThere && path.includes("$(") ? cx.index.manifestsNamed(baseNameOf(path).replace(/^.*\)/, "")) : [];
        for (const found of isThere ? [path] : nearestPaths(path, namesakes)) reached.add(projectOf(cx, found));
      }
    }
    return reached;
  })!;

export const compiles = (cx: Linker, project: Project, path: string): boolean =>
  projectOf(cx, path) === project || (project.linked?.test(path) ?? false);

export function sees(cx: Linker, project: Project, path: string): boolean {
  const [home, closure] = [projectOf(cx, path), closureOf(cx, project)];
  if (project.folder === undefined || home.folder === undefined || closure.has(home)) return true;
  return [...closure].some(({ linked }) => linked?.test(path));
}

/** Whether a project can use what is `internal` in a file that it sees. */
export function isFriend(cx: Linker, project: Project, path: string): boolean {
  const home = projectOf(cx, path);
  if (project.folder === undefined || home.folder === undefined || compiles(cx, project, path)) return true;
  const friends = cx.memo.cached(home, "friends", () => [
    ...cx.index
      .published(FRIENDS_KEY, (paths) => paths.filter((each) => compiles(cx, home, each) || !projectOf(cx, each).name))
      .map(({ name }) => name),
    ...home.settings.flatMap((entry) => {
      if (/^InternalsVisibleTo/.test(entry.tag)) return entry.attribute("Include").split(";");
      return entry.tag === "_Parameter1" ? [entry.text] : [];
    }),
  ])!;
  return friends.some((name) => name === WILDCARD || /[$%@]/.test(name) || name.split(",")[0] === project.name);
}

/** A program or a site, or a library that says that it is no package. */
export function isApplication(cx: Linker, { path }: Outline): boolean {
  const project = projectOf(cx, path);
  const valueOf = (tag: string): string => settingsOf(project, tag)[0]?.text.toLowerCase() ?? "";
  const isHosted = /\.(Web|Worker|BlazorWebAssembly)\b/.test(settingsOf(project, "Project")[0]?.attribute("Sdk") ?? "");
  return isHosted || valueOf("OutputType").endsWith("exe") || valueOf("IsPackable") === "false";
}
