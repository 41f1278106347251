import { takesInherited, type Language, type Parsed } from "../common/language.ts";
import { conventions, isTestPath } from "./conventions.ts";
import { extractComponent } from "./extract/components.ts";
import { extract } from "./extract/statements.ts";
import { frameworks } from "./frameworks/index.ts";
import { isApplication } from "./link/application.ts";
import { policy } from "./link/policy.ts";
import { manifestFault } from "./manifest-fault.ts";
import { namedManifests } from "./link/named-manifests.ts";
import { prelude } from "./prelude.ts";
import { parseComponent } from "./source/components.ts";
import { layoutOf } from "./source/layout.ts";
import type { Dialect } from "./source/markup.ts";
import { TSX, grammarFor, parse } from "./source/parse.ts";

const family = {
  family: "script",
  separator: ".",
  defaultConstructor: takesInherited,
  overridesMayTakeFewer: true,
  layoutOf,
  isTestPath,
  grammar: grammarFor,
  parse: async (path: string, text: string): Promise<Parsed[]> => [{ tree: await parse(path, text), extract }],
  policy,
  isApplication,
  conventions,
  frameworks,
  prelude,
};

export const typescript: Language = {
  ...family,
  name: "typescript",
  extensions: ["ts", "tsx", "mts", "cts"],
  shebang: /\b(ts-node|tsx|deno|bun)\b/,
  manifests:
    /^(package\.json|[tj]sconfig.*\.json|deno\.jsonc?|lerna\.json|(babel|jest)\.config\.json|\.babelrc|pnpm-workspace\.yaml)$/,
  namedManifests,
  manifestFault,
  packaging: async () => (await import("./packaging.ts")).packaging,
};

export const javascript: Language = {
  ...family,
  name: "javascript",
  extensions: ["js", "jsx", "mjs", "cjs"],
  shebang: /\bnode(js)?\b/,
  forgives: () => ["fewer", "more"],
};

const components = (dialect: Dialect): Language => ({
  ...family,
  name: dialect,
  extensions: [dialect],
  grammar: () => TSX,
  async parse(_path: string, text: string): Promise<Parsed[]> {
    const file = await parseComponent(dialect, text);
    // The script's walk goes on into the template, since that sees its names.
    return [
      { tree: file.script, extract: (b) => extractComponent(b, file) },
      { tree: file.template, extract: () => undefined },
    ];
  },
});

export const componentLanguages: readonly Language[] = (["vue", "svelte", "astro"] as const).map(components);
