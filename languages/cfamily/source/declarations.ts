/** Walks the tokens of a file, a namespace or a class, and takes out the macros that the grammar would trip over. */
import type { Damage } from "../../syntax/tree.ts";
import type { Head, Term } from "./heads.ts";
import { holdsDeclarator, keepOnly, newHead, readHead, readTerm, trimHead, typeByKeyword } from "./heads.ts";
import type { Definition } from "./macros.ts";
import { hideList, repairCode } from "./statements.ts";
import { after, afterAngles, drop, hide, textAt, type Token } from "./tokens.ts";
import { ACCESS, Macro, STAND_IN, TAGS, isName, isString, isWord, macroLikeness } from "./words.ts";

export interface Place {
  readonly tokens: readonly Token[];
  readonly isCpp: boolean;
  /** The class whose body this is, or "". */
  readonly className: string;
  readonly depth: number;
  /** Where an earlier parse lost its way. The bodies and initialisers there are hidden, to save the declarations. */
  readonly lost: readonly Damage[];
  /** The file's own macros that need no semicolon. */
  readonly wholeMacros: ReadonlyMap<string, Definition>;
}

const MOST_DEPTH = 100;

export function deeper(
  { tokens, isCpp, className, depth, lost, wholeMacros }: Place,
  inClass: string = className,
): Place {
  return { tokens, isCpp, className: inClass, depth: depth + 1, lost, wholeMacros };
}

export function repairDeclarations(place: Place, from: number, to: number): void {
  if (place.depth > MOST_DEPTH) return;
  for (let i = from; i < to;) i = Math.max(i + 1, repairDeclaration(place, i));
}

function repairBlock(place: Place, open: number, className: string): number {
  const end = after(place.tokens, open);
  repairDeclarations(deeper(place, className), open + 1, end - 1);
  return end;
}

/** The next `{` or `;` outside brackets. */
function nextBodyOrEnd(tokens: readonly Token[], from: number): number {
  let i = from;
  while (!"{;}".includes(textAt(tokens, i))) i = after(tokens, i);
  return i;
}

function termsFrom(tokens: readonly Token[], from: number): Term[] {
  const terms: Term[] = [];
  for (let term = readTerm(tokens, from, ""); term; term = readTerm(tokens, term.to, "")) terms.push(term);
  return terms;
}

/** Whether a macro stands by itself, without a semicolon, and is no part of the declaration that follows. */
function standsAlone({ tokens, className, wholeMacros }: Place, term: Term): boolean {
  const next = tokens[term.to];
  const whole = wholeMacros.get(textAt(tokens, term.from));
  if (whole && term.group >= 0 === (whole.parameters !== undefined) && isWord(textAt(tokens, term.to))) return true;
  if (term.isTypeless || (term.group < 0 && term.likeness === Macro.No)) return false;
  if (!next || next.text === "}" || next.breaks > 1) return next?.text !== "{" && next?.text !== ":";
  if (next.breaks === 0 || term.group < 0 || term.likeness === Macro.Attribute || !isWord(next.text)) return false;
  const following = readTerm(tokens, term.to, className);
  const isItsFunction = following && following.group >= 0 && following.likeness === Macro.No && !following.isTypeless;
  return !isItsFunction || next.text === textAt(tokens, term.from);
}

/** As in `EXPORT(int open(char *path));`. */
function wrapsPrototype(tokens: readonly Token[], { group, to, likeness }: Term): boolean {
  if (group < 0 || likeness === Macro.No || textAt(tokens, to - 2) !== ")") return false;
  const name = tokens[to - 2]!.partner - 1;
  const before = tokens.slice(group + 1, name);
  return before.length > 0 && isName(textAt(tokens, name)) && before.every(({ text }) => isWord(text) || text === "*");
}

/** Returns the index after the declaration. */
export function repairDeclaration(place: Place, from: number): number {
  const { tokens, className } = place;
  const first = readTerm(tokens, from, className);
  if (first && wrapsPrototype(tokens, first)) {
    drop(tokens, from, first.group + 1);
    drop(tokens, first.to - 1);
    return repairTail(place, first.to);
  }
  if (first && standsAlone(place, first)) return hide(tokens, from, first.to);
  const head = newHead(from);
  for (readHead(tokens, head, className); !head.isFunction; readHead(tokens, head, className)) {
    const text = textAt(tokens, head.end);
    if (TAGS.has(text) && (place.isCpp || text !== "class"))
      readRecord(place, head, textAt(tokens, from) === "typedef");
    else if (text === "template" && textAt(tokens, head.end + 1) === "<") {
      keepOnly(tokens, head.names.splice(0), 0);
      head.end = repairTemplateParameters(tokens, head.end + 1);
    } else break;
  }
  const end = textAt(tokens, head.end);
  if (head.types || head.isFunction) return repairRest(place, head);
  if (end === "{" && isString(textAt(tokens, head.end - 1))) {
    keepOnly(tokens, head.names, 0);
    return repairBlock(place, head.end, "");
  }
  if (place.isCpp && (ACCESS.has(end) || /^(namespace|using|static_assert)$/.test(end)))
    return repairKeyword(place, head);
  return repairMacroHead(place, head, from) ?? repairRest(place, head);
}

/** A head that is nothing but a macro. Returns the index after it, or nothing if the head is more than that. */
function repairMacroHead(place: Place, head: Head, from: number): number | undefined {
  const { tokens } = place;
  const end = textAt(tokens, head.end);
  const last = head.names.at(-1);
  if (last && (end === "}" || end === "")) return hide(tokens, from, head.end);
  const isMacro = last && head.names.every((term) => term === last || term.likeness === Macro.Attribute);
  if (!isMacro || (last.group < 0 && head.names.length > 1)) return undefined;
  if (end === ";") return hide(tokens, from, head.end + 1);
  // A label of a framework's own, such as `signals:`.
  if (end === ":" && last.group < 0 && !/^\d/.test(textAt(tokens, head.end + 1)))
    return hide(tokens, from, head.end + 1);
  const word = textAt(tokens, last.from);
  if (last.group !== last.from + 1 || word.length < 3 || word === "main" || (end !== "{" && end !== "="))
    return undefined;
  // A macro that defines a function or a variable, such as `TEST(Suite, Name) { … }`.
  keepOnly(tokens, head.names.slice(0, -1), 0);
  tokens[last.from]!.shown = `${STAND_IN} ${STAND_IN}`;
  if (end === "{") drop(tokens, last.group + 1, last.to - 1);
  else drop(tokens, last.group, last.to);
  return repairTail(place, head.end);
}

/** A macro among the parameters, such as `ENABLE_IF(…)`, is left as a bare name. Returns the index after them. */
function repairTemplateParameters(tokens: readonly Token[], open: number): number {
  const end = afterAngles(tokens, open);
  for (let i = open; i < end; i = after(tokens, i)) {
    if (textAt(tokens, i) === "(" && macroLikeness(textAt(tokens, i - 1)) > Macro.No) drop(tokens, i, after(tokens, i));
  }
  return end;
}

/** A namespace, an access label, `using` or `static_assert`. What stands before it is macros. */
function repairKeyword(place: Place, { names, end }: Head): number {
  const { tokens } = place;
  for (const { from, to } of names) hide(tokens, from, to);
  if (ACCESS.has(textAt(tokens, end))) {
    if (textAt(tokens, end + 2) !== ":" || !isName(textAt(tokens, end + 1))) return end + 2;
    drop(tokens, end + 1);
    return end + 3;
  }
  const stop = nextBodyOrEnd(tokens, end);
  if (textAt(tokens, end) !== "namespace" || textAt(tokens, stop) !== "{") return stop + 1;
  for (const name of keepOnly(tokens, termsFrom(tokens, end + 1), 1))
    if (name.group >= 0) drop(tokens, name.group, name.to);
  return repairBlock(place, stop, "");
}

/** Reads `struct Name`, with its body if it has one, as the type of a head. */
function readRecord(place: Place, head: Head, isTypedef: boolean): void {
  const { tokens } = place;
  const keyword = textAt(tokens, head.end);
  typeByKeyword(head);
  head.end += keyword === "enum" && TAGS.has(textAt(tokens, head.end + 1)) ? 2 : 1;
  const terms = termsFrom(tokens, head.end);
  const last = terms.at(-1);
  const end = last?.to ?? head.end;
  const stop = textAt(tokens, end);
  const open = stop === "final" || stop === ":" ? nextBodyOrEnd(tokens, end) : end;
  // As in `struct stat info {};`.
  const isVariable =
    keyword === "struct" &&
    terms.length === 2 &&
    open === end &&
    after(tokens, open) <= open + 3 &&
    terms.every(({ likeness }) => likeness === Macro.No);
  if (textAt(tokens, open) !== "{" || isVariable || (last && last.group >= 0 && last.likeness === Macro.No)) {
    const isForward = stop === ";" && keyword === "class";
    const name = isForward ? last : (terms.find(({ likeness }) => likeness < Macro.Attribute) ?? terms[0]);
    if (name) drop(tokens, head.end, name.from);
    head.end = name?.to ?? head.end;
    return;
  }
  const [name] = keepOnly(tokens, terms, terms.some(({ group }) => group < 0) ? 1 : 0);
  if (keyword === "enum") {
    drop(tokens, end, open);
    repairEnumerators(tokens, open);
  } else repairBlock(place, open, name ? lastWordOf(tokens, name) : "");
  head.end = after(tokens, open);
  const trailing = readTerm(tokens, head.end, "");
  if (trailing && !isTypedef && trailing.likeness >= Macro.Likely && textAt(tokens, trailing.to) === ";") {
    drop(tokens, head.end, trailing.to);
    head.end = trailing.to;
  }
}

function lastWordOf(tokens: readonly Token[], { from }: Term): string {
  let i = from;
  while (textAt(tokens, i + 1) === "::") i += 2;
  return textAt(tokens, i);
}

function repairEnumerators(tokens: readonly Token[], open: number): void {
  for (let i = open + 1, end = tokens[open]!.partner; i < end; i++) {
    const terms = termsFrom(tokens, i);
    const name = terms.find(({ group }) => group < 0);
    for (const term of terms) if (term !== name) hide(tokens, term.from, term.to);
    i = terms.at(-1)?.to ?? i;
    if (!name && textAt(tokens, i) === ",") drop(tokens, i);
    while (i < end && textAt(tokens, i) !== ",") i = after(tokens, i);
  }
}

function repairRest(place: Place, head: Head): number {
  const name = trimHead(place.tokens, head);
  // The grammar misreads `inline Name::operator bool()`.
  if (name?.isTypeless && /^(inline|constexpr)$/.test(textAt(place.tokens, name.from - 1)))
    drop(place.tokens, name.from - 1);
  if (name && name.group >= 0) repairParameters(place, name.group);
  return repairTail(place, head.end);
}

/** The head of a parameter or a local. */
export function readPlainHead(place: Place, from: number): Head {
  const { tokens } = place;
  const head = newHead(from);
  readHead(tokens, head, "");
  if (TAGS.has(textAt(tokens, head.end))) {
    readRecord(deeper(place), head, false);
    readHead(tokens, head, "");
  }
  return head;
}

function repairParameters(place: Place, open: number): void {
  const { tokens } = place;
  if (place.depth > MOST_DEPTH) return;
  for (let i = open + 1, end = tokens[open]!.partner; i < end; i++) {
    const head = readPlainHead(place, i);
    trimHead(tokens, head);
    for (i = head.end; i < end && textAt(tokens, i) !== "," && textAt(tokens, i) !== "=";)
      i = repairSuffix(deeper(place), i);
    if (textAt(tokens, i) === "=" && textAt(tokens, i + 1) === "{") hideList(tokens, i + 1);
    while (i < end && textAt(tokens, i) !== ",") i = after(tokens, i);
  }
}

/** One step through what follows a name: a bracket, a qualifier, or a macro, which is dropped. */
export function repairSuffix(place: Place, at: number): number {
  const { tokens } = place;
  const before = textAt(tokens, at - 1);
  const text = textAt(tokens, at);
  if (holdsDeclarator(tokens, at)) {
    if (isName(textAt(tokens, at + 1)) && textAt(tokens, at + 2) === "*") drop(tokens, at + 1);
  } else if (text === "(" && before === ")") repairParameters(place, at);
  if (!isName(text) && !/^(__)?asm(__)?$/.test(text)) return after(tokens, at);
  const end = textAt(tokens, at + 1) === "(" ? after(tokens, at + 1) : at + 1;
  const next = textAt(tokens, end);
  const followsDeclarator = /^([)\]]|const|override|final|noexcept)$/.test(before) || tokens[at - 1]?.shown === "";
  const isLast = ";{=,:)".includes(next) || next === "override" || macroLikeness(next) >= Macro.Likely;
  const isMacro = followsDeclarator
    ? isLast || macroLikeness(text) === Macro.Attribute
    : isName(before) && macroLikeness(text) >= Macro.Likely;
  if (isMacro) drop(tokens, at, end);
  return end;
}

/** From after a declaration's first name to its end: more declarators, initialisers, or a body. */
function repairTail(place: Place, from: number): number {
  const { tokens } = place;
  let i = from;
  while (!";{}=:".includes(textAt(tokens, i))) {
    if (textAt(tokens, i) === "->" || textAt(tokens, i) === "requires") i = nextBodyOrEnd(tokens, i);
    else i = repairSuffix(place, i);
  }
  const start = i;
  const opener = textAt(tokens, i);
  const isBody = (at: number): boolean =>
    textAt(tokens, at) === "{" && (at === start || (opener === ":" && /^[)}.]$/.test(textAt(tokens, at - 1))));
  while (!";}".includes(textAt(tokens, i)) && !isBody(i)) i = after(tokens, i);
  const end = textAt(tokens, i) === "}" ? i : after(tokens, i);
  const isLost =
    end - start > 2 && place.lost.some((each) => each.start <= tokens[start]!.start && tokens[start]!.start < each.end);
  // The calls in a body of C++ are of little use without their types, so that is left to the grammar's own recovery.
  if (isLost && (opener === "=" || (opener === "{" && !place.isCpp))) {
    hide(tokens, start + 1, end - 1);
    if (opener === "=") tokens[start + 1]!.shown = "0";
  } else if (opener !== ":") repairCode(place, start, end);
  // A constructor's initialisers look like macros that lack a semicolon, so only what they bracket is code.
  else for (let at = start; at < end; at = after(tokens, at)) repairCode(place, at + 1, after(tokens, at) - 1);
  return end;
}
