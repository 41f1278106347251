import { inTestFolder, type Language, type Parsed } from "../common/language.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./extract/statements.ts";
import { policy } from "./link/policy.ts";
import { manifestFault } from "./manifest-fault.ts";
import { namedManifests } from "./link/named-manifests.ts";
import { prelude } from "./prelude.ts";
import { grammarFor, parse } from "./source/parse.ts";

const TEST_FILE = /(^|\/)(specs?|e2e|cypress)\/|[._-](test|spec|test-d|e2e|cy)\.\w+$|(^|\/)(tests?|test-[^/]*)\.\w+$/i;

const family = {
  family: "script",
  separator: ".",
  isTestPath: (path: string): boolean => inTestFolder(path) || TEST_FILE.test(path),
  grammar: grammarFor,
  parse: async (path: string, text: string): Promise<Parsed[]> => [{ tree: await parse(path, text), extract }],
  policy,
  conventions,
  prelude,
};

export const typescript: Language = {
  ...family,
  name: "typescript",
  extensions: ["ts", "tsx", "mts", "cts"],
  shebang: /\b(ts-node|tsx|deno|bun)\b/,
  manifests: /^(package\.json|[tj]sconfig.*\.json|deno\.jsonc?|lerna\.json|pnpm-workspace\.yaml)$/,
  namedManifests,
  manifestFault,
};

export const javascript: Language = {
  ...family,
  name: "javascript",
  extensions: ["js", "jsx", "mjs", "cjs"],
  shebang: /\bnode(js)?\b/,
};
