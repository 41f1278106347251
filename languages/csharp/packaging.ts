/** NuGet's packages, as project files declare them, with what they take from the `Directory.*` files above them. */
import {
  merged,
  textOf,
  type Declared,
  type ManifestTexts,
  type Packaging,
  type Requirement,
} from "../common/packages.ts";
import { compareVersions, isOutsideIntervals } from "../common/versions.ts";
import { fromFolder, upward } from "../evaluator/paths.ts";
import { folderOf, inFolder } from "../facts/keys.ts";
import { projectNameOf, readProjectFile, type Setting } from "./link/project-files.ts";

const MOST_NESTED_PROPERTIES = 8;
const INHERITED = ["Build.props", "Build.targets", "Packages.props", "Version.props"].map((end) => `Directory.${end}`);

interface Project {
  readonly path: string;
  /** The nearest first. */
  readonly settings: readonly Setting[];
}

function property({ path, settings }: Project, name: string): string | undefined {
  if (name === "MSBuildProjectName") return projectNameOf(path);
  return textOf(settings.find(({ tag, within }) => tag === name && within === "PropertyGroup")?.text);
}

/** Undefined if it has a property that is not known. */
function filled(project: Project, text: string | undefined): string | undefined {
  for (let i = 0; i < MOST_NESTED_PROPERTIES && text?.includes("$("); i++)
    text = text.replace(/\$\((\w+)\)/, (whole, name: string) => property(project, name) ?? whole);
  return text?.includes("$(") ? undefined : textOf(text);
}

const firstStated = (project: Project, ...names: string[]): string | undefined =>
  names.map((name) => filled(project, property(project, name))).find(Boolean);

/** NuGet ignores case. */
const nameOf = (project: Project): string =>
  (firstStated(project, "PackageId", "AssemblyName") ?? projectNameOf(project.path)).toLowerCase();

function readProject(project: Project, projects: ReadonlyMap<string, Project>): Declared {
  const folder = folderOf(project.path);
  const items = (tag: string): (readonly [string, Setting])[] =>
    project.settings
      .filter((each) => each.tag === tag)
      .flatMap((item) =>
        item
          .attribute("Include")
          .split(";")
          .filter(Boolean)
          .map((name) => [name.trim(), item] as const),
      );
  const central = new Map(
    items("PackageVersion")
      .reverse()
      .map(([name, item]) => [name.toLowerCase(), item]),
  );
  const packages = items("PackageReference").map(([written, item]): Requirement => {
    const name = (filled(project, written) ?? written).toLowerCase();
    const range =
      item.attribute("VersionOverride") || item.attribute("Version") || central.get(name)?.attribute("Version");
    return { name, range: filled(project, range), folder, isDev: /^all$/i.test(item.attribute("PrivateAssets")) };
  });
  const neighbours = items("ProjectReference").map(([path]): Requirement => {
    const [own, alias] = [projects.get(fromFolder(folder, path)), projectNameOf(path).toLowerCase()];
    return { name: own ? nameOf(own) : alias, range: undefined, folder, namesSource: true };
  });
  const version = firstStated(project, "PackageVersion", "Version", "VersionPrefix");
  const isPrivate = /^false$/i.test(property(project, "IsPackable") ?? "");
  return {
    packages: [{ name: nameOf(project), version, folder, isPrivate }],
    requirements: [...packages, ...neighbours],
  };
}

function read(texts: ManifestTexts): Declared {
  const settings = new Map(Array.from(texts, ([path, text]) => [path, readProjectFile(text).settings]));
  const projects = new Map<string, Project>();
  for (const path of settings.keys()) {
    if (!path.endsWith(".csproj") || settings.get(path)!.length === 0) continue;
    const above = upward(folderOf(path)).flatMap((folder) => INHERITED.map((name) => inFolder(folder, name)));
    projects.set(path, { path, settings: [path, ...above].flatMap((each) => settings.get(each) ?? []) });
  }
  return merged(Array.from(projects.values(), (project) => readProject(project, projects)));
}

/** A bare `1.2` allows any later version too, but NuGet takes the lowest that it may. */
function excludes(range: string, version: string): boolean {
  if (/^[[(]/.test(range)) return isOutsideIntervals(range, version);
  const start = /^([\d.]*\.|)\*/.exec(range)?.[1];
  if (start !== undefined) return /^\d/.test(version) && !`${version}.0.`.startsWith(start);
  return Math.abs(compareVersions(range, version)) > 0;
}

export const packaging: Packaging = {
  manifests: /\.csproj$|(^|\/)Directory\.((Build|Packages|Version)\.props|Build\.targets)$/,
  read,
  excludes,
};
