/**
 * A namespace is open: it holds what the files in view declare under its path. So its value is a package that has the
 * path as its name, and the root of the file that looks at it.
 */
import { Flag, NONE, Space, has, isFunction, type Decl } from "../../facts/model.ts";
import { sharedFolders } from "../../evaluator/foreign.ts";
import { fromList, joined } from "../../evaluator/lists.ts";
import { follow } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { found, isTyped, type Maybe, type Meaning, type Package } from "../../evaluator/values.ts";
import { bestOf } from "../../common/ranking.ts";
import { ancestorsOf } from "../../evaluator/members.ts";
import { spellNotes } from "../../facts/notes.ts";
import {
  CONDITIONAL,
  CONSTRAINED,
  FUNCTION_LIKE,
  SPECIALIZATION,
  UNLIKELY,
  headerKey,
  joinPath,
  namespaceOf,
} from "../vocabulary.ts";
import { Remote, remoteness, remotenessIn, type View } from "./view.ts";
import { isForOtherPlatform } from "./preference.ts";
import { publishedInReach } from "./reach.ts";
import { isStandardFunction } from "./standard.ts";
import { namespaceAt, withBrought } from "./usings.ts";

export const namespaceIn = (view: View, path: string): Package => ({ kind: "package", name: path, file: view.root });

/** Files that are pasted together repeat their declarations, and each repeat would add to the cost of every use. */
function withoutRepeats(decls: readonly Decl[]): Decl[] {
  const seen = new Set<string>();
  return decls.filter((decl) => {
    const key = `${decl.file.path} ${decl.kind} ${decl.flags} ${spellNotes(decl)} ${decl.typeParams.length}`;
    const isAlternative = isFunction(decl) && has(decl, UNLIKELY) && !has(decl, Flag.Declaration);
    if (decl.kind === "import" || isAlternative || has(decl, SPECIALIZATION | CONSTRAINED)) return true;
    return !seen.has(key) && seen.add(key);
  });
}

function findInView(cx: Linker, view: View, path: string): readonly Decl[] {
  let decls = cx.index.published(headerKey(path), (paths) => paths.filter((each) => view.files.has(each)));
  for (let i = view.sources.length - 1; i >= 0; i--) {
    const own = cx.index.members(view.sources[i]!, path);
    if (own.length > 0) decls = own.concat(decls);
  }
  if (decls.length === 0) return NONE;
  const isShim = (decl: Decl): boolean =>
    (decl.file.root !== view.root || has(decl, Flag.Declaration)) && remotenessIn(view, decl) !== Remote.No;
  if (!view.isForOtherPlatform && decls.some(isShim) && isStandardFunction(path))
    decls = decls.filter((decl) => !isShim(decl));
  return decls.length < 2 ? decls : withoutRepeats(decls).sort((a, b) => remotenessIn(view, a) - remotenessIn(view, b));
}

/** What the files in view declare under a path, the surest first. */
export const declaredInView = (cx: Linker, view: View, path: string): readonly Decl[] =>
  cx.memo.cachedIn(view.root, "#declared", path, () => findInView(cx, view, path))!;

/** What the nearest header that is not in view declares under a path. */
function declaredBeyondView(cx: Linker, view: View, path: string): readonly Decl[] {
  const from = view.root.file;
  const all = isStandardFunction(path) ? NONE : publishedInReach(cx, from, headerKey(path));
  if (all.length < 2) return all;
  const decls = bestOf(all, [
    ({ file }) => view.isForOtherPlatform === isForOtherPlatform(file.path),
    ({ file }) => sharedFolders(from.path, file.path),
  ]);
  const defining = decls.filter((decl) => !has(decl, Flag.Declaration));
  return defining.every(({ file }) => file === defining[0]!.file) ? decls : NONE;
}

export const isSureMacro = (decl: Decl): boolean => has(decl, FUNCTION_LIKE) && !has(decl, CONDITIONAL);

const PRECEDENCE: readonly ((decl: Decl) => number | boolean)[] = [
  (decl) => remoteness(decl) !== Remote.Elsewhere,
  // A macro may be defined just where the function is not, so it hides one only if it is always there.
  (decl) => (decl.kind !== "macro" ? 1 : isSureMacro(decl) ? 2 : 0),
  (decl) => decl.spaces === Space.Value,
  (decl) => !has(decl, SPECIALIZATION),
  (decl) => decl.kind === "type" || !has(decl, Flag.Declaration),
  (decl) => decl.kind !== "type",
];

/** Of some namesakes: all the functions, which overload each other, or else the one declaration that counts. */
export function meaningAmong(cx: Linker, namesakes: readonly Decl[], space: number): Meaning {
  if (namesakes.length === 0) return undefined;
  if (namesakes.length === 1 && namesakes[0]!.kind !== "import")
    return namesakes[0]!.spaces & space ? found(namesakes) : undefined;
  return fromList(cx, namesakes, `meaning ${space}`, () => meaningAmongSeveral(cx, namesakes, space));
}

function meaningAmongSeveral(cx: Linker, namesakes: readonly Decl[], space: number): Meaning {
  const decls: Decl[] = [];
  let imported: Meaning;
  for (const decl of namesakes) {
    if (!(decl.spaces & space)) continue;
    const meaning = decl.kind === "import" ? follow(cx, decl, space) : undefined;
    if (decl.kind !== "import") decls.push(decl);
    else if (meaning?.kind === "found") decls.push(...meaning.decls);
    imported ??= meaning;
  }
  if (decls.length === 0 || (imported?.kind === "found" && imported.decls.length === decls.length)) return imported;
  const best = decls.every(isFunction) ? decls[0]! : bestOf(decls, PRECEDENCE)[0]!;
  return found(isFunction(best) ? decls.filter(isFunction) : [best]);
}

/** A member of some namespaces, which must include those that their using-directives bring in. */
export function namespaceMember(
  cx: Linker,
  view: View,
  namespaces: readonly string[],
  name: string,
  space: number,
  beyondView: boolean = false,
): Meaning {
  const declared = beyondView ? declaredBeyondView : declaredInView;
  let namesakes: readonly Decl[] = NONE;
  for (let i = 0; i < namespaces.length; i++) {
    const path = joinPath(namespaces[i]!, name);
    const inner = space & Space.Type ? namespaceAt(view.namespaces, path) : undefined;
    if (inner !== undefined) return namespaceIn(view, inner);
    const more = declared(cx, view, path);
    if (more.length > 0) namesakes = namesakes.length === 0 ? more : namesakes.concat(more);
  }
  return meaningAmong(cx, namesakes, space);
}

/** The namespaces of a value's type, its bases and its template arguments. */
function associatedNamespaces(cx: Linker, value: Maybe, into: Set<string>): void {
  if (value?.kind !== "instance" && value?.kind !== "external") return;
  for (const arg of value.args) associatedNamespaces(cx, arg, into);
  if (value.kind === "external" || value.decl.kind === "type_parameter") return;
  into.add(namespaceOf(value.decl));
  for (const each of ancestorsOf(cx, value.decl)) if (isTyped(each)) into.add(namespaceOf(each.decl));
}

/**
 * What a bare name finds, together with the functions of that name in the namespaces of the arguments. So `swap(a, b)`
 * finds `geo::swap` with no `using`, if `a` is of a type in `geo`.
 */
export function withArgumentLookUp(
  cx: Linker,
  view: View,
  name: string,
  named: Meaning,
  args: readonly Maybe[],
): Meaning {
  const namespaces = new Set<string>();
  for (let i = 0; i < args.length; i++) associatedNamespaces(cx, args[i], namespaces);
  if (namespaces.size === 0) return named;
  const paths = [...namespaces];
  const others = cx.memo.cachedIn(view.root, `#associated ${paths.join()}`, name, () => {
    const opened = paths.flatMap((path) => withBrought(view.namespaces, path));
    return namespaceMember(cx, view, opened, name, Space.Value);
  });
  if (others?.kind !== "found" || !isFunction(others.decls[0]!)) return named;
  return named?.kind === "found" ? found(joined(cx, named.decls, others.decls)) : others;
}
