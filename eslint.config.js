import js from "@eslint/js";
import tseslint from "typescript-eslint";
import { languageFree } from "./scripts/lint/language-free.js";

const OF_PIPELINE = ["workspace", "pipeline", "workers", "stages", "storage"];
const PRODUCT = ["cli", "mcp", "web", "query", ...OF_PIPELINE, "wiki", "search", "project", "schema"];

export default tseslint.config(
  { ignores: ["dist", ".cache", "native", "test/fixtures"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      "no-undef": "off",
      eqeqeq: "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: String.raw`Literal[regex.flags=/m/][regex.pattern=/(^|[|(=:])\^\\s[*+]/]`,
          message: String.raw`Over many blank lines this is quadratic. Begin a line with ^[^\S\n]* instead.`,
        },
      ],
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
    files: PRODUCT.map((folder) => `${folder}/**`),
    // A runner builds one tool's command, the migration has only names to go by, and Clang's flags are its own.
    // The installation and the web server name this program's own scripts.
    ignores: [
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
