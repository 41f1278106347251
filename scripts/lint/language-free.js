/**
 * The rule that only `languages/` knows a language. It reports a language's name or a source extension in a string, a
 * template or a regular expression, and so in SQL too. Text that documents a column, a flag or a query may name one.
 */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const script = (name) => fileURLToPath(new URL(name, import.meta.url));

/** From the registry, so that the rule knows a new language at once. */
const LANGUAGES = JSON.parse(execFileSync(process.execPath, [script("../run.mjs"), script("print-languages.ts")]));

const NAMES = LANGUAGES.map(({ name }) => name);
const NAMES_AND_FAMILIES = [...NAMES, ...LANGUAGES.map(({ family }) => family)];
const EXTENSIONS = LANGUAGES.flatMap(({ extensions }) => extensions);

/** A name as short as `c` or `go` is also a word, and counts only where it is quoted whole. */
const LONG_NAME = new RegExp(`\\b(${NAMES.filter((name) => name.length > 2).join("|")})\\b`, "i");
const QUOTED_NAME = new RegExp(`'(${NAMES_AND_FAMILIES.join("|")})'`);
/** What follows a dot, as a pattern: `py`, `pyi?`, `[cm]?[jt]s` or `(rs|go)`. */
const AFTER_DOT = /(?<=\.|\[\.\])(?:(?:\w|\[\w+\]|\((?:\?:)?[\w|?[\]]+\))\??)+/g;

function extensionIn(text) {
  return text.match(AFTER_DOT)?.find((ending) => {
    const pattern = new RegExp(`^${ending.replace(/\?+/g, "?").replace(/\((?!\?:)\?/g, "(")}$`);
    return EXTENSIONS.some((extension) => pattern.test(extension));
  });
}

const DOCUMENTING = /^(doc|describe|description|text|flag|integer)$/;

/** Whether a string is, or is a part of, a module's path or a piece of documentation. */
function isExempt({ parent }) {
  if (parent.type === "BinaryExpression" && parent.operator === "+") return isExempt(parent);
  const holder = parent.type === "CallExpression" ? (parent.callee.property ?? parent.callee) : parent.key;
  return /^(Import|Export|TSImport)/.test(parent.type) || DOCUMENTING.test(holder?.name);
}

export const languageFree = {
  create(context) {
    function check(node, text) {
      const isCompared = /^(BinaryExpression|SwitchCase)$/.test(node.parent.type);
      const whole = (isCompared ? NAMES_AND_FAMILIES : NAMES).find((name) => name === text);
      const found = whole ?? (LONG_NAME.exec(text) ?? QUOTED_NAME.exec(text))?.[1] ?? extensionIn(text);
      if (!found || isExempt(node)) return;
      const message = `Only languages/ may know of "${found}": state it in the family's conventions.ts, and read a column.`;
      context.report({ node, message });
    }
    return {
      Literal: (node) =>
        (node.regex || typeof node.value === "string") && check(node, node.regex?.pattern ?? node.value),
      TemplateLiteral: (node) => check(node, node.quasis.map(({ value }) => value.raw).join(" ")),
    };
  },
};
