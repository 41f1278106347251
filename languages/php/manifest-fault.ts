/** What keeps the linker from reading a `composer.json`, or the routes and services of Symfony. */
import { parse, type ParseError } from "jsonc-parser";
import { STRING, STRINGS, TABLE, lineAt, lineOfKeys, shapeFault } from "../common/manifest-shape.ts";
import type { ManifestFault, Shape } from "../common/manifest-shape.ts";
import { yamlSyntaxFault } from "../common/yaml.ts";

const autoloading = (key: string): Shape => ({
  [key]: TABLE,
  [`${key}.psr-4`]: TABLE,
  [`${key}.psr-4.*`]: STRINGS,
  [`${key}.psr-0`]: TABLE,
  [`${key}.psr-0.*`]: STRINGS,
  [`${key}.classmap`]: STRINGS,
  [`${key}.files`]: STRINGS,
});

export function manifestFault(name: string, text: string): ManifestFault | undefined {
  if (!name.endsWith(".json")) return yamlSyntaxFault(text);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) return { line: lineAt(text, errors[0].offset), cause: "not valid JSON" };
  const shape = { name: STRING, type: STRING, ...autoloading("autoload"), ...autoloading("autoload-dev") };
  return shapeFault(value, shape, (keys) => lineOfKeys(text, keys));
}
