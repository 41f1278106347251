/** Walks the tokens of bodies and initialisers, and mends the uses of macros that are not shaped like calls. */
import { deeper, readPlainHead, repairDeclaration, repairSuffix, type Place } from "./declarations.ts";
import { isPointer, trimHead } from "./heads.ts";
import { after, drop, hide, textAt, type Token } from "./tokens.ts";
import { CONTROL, Macro, PRIMITIVES, TAGS, isName, isString, isWord, macroLikeness } from "./words.ts";

/** An open brace. */
interface Brace {
  readonly end: number;
  readonly isList: boolean;
  readonly outer: Brace | undefined;
}

export function repairCode(place: Place, from: number, to: number): void {
  const { tokens } = place;
  let brace: Brace | undefined;
  for (let i = from; i < to && i < tokens.length; i++) {
    const { text, shown, partner } = tokens[i]!;
    while (brace && brace.end < i) brace = brace.outer;
    const inList = brace !== undefined && brace.isList;
    if (text === "{") {
      brace = { end: partner, isList: i > from && opensList(tokens, i, inList), outer: brace };
      if (!place.isCpp && !inList && isListArgument(tokens, i)) hideList(tokens, i);
    } else if (isWord(text) || text === "::") {
      if (shown === undefined) i = repairWord(place, i, inList);
    } else if (text.length > 1 && isString(text)) hideMacrosAround(tokens, i);
  }
}

function isListArgument(tokens: readonly Token[], open: number): boolean {
  const before = textAt(tokens, open - 1);
  return (before === "," || before === "(") && textAt(tokens, tokens[open]!.partner - 1) !== ";";
}

/** Mends what begins with the word at an index, and returns the index of the last token that is done with. */
function repairWord(place: Place, i: number, inList: boolean): number {
  const { tokens } = place;
  const { text } = tokens[i]!;
  const before = textAt(tokens, i - 1);
  const isFirst = before === ";" || before === "{" || before === "}" || /^;?$/.test(tokens[i - 1]?.shown ?? "-");
  if (textAt(tokens, i + 1) === "(" && isName(text)) repairInvocation(tokens, i, inList, isFirst);
  else if (!inList && isStatementMacro(place, i, isFirst)) showAsEmptyStatement(tokens, i);
  else if (isSurplus(tokens, i)) hide(tokens, i);
  else if (before === "(" && textAt(tokens, i - 2) === "for") repairLocal(place, i);
  else if (!isFirst || inList || CONTROL.has(text)) return i;
  else if (definesRecord(tokens, i)) return Math.max(i, repairLocalRecord(place, i) - 1);
  else if (isBareMacro(tokens, i)) hide(tokens, i);
  else repairLocal(place, i);
  return i;
}

/** Whether a brace opens a list of values, and not a block. */
function opensList(tokens: readonly Token[], at: number, inList: boolean): boolean {
  const before = tokens[at - 1]!;
  if (before.text === ")") return /^[=(,]$|^return$/.test(textAt(tokens, before.partner - 1));
  if (before.text === "{" || before.text === "}") return inList;
  const isType = isName(before.text) && before.shown === undefined && !isResultType(tokens, at - 1);
  return isType || /^[=,]$|^return$/.test(before.text);
}

/** Whether the name at an index ends a lambda's `-> Type`. */
function isResultType(tokens: readonly Token[], last: number): boolean {
  let i = last;
  while (textAt(tokens, i - 1) === "::") i -= 2;
  return textAt(tokens, i - 1) === "->";
}

/** A name beside a string is a macro for more of that string. */
function hideMacrosAround(tokens: readonly Token[], at: number): void {
  if (textAt(tokens, at - 1) === "extern") return;
  for (let i = at - 1; isName(textAt(tokens, i)) && tokens[i]!.shown === undefined; i--) hide(tokens, i);
  for (let i = at + 1; isName(textAt(tokens, i));)
    i = hide(tokens, i, textAt(tokens, i + 1) === "(" ? after(tokens, i + 1) : i + 1);
}

/** For a list where the grammar takes none: as a macro's argument in C, or as a parameter's default in C++. */
export function hideList(tokens: readonly Token[], open: number): void {
  hide(tokens, open, after(tokens, open));
  tokens[open]!.shown = "0";
}

/** A macro inside a cast, as in `(char FAR *)`, or one of a row of macros that make up a string. */
function isSurplus(tokens: readonly Token[], at: number): boolean {
  const next = textAt(tokens, at + 1);
  if (next !== "*" && !isWord(next)) return false;
  const before = textAt(tokens, at - 1);
  if (next === "*" && isWord(before) && textAt(tokens, at + 2) === ")")
    return !TAGS.has(before) && macroLikeness(textAt(tokens, at)) === Macro.Attribute;
  const isInValue = /^[=,(?]$/.test(before) || (tokens[at - 1]?.isHidden === true && isName(before));
  return isInValue && isName(next) && /^[A-Z_]{3}/.test(textAt(tokens, at)) && /^[A-Z_]{3}/.test(next);
}

function definesRecord(tokens: readonly Token[], at: number): boolean {
  const keyword = TAGS.has(textAt(tokens, at)) ? at : at + 1;
  return TAGS.has(textAt(tokens, keyword)) && [1, 2].some((n) => /^[{:]$/.test(textAt(tokens, keyword + n)));
}

const repairLocalRecord = (place: Place, at: number): number =>
  place.depth > 20 ? at : repairDeclaration(deeper(place), at);

/** A macro that is a statement by itself, with no semicolon. */
function isBareMacro(tokens: readonly Token[], at: number): boolean {
  const next = tokens[at + 1];
  const endsThere = next && (next.text === "{" || (next.breaks > 0 && (isWord(next.text) || next.text === "}")));
  return endsThere === true && macroLikeness(textAt(tokens, at)) !== Macro.No;
}

const BEGINS_STATEMENT = /^(if|for|while|do|switch|case|default|else|return|break|continue|goto)$/;

/** A macro that stands for a whole statement, by its definition or by what cannot follow anything else. */
function isStatementMacro({ tokens, wholeMacros }: Place, at: number, isFirst: boolean): boolean {
  const [before, text, next] = [textAt(tokens, at - 1), textAt(tokens, at), textAt(tokens, at + 1)];
  if ((!isFirst && before !== ")" && before !== "else" && before !== ":") || next === ";" || !isName(text))
    return false;
  if (wholeMacros.has(text) && !wholeMacros.get(text)!.parameters) return true;
  if (!(isWord(next) || next === "}") || macroLikeness(text) === Macro.No) return false;
  // Alone in braces, or after a colon, it may be the last of a list of values.
  if (next === "}") return isFirst && before !== "{";
  if (next === text || BEGINS_STATEMENT.test(next) || (!isFirst && tokens[at + 1]!.breaks > 0)) return true;
  // No declaration has three such words in a row, nor ends without a sign.
  const third = textAt(tokens, at + 2);
  const isPlainMacro = (word: string): boolean =>
    [Macro.Perhaps, Macro.Likely].some((each) => each === macroLikeness(word));
  const endsRun =
    third === "}" || BEGINS_STATEMENT.test(third) || (isPlainMacro(third) && /^[\w}]/.test(textAt(tokens, at + 3)));
  return isPlainMacro(text) && isPlainMacro(next) && (endsRun || (isWord(third) && tokens[at + 2]!.breaks > 0));
}

function showAsEmptyStatement(tokens: readonly Token[], at: number): void {
  hide(tokens, at);
  tokens[at]!.shown = ";";
}

function repairLocal(place: Place, at: number): void {
  const { tokens, isCpp } = place;
  const second = textAt(tokens, at + 1);
  if (!isWord(second) && second !== "::" && second !== "<" && !isPointer(second)) return;
  const head = readPlainHead(place, at);
  const end = textAt(tokens, head.end);
  if (!/^[;=,[]$/.test(end)) return;
  // The grammar would take `isReady && start(job);` for a declaration too, unlike the same with `||`.
  const isCall = second === "&&" && head.isFunction && isName(textAt(tokens, at)) && /^[a-z]/.test(textAt(tokens, at));
  if (isCall) return void (tokens[at + 1]!.shown = "||");
  const name = trimHead(tokens, head);
  for (let i = head.end; name && !";={}".includes(textAt(tokens, i));) i = repairSuffix(place, i);
  // The grammar takes `Lock lock(mutex);` for a prototype. With braces it is plainly a variable.
  const hasArguments = name !== undefined && name.group >= 0 && name.to !== name.group + 2;
  if (!isCpp || !hasArguments || /^(extern|void|typedef)$/.test(textAt(tokens, at))) return;
  tokens[name.group]!.shown = "{";
  tokens[name.to - 1]!.shown = "}";
  for (let i = name.to; textAt(tokens, i) === "," && textAt(tokens, i + 2) === "(";) {
    tokens[i + 2]!.shown = "{";
    i = after(tokens, i + 2);
    tokens[i - 1]!.shown = "}";
  }
}

function repairInvocation(tokens: readonly Token[], at: number, inList: boolean, isFirst: boolean): void {
  const end = after(tokens, at + 1);
  const before = textAt(tokens, at - 1);
  const next = textAt(tokens, end);
  const isFollowed = isWord(next) || next === "{" || isString(next);
  if (isString(next) || (inList && isFollowed)) return void hide(tokens, at, end);
  const beginsStatement = isFirst || before === ")" || before === "else" || before === ":";
  const isCondition = beginsStatement && next === "{" && textAt(tokens, after(tokens, end)) === "else";
  if (isCondition) tokens[at]!.shown = "if";
  // A loop such as `for_each(item, list) { … }`, or a macro that brings its own semicolon.
  else if (beginsStatement && !inList && (isFollowed || next === "}")) tokens[end - 1]!.shown ??= ");";
  if (tokens[at + 1]!.shown !== undefined) return;
  for (let from = at + 2, i = from; i < end; i = after(tokens, i)) {
    if (textAt(tokens, i) !== "," && i !== end - 1) continue;
    repairArgument(tokens, from, i);
    from = i + 1;
  }
}

/** A macro's argument may be a type, an operator or nothing. The grammar is shown one word of it. */
function repairArgument(tokens: readonly Token[], from: number, to: number): void {
  const first = textAt(tokens, from);
  const sign = to === from + 2 ? first + textAt(tokens, from + 1) : first;
  if (to === from) {
    if (first === ",") drop(tokens, from);
    else if (textAt(tokens, from - 1) === ",") drop(tokens, from - 1);
  } else if (to <= from + 2 && !isWord(first) && /^(==|!=|<=?|>=?|[-+*/])$/.test(sign)) {
    drop(tokens, from, to);
    tokens[from]!.shown = "0";
  } else if (isWord(first) && !CONTROL.has(first)) {
    let word = from;
    while (isWord(textAt(tokens, word))) word++;
    let end = word;
    while (textAt(tokens, end) === "*") end++;
    if (end !== to || CONTROL.has(textAt(tokens, from + 1))) return;
    drop(tokens, from, word - 1);
    drop(tokens, word, to);
    if (PRIMITIVES.has(textAt(tokens, word - 1))) tokens[word - 1]!.shown = "0";
  }
}
