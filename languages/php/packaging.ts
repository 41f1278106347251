/** Composer's packages, as `composer.json` declares them. */
import { parse } from "jsonc-parser";
import { fieldsOf, merged, textOf, type Declared, type Packaging } from "../common/packages.ts";
import { isOutsideSemver } from "../common/versions.ts";
import { folderOf } from "../facts/keys.ts";

function readManifest([path, text]: readonly [string, string]): Declared {
  const manifest = fieldsOf(parse(text));
  const [folder, name] = [folderOf(path), textOf(manifest.name)?.toLowerCase()];
  return {
    packages: name ? [{ name, version: textOf(manifest.version), folder }] : [],
    requirements: ["require", "require-dev"].flatMap((list) =>
      Object.entries(fieldsOf(manifest[list])).map(([key, range]) => ({
        name: key.toLowerCase(),
        range: textOf(range),
        folder,
        isDev: list !== "require",
      })),
    ),
  };
}

/** Composer's `~1.2` lets the last number rise, and so is wider than npm's. */
const asSemver = (range: string): string =>
  range
    .replace(/~(\d+)\.(\d+)(?![.\d])/g, ">=$1.$2 $1.x")
    .replace(/\|+/g, "||")
    .replaceAll(",", " ");

export const packaging: Packaging = {
  manifests: /(^|\/)composer\.json$/,
  read: (texts) => merged([...texts].map(readManifest)),
  excludes: (range, version) => isOutsideSemver(asSemver(range), version),
  // A package may have a `Test` namespace for its users.
  ships: (path) => !/^tests?\//i.test(path),
};
