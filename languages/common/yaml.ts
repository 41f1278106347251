/** YAML, as manifests and frameworks' settings have it. */
import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import { unlessThrown } from "../../project/failures.ts";
import type { ManifestFault } from "./manifest-shape.ts";

/** The parser is slow to load, and few projects need it. */
function parseYaml(text: string): Yaml.Document.Parsed[] {
  const { parseAllDocuments } = createRequire(import.meta.url)("yaml") as typeof Yaml;
  // Maven fills in `@name@`, which is no YAML until then.
  const filledIn = text.replace(/(?<=[:-] +)@[\w.-]+@[^\s"]*/g, '"$&"');
  return parseAllDocuments(filledIn, { logLevel: "silent" });
}

/** The documents of a YAML file, as far as they can be read. */
export const yamlDocuments = (text: string): unknown[] =>
  parseYaml(text).map((document) => unlessThrown((): unknown => document.toJS()));

export function yamlSyntaxFault(text: string): ManifestFault | undefined {
  const [error] = parseYaml(text).flatMap(({ errors }) => errors);
  return error && { line: error.linePos?.[0].line ?? 1, cause: "not valid YAML" };
}
