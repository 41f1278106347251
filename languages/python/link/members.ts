/** Attributes: the order in which classes are searched, and the value that each kind of attribute has. */
import { Flag, Space, has, isFunction, type Decl } from "../../facts/model.ts";
import { asCallable, invoke } from "../../evaluator/calls.ts";
import { declaredOrInferred, evaluate, typeFrom, typeOf, valueOf, valueOfFirst } from "../../evaluator/evaluate.ts";
import { cAbiDefinition } from "../../evaluator/foreign.ts";
import {
  ancestorsOf,
  basesOf,
  inheritedMember,
  isSameType,
  lineageOf,
  memberAmong,
  memberByLineage,
  memberOf,
  selfOf,
} from "../../evaluator/members.ts";
import { builtin, meaningOf } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { asInstance, asStatic, external, found, isTyped, substitute, unionOf } from "../../evaluator/values.ts";
import type { Found, Maybe, Meaning, Typed, Value } from "../../evaluator/values.ts";
import { isStandard } from "../../common/standard.ts";
import { adding, heirsOf } from "../../evaluator/slots.ts";
import { folderOfPackage, submodule } from "./modules.ts";
import { SUPER, isEnum } from "./operations.ts";
import { INERT_BASES } from "../conventions.ts";

/** The name of a library that ctypes or cffi has loaded. */
export const SHARED_LIBRARY = "<shared library>";

/** Such as `threading.local.db`, or `http.Request.user`. An object from outside may hold anything, the project's too. */
const ATTRIBUTE_OF_CLASS = /\.([A-Z]\w*[a-z]\w*|local)\.\w+$/;

/** The C3 order. */
export function methodResolutionOrder(cx: Linker, type: Decl): Value[] {
  const bases = basesOf(cx, type).filter((base) => base.kind !== "external" || !INERT_BASES.test(base.name));
  if (bases.length === 1) return lineageOf(cx, bases[0]!);
  let lines = [...bases.map((base) => lineageOf(cx, base)), [...bases]];
  const order: Value[] = [];
  while ((lines = lines.filter((line) => line.length > 0)).length > 0) {
    const heads = lines.map((line) => line[0]!);
    const next =
      heads.find((head) => lines.every((line) => line.findIndex((each) => isSameType(each, head)) <= 0)) ?? heads[0]!;
    order.push(next);
    lines = lines.map((line) => line.filter((each) => !isSameType(each, next)));
  }
  return order;
}

/** The last definition of a name stands, with its overloads; a variable that is only ever `None` gives way to an import. */
export function ownMember(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  const namesakes = cx.index.members(scope, name);
  if (namesakes.length <= 1) return meaningOf(cx, namesakes, space);
  const definitions = namesakes.filter((decl) => isFunction(decl) || decl.kind === "class");
  if (definitions.length > 0)
    return found(definitions.some((decl) => has(decl, Flag.Declaration)) ? definitions : definitions.slice(-1));
  const isPlaceholder = (decl: Decl): boolean => decl.kind !== "import" && !decl.type && decl.values.length === 0;
  return meaningOf(
    cx,
    namesakes.filter((decl) => !isPlaceholder(decl)),
    space,
  );
}

/** A package has its submodules as members, unless its `__init__` gives the name to something else. */
function packageMember(cx: Linker, module: Typed, folder: string, name: string, space: number): Meaning {
  const inner = submodule(cx, folder, name);
  if (!inner) return memberByLineage(cx, module, name, space);
  const importsItself = ({ kind, values: [value] }: Decl): boolean => {
    const source =
      kind === "import" && value?.kind === "member" && value.name === name ? evaluate(cx, value.object) : undefined;
    return isTyped(source) && source.decl === module.decl;
  };
  const own = cx.index.members(module.decl, name);
  const mayBeReplaced =
    own.length > 0 ? !own.some(importsItself) : isTyped(inner) && cx.index.members(inner.decl, name).length > 0;
  return (mayBeReplaced ? memberByLineage(cx, module, name, space) : undefined) ?? inner;
}

function superMember(cx: Linker, [after, self]: readonly Maybe[], name: string, space: number): Meaning {
  if (!isTyped(after) || !isTyped(self)) return undefined;
  const ancestors = ancestorsOf(cx, after.decl);
  const isKnown = basesOf(cx, after.decl).length === after.decl.bases.length;
  const inherited = memberAmong(cx, ancestors, self, name, space);
  if (inherited) return inherited;
  // In a mixin, `super()` leads on to whatever follows it in the classes that use it.
  const following: Maybe[] = [];
  heirsOf(cx, after.decl, (heir) => {
    const order = ancestorsOf(cx, heir.decl);
    const rest = order.slice(order.findIndex((each) => isSameType(each, after)) + 1);
    following.push(valueOf(cx, memberAmong(cx, rest, self, name, space)));
    return !following.at(-1);
  });
  return adding(cx, undefined, following) ?? (isKnown ? external(`object.${name}`) : undefined);
}

export function member(cx: Linker, object: Value, name: string, space: number): Meaning {
  const folder = folderOfPackage(object);
  if (object.kind === "package") {
    if (folder !== undefined) return submodule(cx, folder, name);
    if (name === "abc") return object;
    return builtin(cx, name, space) ?? external(`${object.name}.${name}`);
  }
  if (folder !== undefined) return packageMember(cx, object as Typed, folder, name, space);
  if (object.kind === "external" && object.name === SUPER) return superMember(cx, object.args, name, space);
  if (object.kind === "external" && object.name === SHARED_LIBRARY) {
    const definition = cAbiDefinition(cx, name, "");
    return definition ? found([definition]) : external(name);
  }
  if (object.kind === "external" && ATTRIBUTE_OF_CLASS.test(object.name)) return undefined;
  if (object.kind === "tuple") return external(`tuple.${name}`);
  if (object.kind === "instance" && name === "__class__") return asStatic(object);
  if (isStandard(object, "type") && object.kind === "instance") return memberOf(cx, classOf(object), name, space);
  return memberByLineage(cx, object, name, space) ?? ofTestCase(cx, object, name);
}

/** The commonest members that a class has from a base outside the project. Of any other, nothing proves where it is. */
const TEST_CASE_METHOD = new RegExp(
  "^(fail|skipTest|subTest|add(Class)?Cleanup|assert(Not)?(Almost|Count|Dict|List|MultiLine|Sequence|Set|Tuple)?Equal|" +
    "assert(True|False|Is(Not)?(None)?|(Not)?(In|IsInstance|Regex)|(Greater|Less)(Equal)?|(Raises|Warns)(Regex)?|(No)?Logs))$",
);

function ofTestCase(cx: Linker, object: Value, name: string): Meaning {
  const isTestCase = (base: Value): boolean => base.kind === "external" && base.name.endsWith("TestCase");
  return TEST_CASE_METHOD.test(name) && lineageOf(cx, object).some(isTestCase)
    ? external(`unittest.TestCase.${name}`)
    : undefined;
}

/** An instance of `type[X]` is the class `X`. */
export function classOf(value: Maybe): Maybe {
  if (value?.kind === "union") return unionOf(value.items.map(classOf));
  if (value?.kind !== "instance" || !isStandard(value, "type")) return value;
  const type = value.args[0];
  return type?.kind === "union" ? unionOf(type.items.map(asStatic)) : asStatic(type);
}

export function value(cx: Linker, what: Found): Maybe {
  const decl = what.decls[0]!;
  if (decl.kind === "field" && isEnum(decl.parent!) && !decl.name.startsWith("_") && what.receiver?.kind === "static")
    return asInstance(what.receiver);
  const result = classOf(valueOfFirst(cx, what));
  if (decl.kind === "function") return evaluate(cx, decl.context) ?? result;
  const isDescriptor =
    decl.kind === "field" &&
    result?.kind === "instance" &&
    what.receiver?.kind === "instance" &&
    !result.decl.file.isPrelude;
  return isDescriptor && inheritedMember(cx, result, "__get__", Space.Value) ? descriptorValue(cx, result) : result;
}

/** What `__get__` returns for an instance, which is its last overload. */
function descriptorValue(cx: Linker, descriptor: Typed): Maybe {
  const get = asCallable(cx, valueOf(cx, inheritedMember(cx, descriptor, "__get__", Space.Value)));
  const signature = get?.decls.findLast((decl) => has(decl, Flag.Declaration));
  return signature ? substitute(typeOf(cx, signature), get!.env) : invoke(cx, descriptor, "__get__");
}

/** A field without an annotation keeps the one that it inherits. */
export function typeOfDecl(cx: Linker, decl: Decl): Maybe {
  if (decl.kind === "field" && !decl.type) {
    const inherited = memberAmong(cx, ancestorsOf(cx, decl.parent!), selfOf(cx, decl.parent!), decl.name, Space.Value);
    if (inherited?.kind === "found" && inherited.decls[0]!.kind === "field") {
      const [base, own] = [valueOfFirst(cx, inherited), declaredOrInferred(cx, decl)];
      return own?.kind === "static" || !inherited.decls[0]!.type ? (own ?? base) : base;
    }
  }
  const type = declaredOrInferred(cx, decl);
  const selfType = decl.type && isFunction(decl) ? classOf(typeFrom(cx, decl.params[0]?.bases[0])) : undefined;
  return isTyped(selfType) && selfType.decl.kind === "type_parameter"
    ? substitute(type, { params: [selfType.decl], args: [selfOf(cx, decl.parent!)] })
    : type;
}
