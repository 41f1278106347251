/**
 * Leads from a prototype or a forward declaration to its definition, as the compiler and the link step would.
 *
 * No build file is read, so nothing says which files make up a program. `definitionsOf` therefore gathers all that may
 * be meant, and `preferredDefinition` ranks them by paths and conditions. If `unix/poll.c` and `win/poll.c` both define
 * `poll_start`, a call in `win/core.c` takes the second, and one in `core.c` the first. A tie leaves the prototype.
 */
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { Flag, NONE, has, isClassLike, isFunction, type Decl, type Outline } from "../../facts/model.ts";
import { cAbiKey, sharedFolders } from "../../evaluator/foreign.ts";
import { SHORT_LIST, fromList } from "../../evaluator/lists.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import { isTyped } from "../../evaluator/values.ts";
import { bestOf } from "../../common/ranking.ts";
import {
  CONDITIONAL,
  CONSTRUCTORS,
  EXTERN_C,
  INTERNAL,
  SPECIALIZATION,
  SWITCH,
  definitionKey,
  isHeader,
  isSet,
  joinPath,
  namespaceOf,
  spelledSignature,
} from "../vocabulary.ts";
import { Remote, remoteness, remotenessIn, sees, viewOf } from "./view.ts";
import { declaredInView } from "./namespaces.ts";
import { hasSameSignature, withSignatureLike } from "./signatures.ts";
import { isForOtherPlatform, suitability } from "./preference.ts";
import { publishedInReach } from "./reach.ts";
import { isStandardFunction } from "./standard.ts";

export const isDefinition = (decl: Decl): boolean => !has(decl, Flag.Declaration | Flag.Abstract);

/** The class or namespace that a declaration is a member of, as a path. */
export function ownerPathOf(cx: Linker, decl: Decl): string | undefined {
  const { parent } = decl;
  if (parent?.kind === "impl") {
    const owner = evaluate(cx, parent.type);
    if (owner?.kind === "package") return owner.name;
    return isTyped(owner) && owner.decl !== decl ? pathOf(cx, owner.decl) : undefined;
  }
  return parent && isClassLike(parent) && decl.file.language === "cpp" ? pathOf(cx, parent) : namespaceOf(parent);
}

function pathOf(cx: Linker, type: Decl): string | undefined {
  const owner = ownerPathOf(cx, type);
  return owner === undefined ? undefined : owner === "" ? type.name : `${owner}::${type.name}`;
}

function isSameEntity(cx: Linker, declared: Decl, other: Decl): boolean {
  if (isFunction(declared) !== isFunction(other) || isClassLike(declared) !== isClassLike(other)) return false;
  if (other.kind === "macro" || other.kind === "type" || other.kind === "import") return false;
  if (has(declared, SPECIALIZATION) !== has(other, SPECIALIZATION)) return false;
  if (!isFunction(declared) || cx.isForeign(other) || other.file.language === "c") return true;
  return hasSameSignature(cx, declared, other);
}

/** What is declared under the same name in the same class or namespace, as far as the declaration's file sees. */
export function namesakesOf(cx: Linker, decl: Decl): readonly Decl[] {
  const owner = decl.parent!.kind === "impl" ? evaluate(cx, decl.parent!.type) : undefined;
  const scope = isTyped(owner) ? owner.decl : decl.parent!;
  if (isClassLike(scope)) return cx.index.members(scope, decl.kind === "constructor" ? CONSTRUCTORS : decl.name);
  return declaredInView(cx, viewOf(cx, decl.file), joinPath(ownerPathOf(cx, decl) ?? "", decl.name));
}

/** All the definitions that a declaration may stand for, in any program within its reach and on any platform. */
export function definitionsOf(cx: Linker, decl: Decl): readonly Decl[] {
  const definitions = cx.memo.cached(decl, "definitions", () => {
    const owner = ownerPathOf(cx, decl);
    if (owner === undefined) return [];

    const isFree = decl.kind === "function" && (owner === "" || has(decl, EXTERN_C));
    const isOwnFileOnly = has(decl, INTERNAL) || (isClassLike(decl.parent!) && !isHeader(decl.file.path));
    const near = namesakesOf(cx, decl);
    const key = `definitions ${decl.file.path} ${owner} ${decl.name} ${isFree} ${isOwnFileOnly}`;
    const all = fromList(cx, near, key, () => {
      const linked = publishedInReach(cx, decl.file, definitionKey(owner, decl.name))
        .filter((each) => ownerPathOf(cx, each) === owner)
        .concat(isFree ? publishedInReach(cx, decl.file, cAbiKey(decl.name)) : NONE)
        .filter(({ file }) => !isOwnFileOnly || file === decl.file || sees(cx, file, decl.file));
      return [...new Set(near.concat(linked))].filter(isDefinition);
    });
    const likely = near.length > SHORT_LIST ? withSignatureLike(cx, all, decl) : all;
    const same = likely.filter((each) => isSameEntity(cx, decl, each));
    if (same.length > 0 || !isFunction(decl)) return same;
    // Where a type is spelled in two ways that cannot be compared, the one definition with as many parameters is meant.
    const isLone = (each: Decl): boolean =>
      isFunction(each) &&
      each.params.length === decl.params.length &&
      has(each, SPECIALIZATION) === has(decl, SPECIALIZATION);
    const isOverloaded = near.some((each) => isLone(each) && spelledSignature.of(each) !== spelledSignature.of(decl));
    return isOverloaded ? NONE : all.filter(isLone);
  });
  return definitions ?? [];
}

const stemOf = (path: string): string => baseNameOf(path).replace(/\.\w+$/, "");

/** Whether a file has a `main`, and so is linked into one program only. */
export const isProgram = (cx: Linker, file: Outline): boolean => cx.index.members(file.root, "main").length > 0;

/** 1 if a header's macro puts a definition into the build, -1 if it leaves it out, and 0 if none says. */
export function verdictOfHeaders(cx: Linker, decl: Decl): number {
  const [need] = cx.isForeign(decl) || !has(decl, CONDITIONAL) ? [] : cx.index.members(decl, SWITCH);
  if (!need) return 0;
  const view = viewOf(cx, decl.file);
  const macros = declaredInView(cx, view, need.name).filter(
    (each) => each.kind === "macro" && each.file !== decl.file && remotenessIn(view, each) === Remote.No,
  );
  if (macros.length === 0 || !macros.every(isSet.of)) return 0;
  return isSet.of(need) ? 1 : -1;
}

/** The one definition that a file is most likely built with. `wanted` is the remoteness of the code that refers to it. */
export function preferredDefinition(
  cx: Linker,
  candidates: readonly Decl[],
  from: Outline,
  declared?: Decl,
  wanted: number = Remote.No,
): Decl | undefined {
  if (candidates.length < 2) return candidates[0];
  const isRemote = viewOf(cx, from).isForOtherPlatform || wanted === Remote.Elsewhere;
  const includesDeclaration = (each: Decl): boolean =>
    declared !== undefined && !cx.isForeign(each) && sees(cx, each.file, declared.file);
  const best = bestOf(candidates, [
    (each) => remoteness(each) !== Remote.Elsewhere || isRemote,
    ({ file }) => file === from,
    ({ file }) => sees(cx, from, file),
    ({ file }) => !isProgram(cx, file),
    (each) => (remoteness(each) === Remote.Elsewhere || isForOtherPlatform(each.file.path)) === isRemote,
    (each) => (wanted === Remote.No ? verdictOfHeaders(cx, each) : 0),
    (each) => remoteness(each) === wanted,
    ({ file }) => has(from.root, Flag.Test) || !has(file.root, Flag.Test),
    (each) =>
      (each.kind === "function" && folderOf(each.file.path) === folderOf(from.path)) || includesDeclaration(each),
    ({ file }) => sharedFolders(from.path, file.path),
    includesDeclaration,
    ({ file }) => !has(file.root, Flag.Test),
    ({ file }) => suitability(file.path),
    ({ file }) => !!declared && stemOf(file.path) === stemOf(declared.file.path),
    ({ file }) => !!declared && sharedFolders(declared.file.path, file.path),
  ]);
  return best.every(({ file }) => file === best[0]!.file) ? best[0] : undefined;
}

const isPlain = (decl: Decl): boolean => remoteness(decl) === Remote.No;

/** What a declaration stands for in a file: its definition, or itself where there is none or no telling which. */
export function definitionFor(cx: Linker, decl: Decl, from: Outline, wanted: number = Remote.No): Decl {
  if (decl.file.isPrelude || cx.isForeign(decl)) return decl;
  let candidates = definitionsOf(cx, decl);
  // A header may declare what each file that includes it defines for itself.
  if (decl.file !== from && (has(decl, INTERNAL) || isClassLike(decl)) && !isClassLike(decl.parent!)) {
    const own = declaredInView(cx, viewOf(cx, from), joinPath(ownerPathOf(cx, decl) ?? "", decl.name));
    candidates = [...own.filter((each) => isDefinition(each) && isSameEntity(cx, decl, each)), ...candidates];
  }
  if (decl.kind === "function" && isPlain(decl) && !candidates.every(isPlain) && isStandardFunction(decl.name))
    candidates = candidates.filter(isPlain);
  return preferredDefinition(cx, candidates, from, decl, wanted) ?? decl;
}
