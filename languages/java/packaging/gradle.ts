/** Reads what Gradle's scripts state in the usual forms. They are programs, and are not run. */
import { fieldsOf, merged, textOf, tomlOf } from "../../common/packages.ts";
import type { Declared, ManifestTexts, Requirement } from "../../common/packages.ts";
import { below, fromFolder, upward } from "../../evaluator/paths.ts";
import { firstOf } from "../../evaluator/values.ts";
import { baseNameOf, folderOf, inFolder } from "../../facts/keys.ts";

type Library = Pick<Requirement, "name" | "range">;

/** A line that adds to a configuration, such as `api` or `testImplementation`, and what it adds. */
const DEPENDENCY =
  /\b(\w*(?:[aA]pi|[iI]mplementation|[cC]ompile(?:Only)?|[rR]untime(?:Only)?))\b["']?[ \t]*(?:\(\s*)?((?:.*,[ \t]*\n)*.*)/g;

const accessorOf = (alias: string): string => alias.replace(/[-_]/g, ".");

/** The libraries that each accessor of a version catalogue stands for, as `libs.bundles.web` does. */
function catalogue([path, text]: readonly [string, string]): [string, Library[]][] {
  const { versions, libraries, bundles } = tomlOf(text);
  function libraryOf(entry: unknown): Library[] {
    const { module, group, name, version } = fieldsOf(entry);
    const [groupId, artifact, stated] = (textOf(entry) ?? textOf(module))?.split(":") ?? [textOf(group), textOf(name)];
    const range = stated ?? textOf(version) ?? textOf(fieldsOf(versions)[textOf(fieldsOf(version).ref) ?? ""]);
    return groupId && artifact ? [{ name: `${groupId}:${artifact}`, range }] : [];
  }
  const single = new Map(Object.entries(fieldsOf(libraries)).map(([key, each]) => [accessorOf(key), libraryOf(each)]));
  const bundled = Object.entries(fieldsOf(bundles)).map(([key, aliases]): [string, Library[]] => [
    `bundles.${accessorOf(key)}`,
    [aliases].flat().flatMap((alias) => single.get(accessorOf(textOf(alias) ?? "")) ?? []),
  ]);
  return [...single, ...bundled].map(([key, all]) => [`${baseNameOf(path).split(".")[0]}.${key}`, all]);
}

export function readGradle(texts: ManifestTexts): Declared {
  const scriptIn = (folder: string, stem: string): string | undefined =>
    (texts.get(inFolder(folder, `${stem}.gradle`)) ?? texts.get(inFolder(folder, `${stem}.gradle.kts`)))?.replace(
      /^[^\S\n]*\/\*[^]*?\*\/|(^|\s)\/\/.*/gm,
      "",
    );
  const rootOf = (folder: string): string => upward(folder).find((each) => scriptIn(each, "settings")) ?? folder;
  const stated = (script: string | undefined, key: string): string | undefined =>
    new RegExp(
      `(?:^|[{;])[ \\t]*(?:va[lr] |def |ext\\.|project\\.)?${key}[ \\t]*(?:=[ \\t]*)?["']([^"'\\n]+)["']`,
      "m",
    ).exec(script ?? "")?.[1];
  const property = (folder: string, key: string): string | undefined =>
    new RegExp(`^${key}[ \\t]*=[ \\t]*(\\S+)`, "m").exec(texts.get(inFolder(folder, "gradle.properties")) ?? "")?.[1];
  const setting = (folder: string, key: string): string | undefined =>
    firstOf(upward(folder), (each) => stated(scriptIn(each, "build"), key) ?? property(each, key));
  function filled(folder: string, text: string | undefined): string | undefined {
    const whole = text?.replace(/\$\{([\w.]+)\}|\$(\w+)/g, (_, a, b) => setting(folder, (a ?? b) as string) ?? "$");
    return whole?.includes("$") ? undefined : whole;
  }
  function nameOf(folder: string): string | undefined {
    const root = rootOf(folder);
    const group = filled(folder, setting(folder, "groupId") ?? setting(folder, "group") ?? setting(folder, "GROUP"));
    const artifact =
      filled(folder, stated(scriptIn(folder, "build"), "artifactId") ?? property(folder, "POM_ARTIFACT_ID")) ??
      (root === folder ? stated(scriptIn(root, "settings"), "rootProject\\.name") : undefined) ??
      textOf(baseNameOf(folder));
    // Without a group it is published nowhere, but its neighbours can still name it.
    return artifact && `${group ?? `:${below(root, folder)}`}:${artifact}`;
  }
  const accessors = new Map([...texts].filter(([path]) => path.endsWith(".toml")).flatMap(catalogue));

  function librariesIn(folder: string, text: string): Library[] {
    const coordinates = [
      ...text.matchAll(/["']([\w.${}-]+):([\w.${}-]+)(?::([^"':@]+))?[^"']*["']/g),
      ...text.matchAll(/group\s*[:=]\s*["'](.+?)["'],\s*name\s*[:=]\s*["'](.+?)["'](?:,\s*version\W+?["'](.+?)["'])?/g),
    ].map(([, group, artifact, version]) => [filled(folder, `${group}:${artifact}`), filled(folder, version)]);
    const projects = Array.from(text.matchAll(/\bproject\([^"')]*["']([\w:.-]+)|\bprojects\.([\w.]+)/g), ([, a, b]) => {
      const path = a ?? b!.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`).replaceAll(".", ":");
      return [nameOf(fromFolder(rootOf(folder), path.replaceAll(":", "/")))];
    });
    return [
      ...[...coordinates, ...projects].flatMap(([name, range]) => (name ? [{ name, range }] : [])),
      ...(text.match(/\w+(\.\w+)+/g) ?? []).flatMap((accessor) => accessors.get(accessor.replace(/\.get$/, "")) ?? []),
    ];
  }

  const folders = [...texts.keys()].filter((path) => baseNameOf(path).startsWith("build.")).map(folderOf);
  return merged(
    folders.map((folder) => {
      const name = nameOf(folder);
      const version = filled(folder, setting(folder, "version") ?? setting(folder, "VERSION_NAME"));
      return {
        packages: name ? [{ name, version, folder, isPrivate: name.startsWith(":") }] : [],
        requirements: [...scriptIn(folder, "build")!.matchAll(DEPENDENCY)].flatMap(([, configuration, text]) =>
          librariesIn(folder, text!).map((each) => ({ ...each, folder, isDev: /test/i.test(configuration!) })),
        ),
      };
    }),
  );
}
