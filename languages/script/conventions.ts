import { toolFile, type Conventions } from "../common/conventions.ts";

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
  selfStanding: /^(default|_|__.+__)$/,
};
