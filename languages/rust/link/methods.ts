/** Finds the function that `value.name()` or `Type::name()` calls, in the compiler's order. */
import { isCapitalized } from "../../common/syntax.ts";
import { Flag, NONE, Space, isModule, type Decl } from "../../facts/model.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { External, Maybe, Meaning, Value } from "../../evaluator/values.ts";
import { external, firstDecl, firstOf, found, isTyped, staticOf } from "../../evaluator/values.ts";
import { fits, inBlanketImpls, onType, traitItems, traitsOffering, type Query } from "./candidates.ts";
import { WRAPPED, opOf, traitImplKey, type Op } from "../vocabulary.ts";
import { outsideMember } from "./names.ts";
import { isPublishedInRegion } from "./region.ts";
import { memoOwner, isAbstract, isOutsideType, nameOfType } from "./shapes.ts";
import { STANDARD_METHOD } from "./standard.ts";
import { boundsOf, implsOf, settled, throughDerefs, traitOf } from "./traits.ts";

const WRAPPERS = new Set(["Pin", "Box", "Rc", "Arc"]);

/** Whether a function that is not in sight may come from outside the project. */
function reachesOutside(cx: Linker, type: Value): boolean {
  if (!isAbstract(type) && (isOutsideType(type) || !isTyped(type))) return true;
  const hasOutsideTrait = (): boolean =>
    boundsOf(cx, type).some(isOutsideType) || implsOf(cx, type).some((impl) => isOutsideType(traitOf(cx, impl)));
  return isTyped(type) ? cx.memo.cached(type.decl, "reaches outside", hasOutsideTrait) === true : hasOutsideTrait();
}

/** What the prelude gives to every type. */
function onEverything(cx: Linker, type: Value, query: Query): Meaning {
  const item = traitItems(cx, query.name).find((each) => each.file.isPrelude && each.parent!.name === "Everything");
  if (!item || !fits(query, item)) return undefined;
  return found([item], { params: NONE, args: NONE, owner: item.parent!, self: type }, type);
}

/** After the types' own functions: blanket impls, then what every type has, then whatever lies outside. */
function lastResort(cx: Linker, known: readonly Value[], isLastUnknown: boolean, query: Query): Meaning {
  const { name } = query;
  if (traitItems(cx, name).length > 0) {
    const traits = traitsOffering(cx, query);
    const meaning =
      firstOf(known, (type) => inBlanketImpls(cx, traits, type, name)) ?? onEverything(cx, known[0]!, query);
    if (meaning || (traits.length > 0 && !STANDARD_METHOD.test(name))) return meaning;
  }
  const outer = isLastUnknown ? undefined : known.findLast((type) => reachesOutside(cx, type));
  return outer && external(`${nameOfType(outer)}.${name}`, [outer]);
}

/** A method with `self: Pin<&mut Self>` takes the wrapper as it is, so it comes before the wrapper's own. */
function onWrapped(cx: Linker, type: Value, { name, scope }: Query): Meaning {
  const inner = isTyped(type) && WRAPPERS.has(type.decl.name) ? settled(cx, type.args[0]) : undefined;
  return inner && onType(cx, inner, { name, scope, receiverFlag: WRAPPED });
}

export function methodOf(cx: Linker, receiver: Maybe, name: string, scope: Decl): Meaning {
  if (!receiver) return undefined;
  const query = { name, scope, receiverFlag: Flag.Receiver };
  const known: Value[] = [];
  let isLastUnknown = false;
  const method = throughDerefs(cx, receiver, (type) => {
    if (type) known.push(type);
    else isLastUnknown = true;
    return type && (onWrapped(cx, type, query) ?? onType(cx, type, query));
  });
  return method ?? (known[0] && lastResort(cx, known, isLastUnknown, query));
}

/** What follows a path from outside, which may be a module's or a type's. */
function outsideItem(cx: Linker, owner: External, query: Query): Meaning {
  const traits = isCapitalized(nameOfType(owner)) ? traitsOffering(cx, query) : [];
  return inBlanketImpls(cx, traits, owner, query.name) ?? outsideMember(cx, owner, query.name, Space.Value);
}

/** `Type::name`: a function or a constant. No receiver is bound to it. */
export function associatedItem(cx: Linker, type: Value, query: Query): Meaning {
  const isPath = type.kind === "external" && !isAbstract(type);
  const meaning =
    onType(cx, type, query) ?? (isPath ? outsideItem(cx, type, query) : lastResort(cx, [type], false, query));
  return meaning?.kind === "found" ? found(meaning.decls, meaning.env, staticOf(meaning.decls[0]!.parent!)) : meaning;
}

/** Of a path from outside, it shows only in the project's impls that it names a trait. */
function isTrait(cx: Linker, type: Value): boolean {
  return isTyped(type)
    ? type.decl.kind === "trait" && !type.isSelf
    : cx.memo.cached(memoOwner(cx, type), "is trait", () => isPublishedInRegion(cx, traitImplKey(nameOfType(type))))!;
}

/** `Trait::name`, in the impl for a type. */
function inImplOf(cx: Linker, type: Maybe, query: Query): Meaning {
  const meaning = type && associatedItem(cx, type, query);
  return meaning?.kind === "found" ? meaning : undefined;
}

/** The callee of `a::name(…)`. If `a` is a trait, the receiver or the expected result tells whose impl is meant. */
export function associatedCallee(cx: Linker, op: Extract<Op, { name: "associated" }>): Meaning {
  const { callee, first, expected, scope } = op;
  const { name, object: qualifier } = callee;
  const cast = opOf(qualifier);
  const self = cast?.name === "as" ? cast.type : undefined;
  const owner = evaluate(cx, cast?.name === "as" ? cast.trait : qualifier);
  if ((isTyped(owner) && isModule(owner.decl)) || isCapitalized(name))
    return memberOf(cx, self ? evaluate(cx, self) : owner, name, callee.spaces);
  const type = settled(cx, owner);
  const declared = type && associatedItem(cx, type, { name, scope });
  if (!type || !isTrait(cx, type)) return declared;

  const item = firstDecl(declared);
  const asMethod = { name, trait: type, receiverFlag: Flag.Receiver };
  const implemented =
    self || (item && !fits(asMethod, item))
      ? inImplOf(cx, settled(cx, evaluate(cx, self ?? expected)), { name, trait: type })
      : throughDerefs(cx, evaluate(cx, first), (receiver) => inImplOf(cx, receiver, asMethod));
  return implemented ?? declared;
}
