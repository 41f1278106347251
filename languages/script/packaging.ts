/** The packages of npm, as `package.json` declares them. */
import { parse } from "jsonc-parser";
import { fieldsOf, merged, textOf, type Declared, type Packaging, type Requirement } from "../common/packages.ts";
import { isOutsideSemver } from "../common/versions.ts";
import { folderOf } from "../facts/keys.ts";
import { JSON_OPTIONS } from "./link/manifests.ts";
import { DEPENDENCY_LISTS } from "./link/packages.ts";

function requirementOf(key: string, written: string): Omit<Requirement, "folder"> {
  const [, name, range] = /^npm:(@?[^@]+)@?(.*)/.exec(written) ?? [];
  if (name) return { name, range: textOf(range), alias: key };
  const namesSource = /^(?!catalog:).*[:/]/.test(written);
  return { name: key, range: textOf(written), namesSource };
}

function readManifest([path, text]: readonly [string, string]): Declared {
  const manifest = fieldsOf(parse(text, [], JSON_OPTIONS));
  const [folder, name] = [folderOf(path), textOf(manifest.name)];
  // A scope belongs to one team, so a name in it means that team's package however it is delivered.
  const isPrivate = manifest.private === true && !name?.startsWith("@");
  return {
    packages: name ? [{ name, version: textOf(manifest.version), folder, isPrivate }] : [],
    requirements: DEPENDENCY_LISTS.flatMap((list) =>
      Object.entries(fieldsOf(manifest[list])).map(([key, written]) => ({
        ...requirementOf(key, textOf(written) ?? ""),
        folder,
        isDev: list === "devDependencies",
      })),
    ),
  };
}

export const packaging: Packaging = {
  manifests: /(^|\/)package\.json$/,
  read: (texts) => merged([...texts].map(readManifest)),
  excludes: isOutsideSemver,
};
