/** The rules that a project's guides lay down for those who work on it. */
import { posix } from "node:path";
import type { StatedConventionRow, Topic } from "../../schema/tables/conventions.ts";
import type { Section } from "./outline.ts";
import { isProse, type Block } from "./read/block.ts";
import { plainText, shorten } from "./read/plain-text.ts";

const MOST_RULES = 100;

/** Files that are nothing but rules, so that each item of a list is one. */
const RULE_BOOK = /(^|\/)(agents|claude|gemini|conventions|copilot-instructions|\.cursorrules)(\.\w+)?$/i;
const GUIDE =
  /(^|\/)(contribut\w+|hacking|develop(ing|ment|ers)|([\w-]*[-_])?(style|style[-_]?guide|guidelines))[./]|^(contributing|hacking)$|规范/i;
const RULE_HEADING =
  /\b(conventions|(code|coding) (style|standards?)|style guide|commit messages?|contributing)\b|规范|约定/i;
const NOT_ABOUT_CODE =
  /conduct|\bissues\b|certificate of origin|licen[cs]e|change-?log\.|changes\.|o(n|ff)boarding|governance|\breviewing\b/i;

const OBLIGATION =
  /\b(must|should|shall|never|(?<!\b(is|are) )always|(?<!\b(I|we|you|they|that|which|who) )(do not|don't)|make sure|be sure|ensure|prefer|avoid|(is|are) required|we (use|follow|require))\b|必须|禁止|不要|不得|应该|应当|务必|避免|请使用|统一使用/i;
const IMPERATIVE =
  /^(please )?(use|run|write|add|keep(?! an eye| in mind)|follow(?! up)|include|name|put|format|document|update|wrap|limit|start|sign|squash|no(?! \w+ (is|are))) /i;

/** Sentences that have the words of a rule and state none. */
const TALK: readonly RegExp[] = [
  /worry|hesitate|afraid|discourage|intimidat|feel free|\b(happy|glad|thanks?)\b/i,
  /[?？]$/,
  // What the reader of a tutorial will see.
  /\bshould (now )?(see|output|print|appear|result|look like)\b|\b(result|output) should be (that|something)\b/i,
  // Sentences that say nothing without their neighbours.
  /^\W*(\S+ ){0,4}(do|use|avoid|try|change|forget|skip|ignore) (that|this|these|those|it|them|so|either|both)\W*$/i,
  /^(if (not|so)|in that case|this is (so|because|why)|upon)\b|\b(these|following) (guidelines|steps|instructions|rules)\b|\bsections? (below|above)\b/i,
];

/** "The first line should:", which each item of the list below completes. */
const OPEN_OBLIGATION = /\b(must|should|shall)( not)?:$/i;

/** The first that fits wins. */
const TOPICS: readonly (readonly [Topic, RegExp])[] = [
  ["commits", /\b(commits?|pull requests?|PRs?|(feature|main|master|your) branch|rebase|squash)\b|提交|分支/i],
  ["testing", /\b(py)?test(s|ed|ing)?\b|\bcoverage\b|测试/i],
  ["naming", /\b(nam(e|es|ed|ing)|(snake|camel|pascal|kebab)[_ -]?case)\b|命名/i],
  ["linting", /\b(\w*lint\w*|clippy|ruff|flake8)\b/i],
  ["formatting", /\b(\w*fmt|format\w*|indent\w*|prettier|whitespace|tabs|line length|semicolons?|quotes)\b|格式|缩进/i],
  ["types", /\b(type (hints?|annotations?)|mypy|pyright)\b|类型/i],
  ["documentation", /\b(doc(s|strings?|ument\w*)|comments?|changelog)\b|文档|注释/i],
];

const topicOf = (text: string): Topic | undefined => TOPICS.find(([, pattern]) => pattern.test(text))?.[0];

/** A file governs its own folder, except that a folder of documents speaks for the folder above it. */
export const scopeOf = (path: string): string =>
  posix.dirname(path).replace(/(^|\/)(docs?|documentation|\.github|\.claude|contributing)(\/.*)?$|^\.$/i, "");

const isRule = (sentence: string): boolean =>
  (OBLIGATION.test(sentence) || IMPERATIVE.test(sentence)) && !TALK.some((talk) => talk.test(sentence));

const sentencesOf = (text: string): string[] =>
  text.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc)\.) (?=\p{Lu})|(?<=[。！？])/u);

/** A rule that ends in a colon and leads into a list gives way to the list's items. */
function* rulesIn(blocks: readonly Block[], itemsAreRules: boolean): Generator<{ rule: string; line: number }> {
  let leadIn = "";
  for (const [at, block] of blocks.entries()) {
    if (!isProse(block)) continue;
    const text = plainText(block.text);
    const next = blocks[at + 1];
    // "Run the linter:" goes on in the command below it.
    const command = next?.kind === "code" ? next.text.split("\n").find((line) => /^\s*[^#`~\s]/.test(line)) : undefined;
    const whole = (rule: string): string => (command && /[:：]$/.test(rule) ? `${rule} ${command.trim()}` : rule);
    if (block.kind === "item") {
      const isListed = (itemsAreRules || leadIn !== "") && /\S \S|\p{Script=Han}/u.test(text);
      const rule = OPEN_OBLIGATION.test(leadIn) ? `${leadIn} ${text}` : text;
      if ((isListed || isRule(text)) && !OPEN_OBLIGATION.test(text))
        yield { rule: whole(rule), line: lineOf(text, block) };
    } else {
      const rules = sentencesOf(text).filter(isRule);
      leadIn = next?.kind === "item" && /[:：]$/.test(rules.at(-1) ?? "") ? rules.pop()! : "";
      for (const rule of rules) yield { rule: whole(rule), line: lineOf(rule, block) };
    }
  }
}

/** The line of the block on which the sentence starts. */
function lineOf(sentence: string, { line, text }: Block): number {
  const start = sentence.trim().slice(0, 12);
  const offset = text.split("\n", 50).findIndex((part) => plainText(part).includes(start));
  return line + Math.max(0, offset);
}

export function statedRules(path: string, sections: readonly Section[]): StatedConventionRow[] {
  const isRuleBook = RULE_BOOK.test(path);
  const isGuide = isRuleBook || GUIDE.test(path);
  const scope = scopeOf(path);
  return sections
    .filter(({ row }) => (isGuide || RULE_HEADING.test(row.trail)) && !NOT_ABOUT_CODE.test(`${path} ${row.trail}`))
    .flatMap(({ row, blocks }) =>
      Array.from(
        rulesIn(blocks, isRuleBook || /convention|style|rules|规范|约定/i.test(row.heading)),
        ({ rule, line }): StatedConventionRow => ({
          source: "document",
          topic: topicOf(rule) ?? topicOf(row.heading) ?? "general",
          rule: shorten(rule.trim(), 300),
          scope,
          path,
          line,
        }),
      ),
    )
    .slice(0, MOST_RULES);
}
