import { posix } from "node:path";
import { distinct } from "../../../core/items.ts";
import { byWay, commandIn, fits, pathFrom, programFrom, type Run } from "../runner.ts";
import type { Surroundings } from "../surroundings.ts";
import { classPatterns, type TestClass } from "./test-class.ts";

const INTEGRATION_TEST = /^IT|IT(Case)?$/;

const elementsIn = (xml: string, name: string): string[] =>
  xml
    .split(`<${name}>`)
    .slice(1)
    .map((rest) => rest.split(`</${name}>`, 1)[0]!.trim());

const pomIn = (folder: string, around: Surroundings): string =>
  around.text(folder, "pom.xml").replace(/<!--[^]*?(-->|$)/g, "");

/** The flags that switch on the profile in which something stands. */
function profileWith(pom: string, holds: (xml: string) => boolean): string[] {
  const profile = elementsIn(pom, "profile").find(holds);
  const outside = pom.split("<profiles>")[0]! + (pom.split("</profiles>")[1] ?? "");
  return profile && !holds(outside)
    ? elementsIn(profile, "id")
        .slice(0, 1)
        .map((id) => `-P${id}`)
    : [];
}

interface Build {
  /** The outermost project that lists the module, since only from there does Maven also build what the module needs. */
  readonly root: string;
  readonly flags: readonly string[];
  readonly isFailsafe: boolean;
}

function buildOf({ path, name }: TestClass, around: Surroundings): Build {
  const folders = around.foldersWith(path, "pom.xml");
  const flags: string[] = [];
  let root = folders[0]!;
  for (const folder of folders.slice(1)) {
    const isRoot = (module: string): boolean => posix.join(folder, module.replace(/\/pom\.xml$|\/$/, "")) === root;
    const lists = (xml: string): boolean => elementsIn(xml, "module").some(isRoot);
    if (!lists(pomIn(folder, around))) continue;
    flags.push(...profileWith(pomIn(folder, around), lists));
    root = folder;
  }
  const poms = folders.map((folder) => pomIn(folder, around));
  const all = poms.join();
  const hasFailsafe = (xml: string): boolean =>
    xml.replace(/<pluginManagement>[^]*?(<\/pluginManagement>|$)/g, "").includes("maven-failsafe-plugin");
  // The plugin does nothing until its goal is bound, which Spring Boot's parent does for its children.
  const isBound = /<goal>integration-test<|spring-boot-starter-parent/.test(all);
  const failsafe = isBound && INTEGRATION_TEST.test(name) ? poms.find(hasFailsafe) : undefined;
  if (failsafe) flags.push(...profileWith(failsafe, hasFailsafe));
  for (const skip of ["skipTests", "maven.test.skip", ...(failsafe ? ["skipITs"] : [])]) {
    if (elementsIn(all, "properties").some((own) => own.includes(`<${skip}>true<`))) flags.push(`-D${skip}=false`);
  }
  return { root, flags, isFailsafe: failsafe !== undefined };
}

function goalFor({ isFailsafe }: Build, classes: readonly TestClass[], hasModules: boolean): string[] {
  const patterns = classPatterns(classes);
  if (!fits(patterns)) return [isFailsafe ? "verify" : "test"];
  // The plugins fail in a module that has none of the classes. Each has named the switch in two ways.
  const lenient = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
  if (!isFailsafe) return ["test", `-Dtest=${patterns.join()}`, ...(hasModules ? lenient : [])];
  const alsoLenient = ["-Dfailsafe.failIfNoSpecifiedTests=false", "-Dit.failIfNoSpecifiedTests=false"];
  return ["verify", `-Dit.test=${patterns.join()}`, "-Dtest=none", ...lenient, ...(hasModules ? alsoLenient : [])];
}

export const mavenRuns = (all: readonly TestClass[], around: Surroundings): Run[] =>
  byWay(all, (own) => buildOf(own, around)).map(([build, classes]) => {
    const { root, flags } = build;
    const [wrapper] = around.foldersWith(`${root}/pom.xml`, "mvnw");
    const modules = distinct(classes.map(({ path }) => pathFrom(root, around.foldersWith(path, "pom.xml")[0]!)));
    const hasModules = pomIn(root, around).includes("<module>");
    const words = [
      wrapper === undefined ? "mvn" : programFrom(root, `${wrapper}/mvnw`),
      ...goalFor(build, classes, hasModules),
      ...(hasModules && fits(modules) ? ["-pl", modules.join(), "-am"] : []),
      ...flags,
    ];
    return { runner: "junit", command: commandIn(root, words), files: classes.map(({ file }) => file) };
  });
