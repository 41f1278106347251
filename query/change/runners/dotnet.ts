/** `dotnet test`, for xUnit, NUnit and MSTest, on VSTest or on Microsoft.Testing.Platform. */
import { posix } from "node:path";
import { groupBy } from "../../../schema/group.ts";
import { distinct } from "../../core/items.ts";
import { foldersAround, type TestFile } from "../suite.ts";
import { heirsOf } from "./heirs.ts";
import { byWay, commandIn, fits, pathFrom, type Run, type Runner } from "./runner.ts";
import type { Surroundings } from "./surroundings.ts";

/** A class to run for the tests of a chosen file, and its project. That is another's if the class inherits them. */
interface Target {
  readonly file: TestFile;
  readonly project: string;
  readonly className: string;
}

/** The projects in the nearest folder that has any. */
function projectsOf(around: Surroundings, path: string): string[] {
  const inFolder = (folder: string): string[] =>
    around.namesIn(folder).flatMap((name) => (name.endsWith(".csproj") ? posix.join(folder, name) : []));
  return (
    foldersAround(path)
      .map(inFolder)
      .find((projects) => projects.length > 0) ?? []
  );
}

async function targetsOf(around: Surroundings, files: readonly TestFile[]): Promise<Target[]> {
  const byOrigin = groupBy(await heirsOf(around.graph, files), ({ origin }) => origin);
  return files.flatMap((file) => {
    const heirs = byOrigin.get(file.path)?.filter(({ signature }) => !/\b(abstract|interface)\b/.test(signature));
    const classes = heirs ?? file.cases.map((qualified_name) => ({ path: file.path, qualified_name }));
    return classes.flatMap(({ path, qualified_name }) =>
      projectsOf(around, path).map((project) => ({ file, project, className: qualified_name.split(".")[0]! })),
    );
  });
}

/** The text of a project, and of the files that give it settings. */
function settingsOf(around: Surroundings, project: string): string {
  const shared = foldersAround(project).flatMap((folder) =>
    ["props", "targets"].map((kind) => around.text(folder, `Directory.Build.${kind}`)),
  );
  return [around.text(project), ...shared].join("\n").replace(/<!--.*?-->/gs, "");
}

function runOf(around: Surroundings, project: string, targets: readonly Target[]): Run {
  // The SDK looks for `global.json` from where it is started.
  const [folder = "."] = around.foldersWith(project, "global.json");
  const settings = settingsOf(around, project);
  const isOn = (property: string): boolean => new RegExp(`<${property}>\\s*true`, "i").test(settings);
  const isNative = /"runner"\s*:\s*"Microsoft\.Testing\.Platform"/i.test(around.text(folder, "global.json"));
  const isBridged = isOn("TestingPlatformDotnetTestSupport") || (/"MSTest\.Sdk\b/.test(settings) && !isOn("UseVSTest"));

  // A name is matched as a part, so that nested classes and fixtures with arguments run too.
  const names = distinct(targets.map(({ className }) => className)).sort();
  const filter =
    (isNative || isBridged) && targets.some(({ file }) => file.framework === "xunit")
      ? ["--filter-class", ...names.map((name) => `*${name}*`)]
      : ["--filter", names.map((name) => `FullyQualifiedName~${name}`).join("|")];
  // TUnit marks its tests as NUnit does, and takes neither filter.
  const isFiltered = fits(filter) && !/"TUnit\b/.test(settings);
  const words = [
    ...["dotnet", "test", ...(isNative ? ["--project"] : []), pathFrom(folder, project).replace(/^(?=[-@])/, "./")],
    ...(isFiltered ? [...(isBridged && !isNative ? ["--"] : []), ...filter] : []),
  ];
  return { runner: "dotnet", command: commandIn(folder, words), files: targets.map(({ file }) => file) };
}

export const dotnet: Runner = {
  family: "csharp",
  runs: async (files, around) =>
    byWay(await targetsOf(around, files), ({ project }) => project).map(([project, own]) =>
      runOf(around, project, own),
    ),
};
