/** Cargo's packages, as `Cargo.toml` declares them. */
import { fieldsOf, merged, textOf, tomlOf } from "../common/packages.ts";
import type { Declared, Fields, ManifestTexts, Packaging, Requirement } from "../common/packages.ts";
import { isOutsideSemver } from "../common/versions.ts";
import { upward } from "../evaluator/paths.ts";
import { firstOf } from "../evaluator/values.ts";
import { folderOf } from "../facts/keys.ts";
import { DEPENDENCY_KINDS } from "./link/cargo.ts";

function readManifest(folder: string, manifest: Fields, workspace: Fields): Declared {
  const inherited = (table: Fields, section: string, key: string): unknown =>
    fieldsOf(table[key]).workspace ? fieldsOf(workspace[section])[key] : table[key];
  function requirementsIn(list: Fields, isDev: boolean): Requirement[] {
    return Object.keys(list).map((key) => {
      const entry = inherited(list, "dependencies", key);
      const { package: name, version, path, git } = fieldsOf(entry);
      const range = textOf(entry) ?? textOf(version);
      return { name: textOf(name) ?? key, range, folder, isDev, namesSource: (path ?? git) !== undefined };
    });
  }
  const own = fieldsOf(manifest.package);
  const [name, version] = [textOf(own.name), textOf(inherited(own, "package", "version"))];
  return {
    packages: name ? [{ name, version, folder, isPrivate: inherited(own, "package", "publish") === false }] : [],
    requirements: [manifest, ...Object.values(fieldsOf(manifest.target)).map(fieldsOf)].flatMap((section) =>
      DEPENDENCY_KINDS.flatMap((kind) =>
        requirementsIn(fieldsOf(section[kind] ?? section[kind.replace("-", "_")]), kind !== "dependencies"),
      ),
    ),
  };
}

function read(texts: ManifestTexts): Declared {
  const manifests = new Map(Array.from(texts, ([path, text]) => [folderOf(path), tomlOf(text)]));
  const workspaceOf = (folder: string): Fields =>
    fieldsOf(firstOf(upward(folder), (each) => manifests.get(each)?.workspace));
  return merged(Array.from(manifests, ([folder, manifest]) => readManifest(folder, manifest, workspaceOf(folder))));
}

/** A bare `1.2` is `^1.2`. */
const asSemver = (range: string): string =>
  range
    .split(",")
    .map((part) => part.trim().replace(/^(?=\d[^*]*$)/, "^"))
    .join(" ");

export const packaging: Packaging = {
  manifests: /(^|\/)Cargo\.toml$/,
  read,
  excludes: (range, version) => isOutsideSemver(asSemver(range), version),
  // A `mod` may lie anywhere in `src`, under any name.
  ships: (path) => !/^(tests|benches|examples)\//.test(path),
};
