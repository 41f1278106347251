/** Which files configure a formatter, linter, type checker or test runner. Every scan loads this, so it stays light. */
import type { StatedConventionRow } from "../../schema/tables/conventions.ts";
import { toolFile, type ToolFile } from "../../languages/common/conventions.ts";
import { baseNameOf } from "../../languages/facts/keys.ts";
import { CONVENTIONS } from "../../languages/registry.ts";

const TOOL_FILES: readonly ToolFile[] = [
  toolFile("EditorConfig", "formatting", /^\.editorconfig$/),
  toolFile("pre-commit", "linting", /^\.pre-commit-config\.ya?ml$/),
  toolFile("commitlint", "commits", /^(\.commitlintrc(\.\w+)?|commitlint\.config\.\w+)$/),
  ...CONVENTIONS.flatMap(({ tools }) => tools),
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
