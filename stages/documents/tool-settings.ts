/** Which files configure a formatter, linter, type checker or test runner. Every scan loads this, so it stays light. */
import type { StatedConventionRow, Topic } from "../../schema/tables/conventions.ts";
import { baseNameOf } from "../../languages/facts/keys.ts";

export interface ToolFile {
  readonly name: RegExp;
  readonly tool: string;
  readonly topic: Topic;
  /** The key under which the settings stand, in a file that several tools share. */
  readonly key?: readonly string[];
}

const own = (tool: string, topic: Topic, name: RegExp): ToolFile => ({ tool, topic, name });
const shared = (tool: string, topic: Topic, name: RegExp, ...key: string[]): ToolFile => ({ tool, topic, name, key });

const PYPROJECT = /^pyproject\.toml$/;
const PYTHON_INI = /^(setup\.cfg|tox\.ini|\.flake8|pytest\.ini|\.?mypy\.ini)$/;
const PACKAGE = /^package\.json$/;

const TOOL_FILES: readonly ToolFile[] = [
  own("EditorConfig", "formatting", /^\.editorconfig$/),
  own("Prettier", "formatting", /^(\.prettierrc(\.\w+)?|prettier\.config\.\w+)$/),
  own("rustfmt", "formatting", /^\.?rustfmt\.toml$/),
  own("clang-format", "formatting", /^[._]clang-format$/),
  own("ESLint", "linting", /^(\.eslintrc(\.\w+)?|eslint\.config\.\w+)$/),
  own("Biome", "linting", /^biome\.jsonc?$/),
  own("Ruff", "linting", /^\.?ruff\.toml$/),
  own("Pylint", "linting", /^\.?pylintrc$/),
  own("Clippy", "linting", /^\.?clippy\.toml$/),
  own("clang-tidy", "linting", /^\.clang-tidy$/),
  own("golangci-lint", "linting", /^\.golangci\.(ya?ml|toml|json)$/),
  own("Checkstyle", "linting", /^checkstyle\.xml$/),
  own("pre-commit", "linting", /^\.pre-commit-config\.ya?ml$/),
  own("commitlint", "commits", /^(\.commitlintrc(\.\w+)?|commitlint\.config\.\w+)$/),
  shared("TypeScript", "types", /^tsconfig\.json$/, "compilerOptions"),
  shared("Prettier", "formatting", PACKAGE, "prettier"),
  shared("ESLint", "linting", PACKAGE, "eslintConfig"),
  shared("Black", "formatting", PYPROJECT, "tool", "black"),
  shared("isort", "formatting", PYPROJECT, "tool", "isort"),
  shared("Ruff", "linting", PYPROJECT, "tool", "ruff"),
  shared("Pylint", "linting", PYPROJECT, "tool", "pylint"),
  shared("mypy", "types", PYPROJECT, "tool", "mypy"),
  shared("Pyright", "types", PYPROJECT, "tool", "pyright"),
  shared("pytest", "testing", PYPROJECT, "tool", "pytest"),
  shared("Flake8", "linting", PYTHON_INI, "flake8"),
  shared("mypy", "types", PYTHON_INI, "mypy"),
  shared("pytest", "testing", PYTHON_INI, "pytest"),
  shared("pytest", "testing", PYTHON_INI, "tool:pytest"),
  shared("Cargo lints", "linting", /^Cargo\.toml$/, "lints"),
  shared("Cargo lints", "linting", /^Cargo\.toml$/, "workspace", "lints"),
];

/** Guides in hidden places, which are not indexed as documents. */
const HIDDEN_GUIDE = /^(\.github\/(contributing|copilot-instructions)\.(md|rst)|\.claude\/CLAUDE\.md|\.cursorrules)$/i;

const toolsOf = (path: string): ToolFile[] => TOOL_FILES.filter(({ name }) => name.test(baseNameOf(path)));

/** As one expression, since every scan asks this of every file that it does not index. */
const ANY_TOOL_FILE = new RegExp(TOOL_FILES.map(({ name }) => name.source).join("|"));

export const isToolConfig = (path: string): boolean => HIDDEN_GUIDE.test(path) || ANY_TOOL_FILE.test(baseNameOf(path));

export async function toolConventions(path: string, text: string): Promise<StatedConventionRow[]> {
  if (!HIDDEN_GUIDE.test(path)) return (await import("./setting-rules.ts")).settingRules(path, text, toolsOf(path));
  const { extractDocument } = await import("./extract.ts");
  return (await extractDocument(path, Buffer.from(text))).rows.stated_conventions;
}
