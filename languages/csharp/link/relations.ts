/** What a type derives from, and what a member overrides or implements. */
import { typeFrom } from "../../evaluator/evaluate.ts";
import { basesOf, lineageOf } from "../../evaluator/members.ts";
import type { Linker, Relation } from "../../evaluator/policy.ts";
import { declOf, isTyped } from "../../evaluator/values.ts";
import { Flag, NONE, has, isClassLike, type Decl } from "../../facts/model.ts";
import { OVERRIDE, PARTIAL, explicitName } from "../vocabulary.ts";
import { everyMember } from "../../common/members.ts";
import { declaredMembers, inheritedBySignature, signatureOf } from "./members.ts";
import { derivesFrom, envFor, wholeOf } from "./types.ts";

const isOfInterface = ({ parent }: Decl): boolean => parent!.kind === "interface";

/** The nearest members that one stands in for: that of a base class, and those of interfaces. */
function replaced(cx: Linker, member: Decl): readonly Decl[] {
  const namesakes = inheritedBySignature(cx, member.parent!, member.name);
  if (!namesakes?.size) return NONE;
  const alike = namesakes.get(signatureOf(cx, member, undefined)) ?? NONE;
  if (member.bases[0]) {
    const face = declOf(typeFrom(cx, member.bases[0]));
    return alike.filter(({ parent }) => wholeOf(cx, parent!) === face);
  }
  const base = has(member, OVERRIDE) ? alike.find((each) => !isOfInterface(each)) : undefined;
  if (!has(member, Flag.Exported) || isOfInterface(member)) return base ? [base] : NONE;
  const isImplementedByBase = (each: Decl): boolean => !!base && derivesFrom(cx, base.parent!, each.parent!);
  const isExplicit = (each: Decl): boolean =>
    declaredMembers(cx, member.parent!, explicitName(member.name)).some((other) => replaced(cx, other).includes(each));
  return [
    ...(base ? [base] : NONE),
    ...alike.filter((each) => isOfInterface(each) && !isImplementedByBase(each) && !isExplicit(each)),
  ];
}

/** In `class Store : Base, IStore`, a method of `Base` may implement one of `IStore`, of which `Base` knows nothing. */
function implementedByBase(cx: Linker, type: Decl): Relation[] {
  const [base, ...faces] = basesOf(cx, type).filter(isTyped);
  if (base?.decl.kind !== "class" || base.decl.file.isPrelude) return [];
  const wanted = faces.flatMap((face) => lineageOf(cx, face)).filter(isTyped);
  return wanted.flatMap((face) => {
    if (face.decl.file.isPrelude || derivesFrom(cx, base.decl, face.decl)) return [];
    return everyMember(cx, face.decl).flatMap((target): Relation[] => {
      const signature = signatureOf(cx, target, envFor(cx, face.decl, face));
      const isOwn = declaredMembers(cx, type, target.name).some(
        (each) => signatureOf(cx, each, undefined) === signature,
      );
      const source = inheritedBySignature(cx, type, target.name)
        ?.get(signature)
        ?.find((each) => !isOfInterface(each));
      return source && !isOwn && has(source, Flag.Exported) ? [{ kind: "overrides", source, target }] : [];
    });
  });
}

export function relations(cx: Linker, decl: Decl): Relation[] {
  if (isClassLike(decl)) {
    const source = wholeOf(cx, decl);
    const bases = basesOf(cx, decl)
      .filter(isTyped)
      .map(({ decl: target }): Relation => {
        return {
          kind: target.kind === "interface" && source.kind !== "interface" ? "implements" : "extends",
          source,
          target,
        };
      });
    return [...bases, ...implementedByBase(cx, decl), { kind: "declare", source, target: decl }];
  }
  if (!isClassLike(decl.parent!) || (decl.kind !== "method" && decl.kind !== "field")) return [];
  if (has(decl, Flag.Declaration)) {
    const signature = signatureOf(cx, decl, undefined);
    const isBody = (each: Decl): boolean =>
      has(each, PARTIAL) && !has(each, Flag.Declaration) && signatureOf(cx, each, undefined) === signature;
    return declaredMembers(cx, decl.parent!, decl.name)
      .filter(isBody)
      .map((target) => ({ kind: "declare", source: decl, target }));
  }
  return replaced(cx, decl).map((target) => ({ kind: "overrides", source: decl, target }));
}
