/** What keeps the linker from reading a `Cargo.toml`. */
import { STRING, TABLE, TABLES, either, type Kind, type ManifestFault, type Shape } from "../common/manifest-shape.ts";
import { tomlFault } from "../common/toml-fault.ts";
import { DEPENDENCY_KINDS, TARGET_KINDS } from "./link/cargo.ts";

const dependenciesAt = (path: string): [string, Kind][] => [
  [path, TABLE],
  [`${path}.*`, either(STRING, TABLE)],
  [`${path}.*.path`, STRING],
  [`${path}.*.package`, STRING],
];

const DEPENDENCY_LISTS = DEPENDENCY_KINDS.flatMap((kind) => [kind, `target.*.${kind}`]);

const SHAPE: Shape = {
  package: TABLE,
  "package.name": STRING,
  lib: TABLE,
  "lib.name": STRING,
  "lib.path": STRING,
  workspace: TABLE,
  ...Object.fromEntries(TARGET_KINDS.map((kind) => [kind, TABLES])),
  ...Object.fromEntries([...DEPENDENCY_LISTS, "workspace.dependencies"].flatMap(dependenciesAt)),
};

export const manifestFault = (_name: string, text: string): ManifestFault | undefined =>
  tomlFault(text, SHAPE, ["package", "workspace"]);
