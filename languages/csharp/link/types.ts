/** What is known of a type: its parts, its ancestors, and whether it is another. */
import { bestOf } from "../../common/ranking.ts";
import { isStandard } from "../../common/standard.ts";
import { valueOf } from "../../evaluator/evaluate.ts";
import { basesOf, lineageOf } from "../../evaluator/members.ts";
import { builtin } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Env, External, Maybe, Typed, Value } from "../../evaluator/values.ts";
import { chain, declOf, external, instanceOf, isTyped, lastName, substitute } from "../../evaluator/values.ts";
import { baseNameOf } from "../../facts/keys.ts";
import { Flag, NONE, has, isClassLike, type Decl } from "../../facts/model.ts";
import {
  ANYTHING,
  INTERNAL,
  PARTIAL,
  PROTECTED,
  UNLIKELY,
  VALUE_TYPE,
  formOf,
  partsKey,
  withArity,
} from "../vocabulary.ts";
import { compiles, projectOf } from "./projects.ts";

/** Stands for a type argument that is not known. */
export const OPEN = external(ANYTHING);

/** A type argument that nothing has filled is as good as none. */
export function known(value: Maybe): Maybe {
  if (value?.kind === "external") return value.name === ANYTHING ? undefined : value;
  if (value?.kind === "union") return value.items.find((item) => !formIn(item) && known(item)) ?? value.items[0];
  return isTyped(value) && value.decl.kind === "type_parameter" && value.decl.file.isPrelude ? undefined : value;
}

/** Whether a value is `new()` or a collection expression, and so has no type of its own. */
export function formIn(value: Maybe): "new" | "collection" | undefined {
  const form = isTyped(value) ? formOf.of(value.decl) : "";
  return form === "new" || form === "collection" ? form : undefined;
}

const VAGUE = "?.";
const MOST_NAME = 200;

/** What a member outside the project gives. Its type is not known, but it is none of the project's. */
export const vague = (name: string): External => external(VAGUE + name.replace(VAGUE, "").slice(-MOST_NAME));

export const isVague = (value: Maybe): boolean => value?.kind === "external" && value.name.startsWith(VAGUE);

export const isNothing = (value: Maybe): boolean =>
  value?.kind === "external" && (value.name === "null" || value.name === "default");

/** Whether a value holds nothing of the project's, which a generic member could hand back. */
export function isAllOutside(written: Maybe): boolean {
  const value = known(written);
  const isOutside = value?.kind === "external" || (isTyped(value) && value.decl.file.isPrelude);
  return isOutside && (value as Typed).args.every(isAllOutside);
}

/** An instance of a type of the prelude. */
export function standard(cx: Linker, name: string, ...args: Maybe[]): Typed {
  const type = declOf(valueOf(cx, builtin(cx, withArity(name, args.length))))!;
  return instanceOf(
    type,
    args.map((arg) => arg ?? OPEN),
  );
}

export const unwrapped = (value: Maybe): Maybe =>
  isStandard(value, "Nullable") && value.args.length > 0 ? known(value.args[0]) : value;

export function isValueType(value: Maybe): boolean {
  const decl = declOf(value);
  return (
    !!decl && (decl.kind === "struct" || decl.kind === "enum" || has(decl, VALUE_TYPE) || formOf.of(decl) === "tuple")
  );
}

/** A type's own parameters, and then those of the types around it, which it can use as well. */
export function typeParameters(_cx: Linker, decl: Decl): readonly Decl[] {
  const isNested = (isClassLike(decl) || decl.kind === "type") && isClassLike(decl.parent!);
  const outer = isNested ? typeParameters(_cx, decl.parent!) : NONE;
  return outer.length > 0 ? [...decl.typeParams, ...outer] : decl.typeParams;
}

/**
 * The declarations of a `partial` type. The first stands for them all, so that every value of the type has the same
 * declaration: of `Order.cs` and `Order.Designer.cs`, that is the one with the shorter name.
 */
export function partsOf(cx: Linker, type: Decl): readonly Decl[] {
  if (!has(type, PARTIAL)) return [type];
  const [project, key] = [projectOf(cx, type.file.path), partsKey(type)];
  const parts = cx.memo.cachedIn(project, "parts", key, () => {
    const all = cx.index.published(key, (paths) => paths.filter((path) => compiles(cx, project, path)));
    const [first] = bestOf(all, [
      (part) => !has(part, UNLIKELY),
      ({ file }) => projectOf(cx, file.path) === project,
      ({ file }) => baseNameOf(file.path).startsWith(`${type.name}.`),
      ({ file }) => -file.path.length,
    ]);
    return first ? [first, ...all.filter((part) => part !== first)] : undefined;
  });
  return parts ?? [type];
}

export const wholeOf = (cx: Linker, type: Decl): Decl => (has(type, PARTIAL) ? partsOf(cx, type)[0]! : type);

/** The flags of a declaration. Of a `partial` type, one part may say for all of them who can use it. */
export function flagsOf(cx: Linker, decl: Decl): number {
  if (!has(decl, PARTIAL) || !isClassLike(decl) || has(decl, Flag.Exported)) return decl.flags;
  const parts = partsOf(cx, decl);
  const widest = parts.find((part) => has(part, Flag.Exported)) ?? parts.find((part) => !has(part, Flag.Private));
  return widest ? (decl.flags & ~ACCESS) | (widest.flags & ACCESS) : decl.flags;
}

const ACCESS = Flag.Exported | Flag.Private | INTERNAL | PROTECTED;

/** `this`, as one part of a type sees it. */
export const thisOf = (cx: Linker, part: Decl): Typed =>
  instanceOf(
    wholeOf(cx, part),
    typeParameters(cx, part).map((parameter) => instanceOf(parameter)),
  );

/** What a type gives to the type parameters of one of its parts. */
export const envFor = (cx: Linker, part: Decl, { args, env }: Typed): Env | undefined =>
  chain(args.length > 0 ? { params: typeParameters(cx, part), args } : undefined, env);

/** A tuple without the names of its items. */
export const plain = (cx: Linker, value: Value): Value =>
  isTyped(value) && formOf.of(value.decl) === "tuple" ? (lineageOf(cx, value)[1] ?? value) : value;

const MOST_DEPTH = 6;

/** Anonymous types with the same members are one type. This is empty for any other type. */
const anonymousForm = (cx: Linker, { decl }: Typed): string =>
  decl.kind === "object" && formOf.of(decl) === "" ? [...cx.index.allMembers(decl).keys()].sort().join() : "";

/** A type argument that is not known is taken to be the other. */
export function isSame(cx: Linker, first: Value, second: Value, depth: number = 0): boolean {
  const [a, b] = [plain(cx, first), plain(cx, second)];
  if (a === b || depth > MOST_DEPTH) return true;
  if (!("args" in a && "args" in b)) return false;
  if (isTyped(a) && isTyped(b) && anonymousForm(cx, a)) return anonymousForm(cx, a) === anonymousForm(cx, b);
  const isAlike = isTyped(a) ? isTyped(b) && a.decl === b.decl : !isTyped(b) && lastName(a.name) === lastName(b.name);
  if (!isAlike || (!isTyped(a) && a.args.length !== b.args.length)) return false;
  return (
    isStandard(a, "Type") ||
    a.args.every((arg, i) => {
      const [x, y] = [known(arg), known(b.args[i])];
      return !x || !y || isVague(x) || isVague(y) || isSame(cx, x, y, depth + 1);
    })
  );
}

/** A text that two types share if they are the same. `own` are the type parameters of a method, which go by their places. */
export function spelling(cx: Linker, written: Maybe, own: readonly Decl[] = NONE, depth: number = 0): string {
  // Whether `T?` is `Nullable<T>` depends on constraints, which an override does not repeat.
  const inner = unwrapped(written);
  const type = written && plain(cx, own.includes(declOf(inner)!) ? inner! : written);
  if (!type || !("args" in type) || depth > MOST_DEPTH) return "?";
  const place = isTyped(type) ? own.indexOf(type.decl) : -1;
  const head = !isTyped(type) ? lastName(type.name) : place >= 0 ? `#${place}` : cx.memo.numberOf(type.decl);
  return `${head}<${type.args.map((arg) => spelling(cx, arg, own, depth + 1)).join()}>`;
}

export const isInterface = (type: Value): boolean => declOf(type)?.kind === "interface";

/** Of a type outside the project, only the customary name tells that. */
export const mayBeInterface = (type: Value): boolean =>
  type.kind === "external" ? /^I[A-Z]/.test(lastName(type.name)) : isInterface(type);

const IMPLIED_BASES: Readonly<Record<string, string>> = { enum: "Enum", struct: "ValueType", type: "Delegate" };

/** The bases that any part of a type names, in terms of this part's type parameters. */
export const directBases = (cx: Linker, type: Decl): Value[] =>
  partsOf(cx, type).flatMap((part) =>
    basesOf(cx, part).flatMap((base) =>
      part === type ? base : (substitute(base, envFor(cx, part, thisOf(cx, type))) ?? []),
    ),
  );

/** Classes from the nearest upward, then interfaces, then `object`. An interface comes once for each set of arguments. */
export function ancestors(cx: Linker, type: Decl): Value[] {
  if (type.file.isPrelude && type.name === "Object") return [];
  const implied = IMPLIED_BASES[type.kind];
  const bases = [...directBases(cx, type), ...(implied ? [standard(cx, implied)] : [])];
  const all = bases.flatMap((base) => lineageOf(cx, base)).filter((each) => !isStandard(each, "Object"));
  const distinct = [...new Map(all.toReversed().map((each) => [spelling(cx, each), each])).values()].reverse();
  return [...distinct.sort((a, b) => Number(isInterface(a)) - Number(isInterface(b))), standard(cx, "Object")];
}

export const derivesFrom = (cx: Linker, type: Decl, base: Decl): boolean =>
  lineageOf(cx, instanceOf(wholeOf(cx, type))).some((each) => declOf(each) === wholeOf(cx, base));

/** The arguments of the first of a value's types that is the prelude's of a name. */
export const argumentsAs = (cx: Linker, value: Maybe, name: string): readonly Maybe[] | undefined =>
  value &&
  (lineageOf(cx, value).find((each) => isStandard(each, name) && each.args.length > 0) as Typed | undefined)?.args;

/** Whether a type has an ancestor outside the project that may have members of which nothing is known. */
export const reachesOutside = (cx: Linker, type: Value): boolean =>
  lineageOf(cx, type).some((each) =>
    isTyped(each)
      ? each.decl.file.isPrelude &&
        !/^(Object|ValueType)$/.test(each.decl.name) &&
        (each === type || !isInterface(each) || declOf(type)?.kind !== "class")
      : !(declOf(type)?.kind === "class" && mayBeInterface(each)),
  );
