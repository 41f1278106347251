import { pathToFileURL } from "node:url";
import js from "@eslint/js";
import tseslint from "typescript-eslint";
import { languageFree } from "./scripts/lint/language-free.js";

const FOUNDATION = ["schema", "project", "search"];

/** What each top-level folder may import, besides itself. Only `cli` knows both the reading and the writing side. */
const MAY_IMPORT = {
  schema: [],
  project: ["schema"],
  search: ["schema", "project"],
  wiki: ["schema", "project"],
  query: FOUNDATION,
  mcp: ["query", ...FOUNDATION],
  web: ["query", ...FOUNDATION],
  languages: FOUNDATION,
  storage: ["languages", ...FOUNDATION],
  stages: ["languages", "storage", ...FOUNDATION],
  workers: ["stages", "languages", "storage", ...FOUNDATION],
  pipeline: ["stages", "workers", "languages", "storage", ...FOUNDATION],
  workspace: ["pipeline", "stages", "workers", "languages", "storage", ...FOUNDATION],
};
const FOLDERS = [...Object.keys(MAY_IMPORT), "cli", "bench", "test"];

/** Resolves each relative import, static or dynamic, and checks the top-level folder that it lands in. */
const importDirection = {
  create(context) {
    const root = new URL(".", import.meta.url);
    const folderOf = (url) => url.href.slice(root.href.length).split("/")[0];
    const file = pathToFileURL(context.filename);
    const from = folderOf(file);
    const check = ({ source }) => {
      if (typeof source?.value !== "string" || !source.value.startsWith(".")) return;
      const to = folderOf(new URL(source.value, file));
      if (to !== from && FOLDERS.includes(to) && !MAY_IMPORT[from].includes(to)) {
        context.report({ node: source, message: `${from}/ may not import from ${to}/: see docs/architecture.md.` });
      }
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export default tseslint.config(
  { ignores: ["dist", ".cache", "native", "test/fixtures"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      "no-undef": "off",
      eqeqeq: "error",
      // Index access is checked by the compiler; `!` marks the places where the bounds are known.
      "@typescript-eslint/no-non-null-assertion": "off",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: ["test/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: Object.keys(MAY_IMPORT).map((folder) => `${folder}/**`),
    plugins: { brain: { rules: { "import-direction": importDirection } } },
    rules: { "brain/import-direction": "error" },
  },
  {
    files: [...Object.keys(MAY_IMPORT), "cli"].map((folder) => `${folder}/**`),
    // A runner builds one tool's command, the migration has only names to go by, and Clang's flags are its own.
    // The installation and the web server name this program's own scripts.
    ignores: [
      "languages/**",
      "query/change/runners/**",
      "schema/migrations.ts",
      "stages/clang/**",
      "project/installation.ts",
      "web/server.ts",
    ],
    plugins: { languages: { rules: { "language-free": languageFree } } },
    rules: { "languages/language-free": "error" },
  },
);
