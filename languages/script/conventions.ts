import { toolFile, type Conventions } from "../common/conventions.ts";
import { enclosing, has, type Decl } from "../facts/model.ts";
import { AMBIENT, IN_EXPRESSION } from "./vocabulary.ts";

/** A global interface may add to one of the host's, and what is in `declare module` or `declare global` is another's. */
const describesOutside = (decl: Decl): boolean =>
  (decl.kind === "interface" && has(decl, AMBIENT)) ||
  enclosing(decl.parent, (scope) => has(scope, AMBIENT) || (scope.kind === "namespace" && scope.name === "")) !==
    undefined;

const PACKAGE = /^package\.json$/;

export const conventions: Conventions = {
  settings:
    /^(package(-lock)?\.json|[tj]sconfig.*\.json|deno\.(jsonc?|lock)|yarn\.lock|pnpm-.*\.yaml|bun\.lockb?|\.?(vite(st)?|jest|babel)\.?(config|setup|workspace|rc).*)$/,
  folderStems: ["index"],
  roles: [
    ["program", /^(main|cli|manage)\.[cm]?[jt]s$/],
    ["index", /^index\.[cm]?[jt]sx?$/],
  ],
  tools: [
    toolFile("Prettier", "formatting", /^(\.prettierrc(\.\w+)?|prettier\.config\.\w+)$/),
    toolFile("ESLint", "linting", /^(\.eslintrc(\.\w+)?|eslint\.config\.\w+)$/),
    toolFile("Biome", "linting", /^biome\.jsonc?$/),
    toolFile("Prettier", "formatting", PACKAGE, "prettier"),
    toolFile("ESLint", "linting", PACKAGE, "eslintConfig"),
    {
      ...toolFile("TypeScript", "types", /^tsconfig\.json$/, "compilerOptions"),
      only: /^(strict|no(?!Emit)|exact|verbatim|isolated|allowUn|useUnknown|erasable|target$)/,
    },
  ],
  // A computed name, such as `[Symbol.iterator]`, is never written in a call.
  protocols: /^(toString|toJSON|valueOf|then|next|\[.+)$/,
  isImplicitlyUsed: (decl) => has(decl, IN_EXPRESSION) || describesOutside(decl),
  selfStanding: /^(default|_|__.+__)$/,
};
