/** The files of any name that a tsconfig.json extends or refers to, and the import map of a deno.json. */
import { parse } from "jsonc-parser";
import type { NamedManifests } from "../../common/language.ts";
import { JSON_OPTIONS, asObject, stringsIn } from "./manifests.ts";

export const namedManifests: NamedManifests = {
  names: /\.jsonc?$/,
  namers: /^([tj]sconfig.*\.json|deno\.jsonc?)$/,
  content: /"(compilerOptions|extends|include|files|references|imports)"\s*:/,
  namesIn(text) {
    const config = asObject(parse(text, [], JSON_OPTIONS));
    const references = [config.references].flat().map((each) => asObject(each).path);
    return [config.extends, config.importMap, references].flatMap(stringsIn).flatMap((path) => {
      const name = path.split(/[\\/]/).at(-1)!;
      // A folder stands for its tsconfig.json, which in a hidden folder is no manifest by itself.
      return [name, `${name}.json`, ...(name.startsWith(".") ? ["tsconfig.json"] : [])];
    });
  },
};
