import { toolFile, type Conventions } from "../common/conventions.ts";
import { inTestFolder } from "../common/language.ts";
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
  traits: ["bare_interfaces", "duck_typing", "object_literals", "slashed_packages"],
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

const TEST_FILE =
  /(^|\/)(specs?|e2e|cypress)\/|[._-](test|spec|test-d|e2e|cy)\.\w+$|\.stor(y|ies)\.\w+$|(^|\/)(tests?|test-[^/]*)\.\w+$/i;
/** A package of this name is published for the tests of others. */
const SUPPORT_FOLDER = /(^|(?<!(^|\/)packages)\/)test[-_]?(utils?|helpers?)\//i;

/**
 * A router that takes URLs from folders, as those of Next.js and SvelteKit do. In `app/api/smtp/test/route.ts`, `test`
 * is a segment of a URL.
 */
const URL_AS_PATH = new RegExp(
  [
    String.raw`(?<=^|/)app/(?!.*__\w+__/)(.*/)?(route\.[jt]s|(page|layout|loading|error|not-found|template|default)\.(js|[jt]sx))$`,
    String.raw`(?<=^|/)pages/api/(?!.*(__\w+__/|\.(test|spec)\.)).*`,
    String.raw`(?<=^|/)routes/(.*/)?\+(server|(page|layout)(\.server)?)\.[jt]s$`,
  ].join("|"),
);

export function isTestPath(path: string): boolean {
  const outsideUrl = path.replace(URL_AS_PATH, "");
  return inTestFolder(outsideUrl) || TEST_FILE.test(outsideUrl) || SUPPORT_FOLDER.test(outsideUrl);
}
