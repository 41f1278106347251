/**
 * Cuts a long list of overloads down to those that can decide a call, so that a call costs no more among thousands.
 *
 * Take `visit(Add, Context)`, `visit(Sub, Context)` and so on. `Context` is common among them, while `Add` is rare. With
 * the rare types blanked out they all have one form, `visit(_, Context)`. Overloads of one form whose rare types have
 * nothing to do with the arguments all fit a call equally well or badly, so two can stand for them all: the first for
 * its place, and the second to show a tie. The shortlist is those two of each form, the overloads that name a type of
 * the arguments, and the last, which some languages fall back on. The policy chooses from it as it would from all.
 */
import { Flag, NONE, addTo, has, type Decl, type Expr } from "../facts/model.ts";
import { spellNotes } from "../facts/notes.ts";
import { evaluate, typeOf } from "./evaluate.ts";
import { SHORT_LIST, itemsAt } from "./lists.ts";
import { basesOf, lineageOf, selfOf } from "./members.ts";
import type { Linker } from "./policy.ts";
import { isTyped, lastName, type External, type Maybe, type Typed } from "./values.ts";

/** What a policy's `choose` looks at in a parameter, other than its flags, and the kind, flags and notes of its type. */
export interface OverloadRules {
  /** Whether an argument that is unrelated to a type from outside may yet be judged by its name, as numbers are. */
  isSpecial?(type: External): boolean;
  /** Anything else that tells how an unrelated argument fits a type. */
  traitsOf?(cx: Linker, type: Typed | External): string;
  /** Anything else that tells how an argument fits a parameter. */
  traitsOfParameter?(cx: Linker, parameter: Decl): string;
  /** The types that convert to a type without being derived from it. */
  sourcesOf?(cx: Linker, type: Typed): readonly Maybe[];
  /** The types that an argument converts to, other than its ancestors. */
  targetsOf?(cx: Linker, type: Typed | External): readonly Maybe[];
}

/** A type of the project; or a name, for a type from outside or one that is only declared. */
type Mark = Decl | string;

/** A signature, spelled out in fixed text and in the types that may be blanked out. */
type Token = string | { readonly mark: Mark; readonly spelling: string };

interface Catalog {
  readonly placesByMark: ReadonlyMap<Mark, readonly number[]>;
  /** For each form, its overloads; those with the same rare types, such as a prototype and its repeat, go together. */
  readonly forms: readonly (readonly (readonly number[])[])[];
}

const MOST_DEPTH = 4;

/** An argument whose type is only declared may be of any type of that name. */
const definedAs = (name: string): string => `defined ${name}`;

function spell(cx: Linker, fn: Decl): Token[] {
  const rules = cx.policy.overloads;
  // The parameters of an impl get their arguments from the places that they have in its type.
  const impl = fn.parent!.kind === "impl" && fn.parent!.typeParams.length > 0 ? fn.parent : undefined;
  const tokens: Token[] = [
    `${fn.kind} ${fn.flags} ${fn.file.language} ${fn.typeParams.map(({ flags }) => flags).join()}`,
  ];
  const addAll = (types: readonly Maybe[], depth: number): void => {
    tokens.push("(");
    for (const type of types) add(type, depth + 1);
    tokens.push(")");
  };
  const addTyped = (type: Typed, depth: number): void => {
    const { decl } = type;
    const spelling = `${type.kind} ${cx.memo.numberOf(decl)}`;
    if (fn.typeParams.includes(decl)) {
      tokens.push(`own ${fn.typeParams.indexOf(decl)}`);
      return addAll(depth < 2 ? basesOf(cx, decl) : NONE, depth);
    }
    if (impl?.typeParams.includes(decl)) return void tokens.push(`outer ${impl.typeParams.indexOf(decl)}`);
    if (decl.kind === "type_parameter" || decl.file.isPrelude || type.isSelf) return void tokens.push(spelling);
    tokens.push(`${type.kind} ${decl.kind} ${decl.flags} ${spellNotes(decl)} ${rules?.traitsOf?.(cx, type)}`);
    tokens.push({ mark: has(decl, Flag.Declaration) ? decl.name : decl, spelling });
    if (depth === 0) addAll(rules?.sourcesOf?.(cx, type) ?? NONE, depth);
  };
  const add = (type: Maybe, depth: number): void => {
    if (!type) return void tokens.push("?");
    if (depth > MOST_DEPTH || type.kind === "package") return void tokens.push(`deep ${cx.memo.numberOf(type)}`);
    if ("items" in type) tokens.push(type.kind);
    else if (type.kind === "function") tokens.push(`function ${type.decls[0]!.flags} ${type.decls[0]!.params.length}`);
    else if (isTyped(type)) addTyped(type, depth);
    else if (rules?.isSpecial?.(type)) tokens.push(type.name);
    else tokens.push(`outside ${rules?.traitsOf?.(cx, type)}`, { mark: lastName(type.name), spelling: type.name });
    if (type.kind !== "function") addAll("items" in type ? type.items : type.args, depth);
  };
  if (impl) add(selfOf(cx, impl), 0);
  for (const parameter of fn.params) {
    tokens.push(`${parameter.flags} ${parameter.type?.kind} ${rules?.traitsOfParameter?.(cx, parameter)}`);
    if (parameter.type) add(typeOf(cx, parameter), 0);
  }
  return tokens;
}

function catalogOf(cx: Linker, overloads: readonly Decl[], withNames: boolean): Catalog {
  const spelled = overloads.map((fn) => spell(cx, fn));
  const counts = new Map<Mark, number>();
  for (const token of spelled.flat())
    if (typeof token !== "string") counts.set(token.mark, (counts.get(token.mark) ?? 0) + 1);
  // A common type makes a form of its own, and a rare one lengthens the shortlist. This bound keeps both few.
  const mostIfRare = 4 * Math.sqrt(overloads.length);

  const placesByMark = new Map<Mark, number[]>();
  const forms = new Map<string, Map<string, number[]>>();
  spelled.forEach((tokens, place) => {
    const form = withNames ? overloads[place]!.params.map(({ name }) => name) : [];
    const blanked: string[] = [];
    for (const token of tokens) {
      if (typeof token === "string") form.push(token);
      else if (counts.get(token.mark)! > mostIfRare) form.push(token.spelling);
      else {
        form.push("_");
        blanked.push(token.spelling);
        addTo(placesByMark, token.mark, place);
        if (typeof token.mark !== "string") addTo(placesByMark, definedAs(token.mark.name), place);
      }
    }
    const key = form.join("\0");
    addTo(forms.get(key) ?? forms.set(key, new Map()).get(key)!, blanked.join("\0"), place);
  });
  return { placesByMark, forms: [...forms.values()].map((groups) => [...groups.values()]) };
}

/** Adds the marks of all the types that a value has, converts to, or holds. */
function addMarks(cx: Linker, value: Maybe, depth: number, marks: Set<Mark>): void {
  if (!value || value.kind === "function" || value.kind === "package" || depth > MOST_DEPTH + 1) return;
  if ("items" in value) return value.items.forEach((item) => addMarks(cx, item, depth + 1, marks));
  for (const type of lineageOf(cx, value)) {
    if (type.kind === "external") marks.add(lastName(type.name));
    else if (!isTyped(type)) continue;
    else marks.add(type.decl).add(type.decl.name);
    if (isTyped(type) && has(type.decl, Flag.Declaration)) marks.add(definedAs(type.decl.name));
    for (const arg of type.args) addMarks(cx, arg, depth + 1, marks);
  }
  for (const target of depth === 0 ? (cx.policy.overloads?.targetsOf?.(cx, value) ?? NONE) : NONE)
    addMarks(cx, target, 1, marks);
}

export function shortlist(cx: Linker, overloads: readonly Decl[], args: readonly Expr[]): readonly Decl[] {
  if (overloads.length <= SHORT_LIST) return overloads;
  const withNames = args.some(({ kind }) => kind === "named");
  const catalog = cx.memo.cachedFor(overloads, `catalog ${withNames}`, () => catalogOf(cx, overloads, withNames));
  if (!catalog) return overloads;
  const marks = new Set<Mark>();
  for (const arg of args) addMarks(cx, evaluate(cx, arg), 0, marks);
  const related = new Set([...marks].flatMap((mark) => catalog.placesByMark.get(mark) ?? []));
  const places = [...related, overloads.length - 1];
  for (const groups of catalog.forms) {
    for (let i = 0, wanted = 2; i < groups.length && wanted > 0; i++) {
      if (related.has(groups[i]![0]!)) continue;
      for (const place of groups[i]!) places.push(place);
      wanted--;
    }
  }
  return itemsAt(overloads, places);
}
