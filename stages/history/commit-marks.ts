/** What a commit's message and author say about it. */

const PULL_REQUEST_IN_SUBJECT = [
  /^(?:Merge pull request|Auto merge of|Rollup merge of|Merged PR|Pull request) #?(\d{1,9})\b/,
  /\(pull request #(\d{1,9})\)/,
  // The last one: a squashed backport or revert also quotes the original's number.
  /^.*\([#!](\d{1,9})\)/,
];
const MERGE_REQUEST_IN_BODY = /^See merge request \S*!(\d{1,9})$/m;

export function pullRequestOf(subject: string, body: string): number | null {
  const found =
    PULL_REQUEST_IN_SUBJECT.map((form) => form.exec(subject)).find(Boolean) ?? MERGE_REQUEST_IN_BODY.exec(body);
  return found ? Number(found[1]) : null;
}

const CONVENTIONAL_TYPE = /^(fix|feat|docs?|style|refactor|perf|tests?|build|ci|chore)(?:[(（][^)）]*[)）])?!?[:：]/i;
const FAULT =
  /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?\b(?![- ](?:size|width|length|point))|bug\b|regression\b|crash(?:es)?\b)/i;
const COSMETIC =
  /\b(?:typos?|spelling|grammar|whitespace|indentation|lint\w*|docs?|docstrings?|documentation|readme|comments?)\b/i;

/** The same in other languages. `\b` knows only ASCII, and Chinese, Japanese and Korean put no space around a word. */
const anyOf = (unspaced: string, words: string): RegExp =>
  new RegExp(`${unspaced}|(?<!\\p{L})(?:${words})(?!\\p{L})`, "iu");
const FOREIGN_FAULT = anyOf(
  "修[复復正]|解[决決].*(?:问题|問題|异常|错误)|崩溃|バグ|不具合|버그|(?:오류|에러) ?(?:수정|해결)",
  "исправ\\p{L}*|виправ\\p{L}*|(?:по)?фикс(?:ил\\p{L}*)?|баг[аи]?|corrig(?:[eé]|ido|ida|indo|ir|er)|correç(?:ão|ões)|correcci[oó]n|" +
    "correctif|correzione|arregl\\p{L}+|behoben|behebt?|fehlerbehebung|napraw\\p{L}+|düzelt\\p{L}+|sửa lỗi",
);
const FOREIGN_COSMETIC = anyOf(
  "文[档檔]|注[释釋]|[错錯][别別]字|拼写|誤字|タイポ|ドキュメント|コメント|오타|문서|주석",
  "опечат\\p{L}*|документац\\p{L}*|tippfehler|(?:do[ck]umenta|orth?ogra|coquille|literówk)\\p{L}*",
);

export function isFix(subject: string, body: string): boolean {
  // The subject of a hosted merge names a branch; the title of the pull request follows it.
  const title = subject.startsWith("Merge ") ? body.split("\n", 1)[0]! : subject;
  const type = CONVENTIONAL_TYPE.exec(title)?.[1];
  const isFault = type ? type.toLowerCase() === "fix" : FAULT.test(title) || FOREIGN_FAULT.test(title);
  return isFault && !COSMETIC.test(title) && !FOREIGN_COSMETIC.test(title);
}

const BOT =
  /\[bot\]|(?:^|[-_. ])(?:ro)?bot(?:$|@)|^(?:dependabot|renovate|greenkeeper|github[- ]actions|pre-commit-ci|bors)\b/i;

export const isBot = (name: string, email: string): boolean => BOT.test(name) || BOT.test(email);
