/** pytest can run the tests of unittest and Django too, but only a project that uses it can be expected to have it. */
import { posix } from "node:path";
import { pathsIn } from "../../../core/items.ts";
import { isBelow, type TestFile } from "../../suite.ts";
import { heirsOf } from "../heirs.ts";
import { byWay, type Environment, type Runner } from "../runner.ts";
import { cached, type Surroundings } from "../surroundings.ts";
import { djangoProjectOf, djangoRun, type DjangoProject } from "./django.ts";
import { projectOf } from "./packages.ts";
import { pytestRuns, pytestSettingsOf } from "./pytest.ts";
import { unittestRuns } from "./unittest.ts";

type Way =
  | { readonly runner: "pytest"; readonly folder: string; readonly environment: Environment }
  | { readonly runner: "unittest"; readonly folder: string }
  | { readonly runner: "django"; readonly project: DjangoProject };

const SETS_UP_DJANGO = /DJANGO_SETTINGS_MODULE|--ds\b|settings\.configure\(/;

const imports = (source: string, module: string): boolean =>
  new RegExp(`^(from|import) ${module}\\b`, "m").test(source);

/** The name of a class does not tell: its base may come from unittest by way of any other class. */
const needsPytest = ({ path, cases, framework }: TestFile, around: Surroundings): boolean =>
  framework === "pytest" &&
  (cases.some((name) => !name.includes(".")) || !/^class \w+\(\s*\w/m.test(around.text(path)));

function wayOf(file: TestFile, usesPytest: (folder: string) => boolean, around: Surroundings): Way | undefined {
  const { path } = file;
  const settings = pytestSettingsOf(path, around);
  const conftests = around.foldersWith(path, "conftest.py").map((own) => around.text(own, "conftest.py"));
  const isForPytest = conftests.length > 0 || needsPytest(file, around) || imports(around.text(path), "pytest");
  const isSetUp = [settings ? around.text(settings) : "", ...conftests].some((text) => SETS_UP_DJANGO.test(text));

  const django = isSetUp ? undefined : djangoProjectOf(path, around);
  if (django && !isForPytest) return { runner: "django", project: django };
  if (django) {
    const environment: Environment = django.settings ? { DJANGO_SETTINGS_MODULE: django.settings } : {};
    return { runner: "pytest", folder: django.folder, environment };
  }
  const project = projectOf(path, around);
  if (settings || isForPytest || usesPytest(project)) {
    const folder = settings && !around.has(project, "manage.py") ? posix.dirname(settings) : project;
    return { runner: "pytest", folder, environment: {} };
  }
  return imports(around.text(path), "django") ? undefined : { runner: "unittest", folder: project };
}

export const python: Runner = {
  family: "python",
  async runs(declaring, around) {
    const heirs = await heirsOf(around.graph, declaring);
    const chosen = pathsIn([...declaring, ...heirs]).flatMap((path) => around.suite.files.get(path) ?? []);
    const usesPytest = cached((folder) =>
      [...around.suite.files.values()].some(
        (file) => isBelow(file.path, folder) && needsPytest(file, around) && projectOf(file.path, around) === folder,
      ),
    );
    return byWay(chosen, (file) => wayOf(file, usesPytest, around)).flatMap(([way, files]) => {
      if (way.runner === "django") return djangoRun(way.project, files, around);
      if (way.runner === "unittest") return unittestRuns(way.folder, files, around);
      return pytestRuns(way.folder, way.environment, files, around);
    });
  },
};
