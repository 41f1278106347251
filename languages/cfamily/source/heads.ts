/**
 * The head of a declaration is a type and a name. Macros add words that the grammar has no place for, as in
 * `API Status CALL open(…)` or `int count GUARDED_BY(lock)`. This finds the words that are too many.
 */
import { after, afterAngles, drop, textAt, type Token } from "./tokens.ts";
import { Macro, PRIMITIVES, SPECIFIERS, TYPE_OPERATORS, isName, isString, isWord, macroLikeness } from "./words.ts";

/** A name, perhaps qualified or with template arguments, and the parentheses that follow it. */
export interface Term {
  readonly from: number;
  readonly to: number;
  /** The index of its `(`, or -1. */
  readonly group: number;
  readonly likeness: number;
  /** A constructor, destructor or conversion, which has no type before it. */
  readonly isTypeless: boolean;
}

export interface Head {
  /** The terms that may be the type, and those that may be the name. Until the two are told apart, all are `names`. */
  types: Term[] | undefined;
  names: Term[];
  /** Keywords give the type, so no term does. */
  hasType: boolean;
  /** The last term is known to be a function's name and parameters. */
  isFunction: boolean;
  end: number;
}

export function newHead(at: number): Head {
  return { types: undefined, names: [], hasType: false, isFunction: false, end: at };
}

export const isPointer = (text: string): boolean => text === "*" || text === "&" || text === "&&";

/** Whether a parenthesis holds a declarator, as in `(*handler)(int)`, and not parameters or arguments. */
export function holdsDeclarator(tokens: readonly Token[], open: number): boolean {
  if (textAt(tokens, open) !== "(") return false;
  const next = textAt(tokens, after(tokens, open));
  if (next !== "(" && next !== "[") return false;
  let i = open + 1;
  while (isName(textAt(tokens, i)) || textAt(tokens, i) === "::") i++;
  return isPointer(textAt(tokens, i));
}

function afterOperator(tokens: readonly Token[], keyword: number): number {
  let i = keyword + (textAt(tokens, keyword + 1) === "(" ? 3 : 2);
  while (i < tokens.length && !"(;{}".includes(textAt(tokens, i))) i++;
  return i;
}

export function readTerm(tokens: readonly Token[], from: number, className: string): Term | undefined {
  let i = textAt(tokens, from) === "::" ? from + 1 : from;
  let owner = className;
  let word = "";
  let isTypeless = false;
  for (;;) {
    if (textAt(tokens, i) === "template" && i > from) i++;
    if (textAt(tokens, i) === "~") [isTypeless, i] = [true, i + 1];
    if (!isName(textAt(tokens, i))) break;
    word = textAt(tokens, i++);
    if (word === "operator" && !";,)".includes(textAt(tokens, i))) {
      isTypeless = isWord(textAt(tokens, i)) && !/^(new|delete)$/.test(textAt(tokens, i));
      i = afterOperator(tokens, i - 1);
    } else if (textAt(tokens, i) === "<") i = afterAngles(tokens, i);
    if (textAt(tokens, i) !== "::") break;
    owner = word;
    i++;
  }
  if (word === "") return undefined;
  const group = textAt(tokens, i) === "(" && !holdsDeclarator(tokens, i) ? i : -1;
  isTypeless = group >= 0 && (isTypeless || word === owner);
  const likeness = i === from + 1 && !isTypeless ? macroLikeness(word) : Macro.No;
  return { from, to: group < 0 ? i : after(tokens, i), group, likeness, isTypeless };
}

/** Whether a parenthesis is empty or begins with something that only a parameter can. */
function holdsParameters(tokens: readonly Token[], open: number): boolean {
  const [first, second] = [textAt(tokens, open + 1), textAt(tokens, open + 2)];
  return first === ")" || (isWord(first) && (!isName(first) || isWord(second) || isPointer(second)));
}

/** None of the terms so far is the name. */
function endType(head: Head): void {
  head.types = head.types ? head.types.concat(head.names) : head.names;
  head.names = [];
}

/** Records that keywords have given the type. All terms before them are macros. */
export function typeByKeyword(head: Head): void {
  head.hasType = true;
  endType(head);
}

/** Reads on from `head.end`, up to a function's parameters or to a token that is no part of a type or a name. */
export function readHead(tokens: readonly Token[], head: Head, className: string): void {
  while (!head.isFunction) {
    const text = textAt(tokens, head.end);
    if (SPECIFIERS.has(text) || (isString(text) && textAt(tokens, head.end - 1) === "extern")) head.end++;
    else if (PRIMITIVES.has(text) || TYPE_OPERATORS.has(text)) {
      typeByKeyword(head);
      head.end++;
      if (TYPE_OPERATORS.has(text) && textAt(tokens, head.end) === "(") head.end = after(tokens, head.end);
    } else if (isPointer(text)) {
      if (head.types && head.names.some(({ likeness }) => likeness === Macro.No)) return;
      endType(head);
      head.end++;
    } else {
      const term = readTerm(tokens, head.end, className);
      if (!term) return;
      const followsType = head.types !== undefined || head.names.some(({ likeness }) => likeness < Macro.Attribute);
      const isSure =
        term.likeness === Macro.No
          ? followsType || head.names.length > 0
          : followsType && holdsParameters(tokens, term.group);
      head.isFunction = term.group >= 0 && (term.isTypeless || isSure);
      head.names.push(term);
      head.end = term.to;
    }
  }
}

/** Drops all but `count` terms, the surest macros first and among equals the earliest. Returns the rest. */
export function keepOnly(tokens: readonly Token[], terms: readonly Term[], count: number): readonly Term[] {
  if (terms.length <= count) return terms;
  const dropped = new Set(terms.toSorted((a, b) => b.likeness - a.likeness).slice(0, terms.length - count));
  for (const { from, to } of dropped) drop(tokens, from, to);
  return terms.filter((term) => !dropped.has(term));
}

/** Shows the first argument of a macro in its place, as for `EXPORT(char *) name(void)`. */
function unwrap(tokens: readonly Token[], { from, to, group }: Term): void {
  let end = group + 1;
  while (isWord(textAt(tokens, end)) || /^(::|[*&<>])$/.test(textAt(tokens, end))) end++;
  if (end === group + 1) return drop(tokens, group, to);
  drop(tokens, from, group + 1);
  drop(tokens, end, to);
}

/** Leaves one type and one name of a head. Returns the name. */
export function trimHead(tokens: readonly Token[], head: Head): Term | undefined {
  const last = head.names.at(-1);
  const beforeLast = head.names.at(-2);
  // Old headers wrap parameters in a macro: `int open OF((char *path));`.
  const wrapsParameters = last && last.group >= 0 && after(tokens, last.group + 1) === last.to - 1;
  if (wrapsParameters && beforeLast?.likeness === Macro.No && textAt(tokens, last.group + 1) === "(") {
    drop(tokens, last.from, last.group + 1);
    drop(tokens, last.to - 1);
    head.names.splice(-2, 2, { ...beforeLast, group: last.group + 1 });
    head.isFunction = true;
  }
  const fn = head.isFunction ? head.names.at(-1) : undefined;
  const free = fn ? head.names.slice(0, -1) : head.names;
  const nameCount = fn || holdsDeclarator(tokens, head.end) ? 0 : 1;
  const typeCount = head.hasType || fn?.isTypeless ? 0 : 1;
  const kept = head.types
    ? keepOnly(tokens, head.types, typeCount).concat(keepOnly(tokens, free, nameCount))
    : keepOnly(tokens, free, typeCount + nameCount);
  const type = typeCount === 0 ? undefined : (kept[0] ?? fn);
  const name = typeCount === kept.length ? fn : kept[typeCount];
  if (type && type.group >= 0 && (name || head.types)) unwrap(tokens, type);
  if (name && name.likeness > Macro.No && name.group >= 0 && textAt(tokens, name.to) === "(") unwrap(tokens, name);
  return name;
}
