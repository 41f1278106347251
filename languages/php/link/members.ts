/** Looks members up: through traits, parents and interfaces, then by what comments and magic methods promise. */
import { standardInstance } from "../../common/standard.ts";
import { valueOf } from "../../evaluator/evaluate.ts";
import { ancestorsOf, basesOf, distinctTypes, envOf, inheritedMember, lineageOf } from "../../evaluator/members.ts";
import { memberByLineage, memberOf } from "../../evaluator/members.ts";
import { meaningOf } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  anyOf,
  declOf,
  external,
  firstDecl,
  firstOf,
  found,
  instanceOf,
  isTyped,
  substitute,
} from "../../evaluator/values.ts";
import type { Found, Meaning, Typed, Value } from "../../evaluator/values.ts";
import { Flag, Space, has, type Decl } from "../../facts/model.ts";
import { FUNCTIONS, MIXINS, VIRTUAL, fullName, heirsKey } from "../vocabulary.ts";
import { isTestCode } from "./names.ts";
import { ANYTHING, isArray, nameOfType } from "./types.ts";

export function ownMember(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  const meaning = meaningOf(cx, cx.index.members(scope, space === FUNCTIONS ? name.toLowerCase() : name), space);
  // Of a real member and one that a comment repeats, the real one comes first.
  return meaning?.kind === "found" && meaning.decls.length > 1 ? found(meaning.decls.slice(0, 1)) : meaning;
}

export const isInterface = (type: Value): boolean => declOf(type)?.kind === "interface";

export const ancestors = (cx: Linker, type: Decl): Value[] =>
  distinctTypes(basesOf(cx, type).flatMap((base) => lineageOf(cx, base))).sort(
    (a, b) => Number(isInterface(a)) - Number(isInterface(b)),
  );

/** A method as the code declares it, whatever comments say. */
export function realMethod(cx: Linker, object: Typed, name: string): Decl | undefined {
  return firstOf([object, ...ancestorsOf(cx, object.decl)], (type) => {
    const method = isTyped(type) ? firstDecl(ownMember(cx, type.decl, name, FUNCTIONS)) : undefined;
    return method && !has(method, VIRTUAL) ? method : undefined;
  });
}

const magicMethod = (cx: Linker, object: Typed): Decl | undefined =>
  (object.kind === "static" ? realMethod(cx, object, "__callStatic") : undefined) ?? realMethod(cx, object, "__call");

const isOutside = (type: Value): boolean => type.kind === "external" || declOf(type)?.file.isPrelude === true;

/** The nearest type from outside the project that an object is of. Of PHP's own interfaces, all methods are known. */
const outsideAncestor = (cx: Linker, object: Typed): Value | undefined =>
  [object, ...ancestorsOf(cx, object.decl)].find(
    (type) => isOutside(type) && declOf(type)?.kind !== "type_parameter" && !(type !== object && isKnownWhole(type)),
  );

const isKnownWhole = (type: Value): boolean => /^(Traversable|Stringable|(Backed|Unit)Enum)$/.test(nameOfType(type));

/** `@method` gives the type. What runs is the method that it repeats, or else `__call`. */
function behindComment(cx: Linker, object: Typed, name: string, promised: Found): Meaning {
  const runs =
    realMethod(cx, object, name) ??
    magicMethod(cx, object) ??
    (outsideAncestor(cx, object) && magicMethod(cx, standardInstance(cx, "stdClass")!));
  return runs ? found([runs], promised.env, object, valueOf(cx, promised)) : promised;
}

const MOST_MIXINS = 4;

function fromMixins(cx: Linker, object: Typed, name: string, space: number, depth: number = 0): Meaning {
  return firstOf(lineageOf(cx, object).filter(isTyped), (type) => {
    const [holder] = cx.index.members(type.decl, MIXINS);
    return firstOf(holder && depth < MOST_MIXINS ? basesOf(cx, holder) : [], (base) => {
      const mixin = substitute(base, envOf(cx, type));
      if (!isTyped(mixin)) return undefined;
      return inheritedMember(cx, mixin, name, space) ?? fromMixins(cx, mixin, name, space, depth + 1);
    });
  });
}

const MOST_HEIRS = 24;

/** A trait may use what the classes that use it have, and a class what it leaves to those below it. */
function fromHeirs(cx: Linker, { decl }: Typed, name: string, space: number): Meaning {
  const members = cx.memo.cachedIn(decl, `heirs ${space}`, name, () => {
    const [types, all] = [new Set([decl]), new Array<Found>()];
    for (const type of types) {
      const member = type === decl ? undefined : inheritedMember(cx, instanceOf(type), name, space);
      if (member?.kind === "found") all.push(member);
      else if (types.size < MOST_HEIRS)
        for (const heir of cx.index.published(heirsKey(fullName.of(type)), (paths) => paths.slice(0, MOST_HEIRS)))
          if (isTestCode(decl) || !isTestCode(heir)) types.add(heir);
    }
    return all;
  });
  const first = members?.[0];
  return first && found(first.decls, first.env, first.receiver, anyOf(members.map((each) => valueOf(cx, each))));
}

/** An abstract method of a trait only asks for one, which the class may inherit. */
function implemented(cx: Linker, object: Typed, name: string, asked: Meaning): Meaning {
  const method = firstDecl(asked)!;
  if (method.parent!.kind !== "trait" || !has(method, Flag.Abstract)) return asked;
  const parent = basesOf(cx, object.decl).find((base) => declOf(base)?.kind === "class");
  const inherited = isTyped(parent) ? inheritedMember(cx, parent, name, FUNCTIONS) : undefined;
  return inherited?.kind === "found" && !has(inherited.decls[0]!, Flag.Abstract) ? inherited : asked;
}

/** A property of something outside the project may hold anything, so only methods and constants are `external`. */
export function member(cx: Linker, object: Value, name: string, space: number): Meaning {
  if (isArray(object)) return undefined;
  if (!isTyped(object))
    return object.kind === "external" && space === Space.Value ? undefined : memberByLineage(cx, object, name, space);
  const declared = inheritedMember(cx, object, name, space);
  if (declared?.kind === "found" && space === FUNCTIONS)
    return has(declared.decls[0]!, VIRTUAL)
      ? behindComment(cx, object, name, declared)
      : implemented(cx, object, name, declared);
  const { isSelf, decl } = object;
  const known = declared ?? fromMixins(cx, object, name, space);
  if (known) return known;
  const above = outsideAncestor(cx, object);
  const below = isSelf && (decl.kind === "trait" || !above) ? fromHeirs(cx, object, name, space) : undefined;
  if (below || space === Space.Value) return below;
  if (above) return external(`${nameOfType(above).replaceAll("\\", ".")}.${name}`);
  const magic = space === FUNCTIONS ? magicMethod(cx, object) : undefined;
  return magic && found([magic], undefined, object, ANYTHING);
}

/** A method that a value has in the project's code, as a string may name it. */
export function namedMethod(cx: Linker, object: Value, name: string): Meaning {
  return isTyped(object) && realMethod(cx, object, name)?.id !== undefined
    ? memberOf(cx, object, name, FUNCTIONS)
    : undefined;
}
