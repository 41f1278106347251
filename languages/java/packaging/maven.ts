/** Reads `pom.xml`, with what it inherits from its parents in the same repository. */
import { DOMParser, type Element } from "@xmldom/xmldom";
import { unlessThrown } from "../../../project/failures.ts";
import { merged, textOf, type Declared, type ManifestTexts, type Requirement } from "../../common/packages.ts";
import { firstOf } from "../../evaluator/values.ts";
import { folderOf } from "../../facts/keys.ts";

const MOST_NESTED_PROPERTIES = 8;

/** The elements at a path such as `parent/version`. */
const elementsAt = (start: Element, path: string): Element[] =>
  path
    .split("/")
    .reduce(
      (all, name) => all.flatMap((each) => [...each.children].filter(({ tagName }) => tagName === name)),
      [start],
    );

const textAt = (start: Element, path: string): string | undefined =>
  textOf(elementsAt(start, path)[0]?.textContent?.trim());

const inheritedAt = (pom: Element, key: string): string | undefined => textAt(pom, key) ?? textAt(pom, `parent/${key}`);

const writtenName = (element: Element): string => `${inheritedAt(element, "groupId")}:${textAt(element, "artifactId")}`;

/** `line` is the pom and then its ancestors. */
function readPom(folder: string, line: readonly Element[]): Declared {
  const pom = line[0]!;
  const property = (key: string): string | undefined =>
    /^(project|pom)\./.test(key) && !elementsAt(pom, `properties/${key}`)[0]
      ? inheritedAt(pom, key.replace(/^\w+\./, "").replaceAll(".", "/"))
      : firstOf(line, (each) => textAt(each, `properties/${key}`));
  function filled(text: string | undefined): string | undefined {
    for (let i = 0; i < MOST_NESTED_PROPERTIES && text?.includes("${"); i++)
      text = text.replace(/\$\{([^}]+)\}/, (whole, key: string) => property(key) ?? whole);
    return text?.includes("${") ? undefined : text;
  }
  const managed = line.flatMap((each) => elementsAt(each, "dependencyManagement/dependencies/dependency"));
  const versions = new Map(managed.reverse().map((each) => [filled(writtenName(each)), textAt(each, "version")]));
  const uses = ["parent", "dependencies/dependency", "profiles/profile/dependencies/dependency"];
  const requirements = uses
    .flatMap((path) => elementsAt(pom, path))
    .flatMap((use): Requirement[] => {
      const name = filled(writtenName(use));
      const range = filled(textAt(use, "version") ?? versions.get(name));
      return name ? [{ name, range, folder, isDev: textAt(use, "scope") === "test" }] : [];
    });
  const name = textAt(pom, "artifactId") && filled(writtenName(pom));
  return { packages: name ? [{ name, version: filled(inheritedAt(pom, "version")), folder }] : [], requirements };
}

export function readPoms(texts: ManifestTexts): Declared {
  const parser = new DOMParser({ onError: () => undefined });
  const poms = [...texts].flatMap(([path, text]) => {
    const pom = unlessThrown(() => parser.parseFromString(text.trimStart(), "text/xml").documentElement);
    return pom ? [{ folder: folderOf(path), pom }] : [];
  });
  const byName = new Map(poms.map(({ pom }) => [writtenName(pom), pom]));
  function lineOf(pom: Element): Element[] {
    const line = new Set([pom]);
    for (const each of line)
      for (const parent of elementsAt(each, "parent")) line.add(byName.get(writtenName(parent)) ?? each);
    return [...line];
  }
  return merged(poms.map(({ folder, pom }) => readPom(folder, lineOf(pom))));
}
