/**
 * Decides which branches of each `#if` the grammar sees. Where every branch is whole, it sees them all, one after the
 * other. Where they split a statement or a bracket, it sees the one that a plain build takes.
 */
import { bisect } from "../../../schema/bisect.ts";
import { Truth, numberOf, truthOf, type Defined } from "./conditions.ts";
import { hide, isDirective, partsOf, textAt, type Token } from "./tokens.ts";

/** From `start` to the next stretch, code is compiled this surely. */
export interface Stretch {
  readonly start: number;
  readonly truth: number;
  readonly needs: Switch | undefined;
}

/** The one macro that a branch depends on, and whether it is taken if that is set or if it is not. */
interface Switch {
  readonly name: string;
  readonly isSet: boolean;
}

function switchOf(parts: readonly Token[], earlier: readonly Branch[]): Switch | undefined {
  const directive = parts.map(({ text }) => text).join(" ");
  const first = earlier.length === 1 ? earlier[0]!.needs : undefined;
  if (directive === "else") return first && { name: first.name, isSet: !first.isSet };
  const name = /^(?:el)?if(?:n?def)? (?:! )?(?:defined )?(?:\( )?(\w+)(?: \))?$/.exec(directive)?.[1];
  return name === undefined ? undefined : { name, isSet: !/^\w+ndef |!/.test(directive) };
}

interface Branch {
  readonly truth: number;
  readonly needs: Switch | undefined;
  readonly from: number;
  to: number;
  /** The brackets that it leaves open, and the fewest that were open within it. */
  depth: number;
  lowest: number;
  lastText: string;
}

interface Group {
  readonly branches: Branch[];
  /** The truth of the code around it. */
  readonly outer: number;
  /** How surely one of the branches so far is taken. */
  taken: number;
}

/** A longer branch holds definitions, which are worth the risk of a syntax error. */
const MOST_FRAGMENT_TOKENS = 80;
/** Hiding a branch visits all that is nested in it, so the deepest are left as they are. */
const MOST_NESTING = 64;

function newBranch(truth: number, from: number, needs?: Switch): Branch {
  return { truth, needs, from, to: from, depth: 0, lowest: 0, lastText: "" };
}

/** `before` is the token before the `#if`. */
function branchesToShow(branches: readonly Branch[], before: string): Branch[] {
  const live = branches.filter(({ truth, lastText }) => truth !== Truth.Never && lastText !== "");
  const isLong = ({ from, to }: Branch): boolean => to - from > MOST_FRAGMENT_TOKENS;
  const isClosed = (branch: Branch): boolean => branch.depth === 0 && (branch.lowest === 0 || live.length === 1);
  const isWhole = (branch: Branch, i: number): boolean =>
    isClosed(branch) &&
    (i === live.length - 1 || (";},:".includes(branch.lastText) && before !== "do") || isLong(branch));
  if (live.every(isWhole) || (live.length === 1 && isLong(live[0]!))) return live;
  const taken = live.filter(({ truth }) => truth > 0);
  return taken.length === 0 && live.every(isClosed) ? live.slice(0, 1) : taken;
}

/** Notes in a branch what the code from an index on does to it, and returns the index of the next directive. */
function passCode(tokens: readonly Token[], from: number, branch: Branch): number {
  let i = from;
  for (; i < tokens.length && !isDirective(tokens[i]!); i++) {
    const { text } = tokens[i]!;
    if (text === "(" || text === "{") branch.depth++;
    else if (text === ")" || text === "}") branch.lowest = Math.min(branch.lowest, --branch.depth);
  }
  if (i > from) branch.lastText = tokens[i - 1]!.text;
  return i;
}

/** Hides the branches that the grammar must not see, and returns how surely each part of the file is compiled. */
export function chooseBranches(text: string, tokens: readonly Token[], isCpp: boolean): Stretch[] {
  const stretches: Stretch[] = [{ start: 0, truth: Truth.Always, needs: undefined }];
  const defined: Defined = new Map(isCpp ? [["__cplusplus", { truth: Truth.Here, value: undefined }]] : []);
  const groups: Group[] = [];
  const file = newBranch(Truth.Always, 0);
  const current = (): Branch => groups.at(-1)?.branches.at(-1) ?? file;

  function close(): number {
    const { branches, outer } = groups.pop()!;
    const around = current();
    const shown = new Set(groups.length < MOST_NESTING ? branchesToShow(branches, around.lastText) : branches);
    for (const branch of branches) {
      if (shown.has(branch)) {
        around.lowest = Math.min(around.lowest, around.depth + branch.lowest);
        around.depth += branch.depth;
        around.lastText = branch.lastText;
        continue;
      }
      for (const token of tokens.slice(branch.from, branch.to)) {
        if (branch.truth === Truth.Never) token.isHidden = false;
        else if (token.shown === undefined) token.isHidden = true;
        token.shown = "";
      }
    }
    return outer;
  }

  /** Returns the truth of what follows the directive. */
  function directive(parts: readonly Token[], i: number, truth: number): number {
    const keyword = textAt(parts, 0);
    if (keyword === "define" && truth > 0)
      defined.set(textAt(parts, 1), { truth, value: parts.length === 3 ? numberOf(textAt(parts, 2)) : undefined });
    if (keyword === "undef") defined.delete(textAt(parts, 1));
    if (/^if(n?def)?$/.test(keyword)) groups.push({ branches: [], outer: truth, taken: Truth.Never });
    else if (groups.length > 0 && /^(else|elif(n?def)?|endif)$/.test(keyword)) current().to = i;
    else return truth;
    if (keyword === "endif") return close();
    const group = groups.at(-1)!;
    const condition = isGuard(parts, textAt(tokens, i + 1)) ? Truth.Here : truthOf(parts, defined);
    const branch = newBranch(Math.min(condition, -group.taken), i + 1, switchOf(parts, group.branches));
    group.branches.push(branch);
    group.taken = Math.max(group.taken, condition);
    return Math.min(group.outer, branch.truth);
  }

  function passDirective(token: Token, i: number): void {
    const before = stretches.at(-1)!;
    const truth = directive(partsOf(text, token), i, before.truth);
    const { needs } = current();
    if (truth !== before.truth || needs !== before.needs) stretches.push({ start: token.start, truth, needs });
    hide(tokens, i);
  }

  for (let i = 0; i < tokens.length; i++) {
    i = passCode(tokens, i, current());
    if (i < tokens.length) passDirective(tokens[i]!, i);
  }
  return stretches;
}

/** Whether a condition asks that a macro be undefined which the next line defines. */
function isGuard(parts: readonly Token[], next: string): boolean {
  const name = /^#\s*define\s+(\w+)/.exec(next)?.[1];
  const words = parts.map(({ text }) => text).filter((text) => text !== "(" && text !== ")");
  return name !== undefined && [`ifndef ${name}`, `if ! defined ${name}`].includes(words.join(" "));
}

export const stretchAt = (stretches: readonly Stretch[], offset: number): Stretch =>
  stretches[bisect(stretches.length, (at) => stretches[at]!.start <= offset) - 1]!;
