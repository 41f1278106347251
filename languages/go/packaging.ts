/** Go's modules, as `go.mod` declares them. A module's version is a tag, which no file states. */
import { merged, type Declared, type Packaging } from "../common/packages.ts";
import { folderOf } from "../facts/keys.ts";
import { MODULE_LINE, withoutComments } from "./link/modules.ts";

function readManifest([path, text]: readonly [string, string]): Declared {
  const [folder, lines] = [folderOf(path), withoutComments(text)];
  const name = MODULE_LINE.exec(lines)?.[1];
  const required = Array.from(lines.matchAll(/^[^\S\n]*require\b\s*(\([^)]*|.*)/gm), ([, list]) => list).join("\n");
  return {
    packages: name ? [{ name, version: undefined, folder }] : [],
    requirements: Array.from(required.matchAll(/([^\s(]+)[ \t]+(v\S+)/g), ([, name, range]) => ({
      name: name!,
      range,
      folder,
    })),
  };
}

export const packaging: Packaging = {
  manifests: /(^|\/)go\.mod$/,
  read: (texts) => merged([...texts].map(readManifest)),
  excludes: () => false,
};
