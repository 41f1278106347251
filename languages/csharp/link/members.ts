/** The members of a type, over all its parts and its ancestors. */
import { preferring } from "../../../schema/group.ts";
import { isStandard } from "../../common/standard.ts";
import { typeOf } from "../../evaluator/evaluate.ts";
import { ancestorsOf, lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { found, instanceOf, isTyped, substitute, type Env, type Found, type Typed } from "../../evaluator/values.ts";
import { Flag, NONE, Space, addTo, enclosing, has, isClassLike, type Decl } from "../../facts/model.ts";
import { IN, INDEXER, INTERNAL, OUT, OVERRIDE, PARTIAL, PROTECTED, REF, UNLIKELY } from "../vocabulary.ts";
import { isFriend, projectOf } from "./projects.ts";
import { derivesFrom, envFor, isInterface, partsOf, spelling, thisOf, wholeOf } from "./types.ts";

/** What the parts of a type declare under a name. */
export function declaredMembers(cx: Linker, type: Decl, name: string): readonly Decl[] {
  if (!has(type, PARTIAL)) return cx.index.members(type, name);
  const all = (): Decl[] => partsOf(cx, type).flatMap((part) => cx.index.members(part, name));
  return cx.memo.cachedIn(type, "declared", name, all) ?? NONE;
}

/** A class does not have the members of its interfaces. The stubs of classes lean on them all the same. */
function lenders(cx: Linker, type: Typed): Typed[] {
  const lineage = lineageOf(cx, type).filter(isTyped);
  if (type.decl.kind !== "class" && type.decl.kind !== "struct") return lineage;
  const isStub = lineage.some(
    (each) => each.decl.file.isPrelude && !isInterface(each) && !/^(Object|ValueType)$/.test(each.decl.name),
  );
  return lineage.filter((each) => !isInterface(each) || (isStub && each.decl.file.isPrelude));
}

function memberIn(cx: Linker, owner: Typed, name: string, space: number, receiver: Typed): Found | undefined {
  const all = declaredMembers(cx, owner.decl, name);
  if (all.length === 0) return undefined;
  const decls = cx.memo.cachedFor(all, space, () => {
    const fitting = all.filter(({ spaces }) => spaces & space);
    return preferring(fitting, (decl) => !has(decl, UNLIKELY)).map((decl) =>
      isClassLike(decl) ? wholeOf(cx, decl) : decl,
    );
  });
  return decls?.[0] && found(decls, envFor(cx, decls[0].parent!, owner), receiver);
}

/** The nearest members of a name. Its own are found without a look at its bases, which may name them. */
export function memberOfType(cx: Linker, type: Typed, name: string, space: number): Found | undefined {
  let member = memberIn(cx, type, name, space, type);
  if (member) return member;
  for (const owner of lenders(cx, type).slice(1)) {
    const inherited = memberIn(cx, owner, name, space, type);
    if (inherited && !has(inherited.decls[0]!, Flag.Private)) return inherited;
    member ??= inherited;
  }
  return member;
}

/** A text that a member shares with those that it overrides, implements or hides. */
export function signatureOf(cx: Linker, member: Decl, env: Env | undefined): string {
  const types = member.params.map(
    (param) =>
      (has(param, OUT | REF | IN) ? "&" : "") + spelling(cx, substitute(typeOf(cx, param), env), member.typeParams),
  );
  return `${member.typeParams.length}(${types.join()})`;
}

export interface Overloads {
  readonly decls: readonly Decl[];
  /** For each, the type that has it, in terms of the heir's type parameters; and the type that first declared it. */
  readonly origins: ReadonlyMap<Decl, { readonly owner: Typed; declarer: Decl }>;
}

/** All the methods or indexers of a name in a type and its ancestors, less those that are overridden or hidden. */
export function overloadsOf(cx: Linker, type: Decl, name: string): Overloads | undefined {
  return cx.memo.cachedIn(type, "overloads", name, () => {
    const origins = new Map<Decl, { owner: Typed; declarer: Decl }>();
    const seen = new Map<string, Decl>();
    const self = isClassLike(type) || type.kind === "type" ? thisOf(cx, type) : instanceOf(type);
    for (const owner of lenders(cx, self)) {
      const methods = declaredMembers(cx, owner.decl, name).filter(
        (decl) => decl.kind === "method" && has(decl, Flag.Property) === (name === INDEXER),
      );
      for (const decl of methods.toSorted(
        (a, b) => Number(has(a, UNLIKELY | Flag.Declaration)) - Number(has(b, UNLIKELY | Flag.Declaration)),
      )) {
        const signature = signatureOf(cx, decl, envFor(cx, decl.parent!, owner));
        const nearer = seen.get(signature);
        if (nearer && has(nearer, OVERRIDE)) origins.get(nearer)!.declarer = owner.decl;
        // A private method hides another only from those who can call it.
        if (nearer && !(has(nearer, Flag.Private) && nearer.parent !== decl.parent && !has(decl, Flag.Declaration)))
          continue;
        seen.set(signature, decl);
        origins.set(decl, { owner, declarer: owner.decl });
      }
    }
    return { decls: [...origins.keys()], origins };
  });
}

/** The members of a name in each ancestor of a type, by their signatures. */
export function inheritedBySignature(cx: Linker, type: Decl, name: string): ReadonlyMap<string, Decl[]> | undefined {
  return cx.memo.cachedIn(type, "signatures", name, () => {
    const table = new Map<string, Decl[]>();
    for (const owner of ancestorsOf(cx, type).filter(isTyped))
      for (const decl of isStandard(owner, "Object") ? NONE : declaredMembers(cx, owner.decl, name))
        if (decl.spaces & Space.Value) addTo(table, signatureOf(cx, decl, envFor(cx, decl.parent!, owner)), decl);
    return table;
  });
}

/** Whether the code in a scope may use a member. */
export function isAccessible(cx: Linker, member: Decl, scope: Decl): boolean {
  const owner = member.parent!;
  if (!isClassLike(owner)) return true;
  const isInside = (test: (type: Decl) => boolean): boolean =>
    !!enclosing(scope, (each) => isClassLike(each) && test(each));
  if (has(member, Flag.Private))
    return isInside(
      (type) =>
        type === owner ||
        (has(type, PARTIAL) && (partsOf(cx, type).includes(owner) || partsOf(cx, owner).includes(type))),
    );
  if (has(member, PROTECTED) && isInside((type) => derivesFrom(cx, type, owner))) return true;
  return has(member, INTERNAL)
    ? isFriend(cx, projectOf(cx, scope.file.path), member.file.path)
    : !has(member, PROTECTED);
}
