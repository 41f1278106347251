/**
 * Hides the preprocessor from the grammar, and keeps every offset and line.
 *
 * Parsing sees one file, so it cannot know the symbols that a project defines. Of each `#if` it chooses the branch that a
 * release build for a current .NET would take, judging other symbols by their names. The other branches are read as well if
 * they are made of whole statements or members, so that what they call does not look unused. One that is not, such as a
 * second head for one method, is blanked.
 */

/** How surely a condition holds. The negation of each is its negative. */
export const Truth = { Never: -2, Unlikely: -1, Likely: 1, Always: 2 } as const;

/** A branch of `#if` that the grammar gets to see. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly truth: number;
  readonly condition: string;
}

const CURRENT = /^(true|NET|NETCOREAPP|NET(COREAPP)?\d+_\d+_OR_GREATER|NET1\d_0)$/;
const FORMER =
  /^(false|NET(FRAMEWORK|FX|STANDARD\w*|COREAPP\d_\d|\d\d\d?(_OR_GREATER)?|[5-9]_0)|SILVERLIGHT|PORTABLE)$/;
const USUALLY_SET = /^(RELEASE|TRACE|NETCORE)$|(^|_)(FEATURE|HAS|HAVE|SUPPORTS?|SUPPORTED|AVAILABLE|OR_NEWER)(_|$)/;
const OPT_OUT = /(^|_)(NO|NOT|WITHOUT|DISABLED?|LEGACY)(_|$)/;

function truthOfSymbol(name: string, defined: ReadonlyMap<string, number>): number {
  const byName = USUALLY_SET.test(name) && !OPT_OUT.test(name) ? Truth.Likely : Truth.Unlikely;
  return defined.get(name) ?? (CURRENT.test(name) ? Truth.Always : FORMER.test(name) ? Truth.Never : byName);
}

const MOST_WORDS = 200;

function truthOf(condition: string, defined: ReadonlyMap<string, number>): number {
  const words = (condition.match(/\w+|&&|\|\||[=!]=|[!()]/g) ?? []).slice(0, MOST_WORDS).reverse();
  const takes = (word: string): boolean => words.at(-1) === word && words.pop() !== undefined;
  function operand(): number {
    if (takes("!")) return -operand();
    if (!takes("(")) return truthOfSymbol(words.pop() ?? "", defined);
    const truth = either();
    takes(")");
    return truth;
  }
  function comparison(): number {
    const left = operand();
    const sign = takes("==") ? 1 : takes("!=") ? -1 : 0;
    return sign === 0 ? left : left * sign * Math.sign(operand());
  }
  function both(): number {
    const left = comparison();
    return takes("&&") ? Math.min(left, both()) : left;
  }
  function either(): number {
    const left = both();
    return takes("||") ? Math.max(left, either()) : left;
  }
  return either();
}

/** A directive, or else a comment or string, in which a line may start with `#` too. */
const LEXEME =
  /^[^\S\n]*#[^\S\n]*(\w*)(.*)|\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))|("{3,})[^]*?\3|@\$?"[^"]*(?:""[^"]*)*"|"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){1,8}'/gm;

interface Branch extends Stretch {
  end: number;
  /** The code before its `#if`, and its own, without comments, strings and the branches in it that are left out. */
  readonly before: string;
  code: string;
}

const count = (text: string, sign: string): number => text.split(sign).length;

const CONTINUES = /^(else|catch|finally)\b|^[^\w[@(]/;

const isWhole = (code: string): boolean =>
  code === "" ||
  (/[;}]$/.test(code) &&
    !CONTINUES.test(code) &&
    count(code, "{") === count(code, "}") &&
    count(code, "(") === count(code, ")"));

/** A `using` or a variable of another branch would take the place of the one that is built. */
function clashes(code: string, chosen: string): boolean {
  const variables = [...code.matchAll(/(?:^|;)\s*(?:using )?var \w+ =/g)];
  // Where a branch holds the types too, its `using` directives are for them.
  const hasOwnTypes = chosen === "" && /\b(class|struct|interface|enum|record)\s+\w/.test(code);
  return (
    (!hasOwnTypes && /^(global )?using [\w.= ]+;/.test(code)) ||
    variables.some(([head]) => chosen.includes(/var.*/.exec(head)![0]))
  );
}

export interface Masked {
  readonly text: string;
  /** The outermost first. */
  readonly stretches: readonly Stretch[];
}

const blanked = (text: string): string => text.replace(/[^\r\n]/g, " ");

/** With `isStrict`, only the chosen branches are kept. */
export function mask(text: string, isStrict: boolean): Masked {
  if (!/^[^\S\n]*#/m.test(text)) return { text, stretches: [] };
  const defined = new Map<string, number>();
  const open: Branch[][] = [];
  const [stretches, hidden]: [Stretch[], Stretch[]] = [[], []];
  const file = { code: "" };
  let [shown, read] = ["", 0];

  function close(branches: readonly Branch[], outer: { code: string }): void {
    const chosen = branches.find(({ truth }) => truth > 0)?.code.trim() ?? "";
    const standsAlone = !isStrict && /(^|[;{}])$/.test(branches[0]!.before) && isWhole(chosen);
    for (const branch of branches) {
      const code = branch.code.trim();
      const isKept = branch.truth > 0 || (standsAlone && isWhole(code) && !clashes(code, chosen));
      (isKept ? stretches : hidden).push(branch);
    }
    outer.code += chosen;
  }

  for (const { 0: lexeme, 1: keyword, 2: rest = "", index } of text.matchAll(LEXEME)) {
    const branches = open.at(-1);
    const current = branches?.at(-1) ?? file;
    const code = text.slice(read, index);
    if (code.trim()) current.code = (current === file ? "" : current.code) + code.trimEnd();
    read = index + lexeme.length;
    if (keyword === undefined) continue;
    // As a comment, it does not part a declaration from its documentation.
    shown += text.slice(shown.length, index) + blanked(lexeme).replace("  ", "//");
    const condition = rest.replace(/\/\/.*/, "").trim();
    const branch = { start: read, end: text.length, before: current.code.slice(-1), code: "" };
    if (keyword === "if") open.push([{ ...branch, condition, truth: truthOf(condition, defined) }]);
    else if (keyword === "define" || keyword === "undef") {
      const truth = Math.min(Truth.Always, ...open.map((each) => each.at(-1)!.truth));
      if (truth > 0) defined.set(condition, keyword === "define" ? truth : -truth);
    } else if (branches && /^(elif|else|endif)$/.test(keyword)) {
      branches.at(-1)!.end = index;
      const ifNoEarlier = -Math.max(...branches.map(({ truth }) => truth));
      const isElse = keyword === "else";
      if (keyword === "endif") close(open.pop()!, open.at(-1)?.at(-1) ?? file);
      else
        branches.push({
          ...branch,
          condition: isElse ? `!(${branches.map((each) => each.condition).join(" || ")})` : condition,
          truth: Math.min(ifNoEarlier, isElse ? Truth.Always : truthOf(condition, defined)),
        });
    }
  }
  shown += text.slice(shown.length);

  let result = "";
  for (const { start, end } of hidden.sort((a, b) => a.start - b.start))
    if (start >= result.length)
      result += shown.slice(result.length, start) + blanked(shown.slice(start, end)).replace(/^ {2}/gm, "//");
  return { text: result + shown.slice(result.length), stretches: stretches.sort((a, b) => a.start - b.start) };
}
