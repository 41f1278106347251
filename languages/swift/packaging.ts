/** The packages of the Swift Package Manager, as `Package.swift` spells them out. A version is a tag, which no file states. */
import { EXAMPLE_FOLDER, TEST_FOLDER } from "../../schema/folders.ts";
import { merged, type Declared, type Packaging } from "../common/packages.ts";
import { folderOf } from "../facts/keys.ts";

const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const DEPENDENCY =
  /\.package\(\s*(?:name:\s*"([^"]+)"\s*,\s*)?(url|path|id):\s*"([^"]+)"\s*,?((?:[^()]|\([^()]*\)){0,200})\)/g;

/** A package is required by the end of its address, in any case. */
const identityOf = (address: string): string =>
  address
    .replace(/(\.swift)?(\.git)?\/?$/i, "")
    .replace(/^.*[/:]/, "")
    .toLowerCase();

function readManifest([path, whole]: readonly [string, string]): Declared {
  const [folder, text] = [folderOf(path), whole.replace(STRING_OR_COMMENT, "$1")];
  const own = /\bPackage\(\s*name:\s*"([^"]+)"/.exec(text)?.[1];
  // The repository of `SwiftProtobuf` may be `swift-protobuf`.
  const names = own === undefined ? [] : [own, own.replace(/(?<=[a-z])(?=[A-Z])/g, "-")].map(identityOf);
  return {
    packages: Array.from(new Set(names), (name) => ({ name, version: undefined, folder })),
    requirements: Array.from(text.matchAll(DEPENDENCY), ([, name, way, address, range]) => ({
      name: identityOf(name ?? (way === "id" ? address!.replace(".", "/") : address!)),
      range: range!.replace(/\s+/g, " ").replaceAll('"', "").trim() || undefined,
      folder,
      namesSource: way !== "id",
    })),
  };
}

export const packaging: Packaging = {
  manifests: /(^|\/)Package\.swift$/,
  read: (texts) => merged([...texts].map(readManifest)),
  excludes: () => false,
  ships: (path) => path.startsWith("Sources/") || !(TEST_FOLDER.test(path) || EXAMPLE_FOLDER.test(path)),
};
