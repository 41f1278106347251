/** The `op` expressions of Python: subscripts, iteration, context managers, `super()`, narrowing and fixtures. */
import { folderOf } from "../../facts/keys.ts";
import { Space, has, type Decl, type Expr } from "../../facts/model.ts";
import { asCallable, chooseOverload, invoke, returnedBy } from "../../evaluator/calls.ts";
import { evaluate, evaluateAll, lookUp, typeOf, typesFrom, valueOf } from "../../evaluator/evaluate.ts";
import { asAncestor, memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { anyOf, asInstance, external, isTyped, staticOf, substitute, unionOf } from "../../evaluator/values.ts";
import type { Maybe, Meaning } from "../../evaluator/values.ts";
import { isStandard, standardInstance } from "../../common/standard.ts";
import { isOwnType } from "../../evaluator/slots.ts";
import { isStandIn } from "../../evaluator/stored-types.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import * as E from "../../facts/expr.ts";
import { GENERATOR, opOf, type Op } from "../vocabulary.ts";
import { fixture } from "./fixtures.ts";
import { fieldOfKeyword } from "./keywords.ts";
import { loadedMember, meaningOfPath } from "./modules.ts";

function callMethod(cx: Linker, object: Maybe, name: string, args: readonly Expr[]): Maybe {
  const method = asCallable(cx, valueOf(cx, memberOf(cx, object, name, Space.Value)));
  const choice = method && chooseOverload(cx, method, args);
  return choice && returnedBy(cx, choice.signature, args);
}

export function elementOf(cx: Linker, iterable: Maybe): Maybe {
  if (iterable?.kind === "tuple") return anyOf(iterable.items);
  if (iterable?.kind === "union") return anyOf(iterable.items.map((option) => elementOf(cx, option)));
  if (iterable?.kind === "static")
    return iterable.decl.bases.length > 0 && isEnum(iterable.decl) ? asInstance(iterable) : undefined;
  return (
    invoke(cx, invoke(cx, iterable, "__iter__"), "__next__") ??
    invoke(cx, invoke(cx, iterable, "__aiter__"), "__anext__")
  );
}

export const isEnum = (type: Decl): boolean => type.bases.some((base) => /(Enum|Flag)$/.test(E.nameOf(base)));

/** The entry that a key selects, in a literal table or in a variable that holds just that. */
export function entryOf(cx: Linker, base: Expr, key: number | string | undefined): Expr | undefined {
  const holder = key === undefined || base.kind === "op" ? undefined : symbolOf(lookUp(cx, base));
  const literal = opOf(holder?.values.length === 1 && !holder.type ? holder.values[0] : base);
  const table = literal?.name === "listed" ? opOf(literal.value) : literal;
  if (table?.name !== "table") return undefined;
  const keys = JSON.parse(table.keys) as unknown[];
  return table.values[keys.lastIndexOf(typeof key === "number" && key < 0 ? keys.length + key : key)];
}

function subscript(cx: Linker, base: Maybe, indices: readonly Expr[], key: number | string | undefined): Maybe {
  if (base?.kind === "tuple") return typeof key === "number" ? base.items.at(key) : elementOf(cx, base);
  if (base?.kind === "union") return anyOf(base.items.map((option) => subscript(cx, option, indices, key)));
  if (base?.kind === "instance" && isStandIn(base.decl))
    return valueOf(cx, memberOf(cx, base, String(key), Space.Value));
  if (base?.kind !== "static" && base?.kind !== "external") return callMethod(cx, base, "__getitem__", indices);
  const args = typesFrom(cx, indices);
  if (base.kind === "external") {
    if (/^typing(_extensions)?\.(Optional|Union|ClassVar|Final|Required|NotRequired|Awaitable)$/.test(base.name))
      return unionOf(args);
    if (base.name.endsWith(".Coroutine")) return args[2];
    return /\.[A-Z]\w*[a-z]\w*$/.test(base.name) ? external(base.name, args) : undefined;
  }
  if (isStandard(base, "tuple") && E.nameOf(indices[1]) !== "ellipsis") return { kind: "tuple", items: args };
  return isEnum(base.decl) ? asInstance(base) : staticOf(base.decl, args);
}

export function unpacked(cx: Linker, whole: Maybe, index: number): Maybe {
  if (whole?.kind === "tuple") return whole.items[index];
  if (whole?.kind === "union") return anyOf(whole.items.map((option) => unpacked(cx, option, index)));
  if (whole?.kind !== "instance" || !whole.decl.bases.some((base) => E.nameOf(base) === "NamedTuple"))
    return elementOf(cx, whole);
  const field = [...cx.index.allMembers(whole.decl).values()].flat().filter((decl) => decl.kind === "field")[index];
  return field && typeOf(cx, field);
}

function entered(cx: Linker, manager: Maybe): Maybe {
  // A generator under `with` has been through `@contextmanager`.
  if (["Iterator", "Generator", "AsyncIterator", "AsyncGenerator"].some((name) => isStandard(manager, name)))
    return elementOf(cx, manager);
  return (
    invoke(cx, manager, "__enter__") ??
    invoke(cx, manager, "__aenter__") ??
    (manager?.kind === "external" ? manager : undefined)
  );
}

function provided(cx: Linker, meaning: Meaning): Maybe {
  if (meaning?.kind !== "found") return undefined;
  const decl = meaning.decls[0]!;
  return has(decl, GENERATOR) ? elementOf(cx, typeOf(cx, decl)) : typeOf(cx, decl);
}

const optionsOf = (value: Maybe): readonly Maybe[] => (value?.kind === "union" ? value.items : [value]);

const optionsWhere = (value: Maybe, test: (option: Maybe) => boolean): Maybe => unionOf(optionsOf(value).filter(test));

const isInstance = (cx: Linker, value: Maybe, type: Maybe): boolean =>
  value?.kind === "instance" && optionsOf(type).some((each) => isTyped(each) && asAncestor(cx, value, each.decl));

const subtypesAmong = (cx: Linker, value: Maybe, type: Maybe): Maybe =>
  optionsWhere(value, (option) => isInstance(cx, option, type));

/** What a local with an annotation holds: the declared type, unless the value is known to be a narrower one. */
function assigned(cx: Linker, declared: Maybe, given: () => Maybe): Maybe {
  if (isTyped(declared) && declared.args.length > 0) return declared;
  const value = given();
  const saysNothing = !declared || (declared.kind === "external" && declared.name === "object");
  if (saysNothing || (declared.kind === "union" && value?.kind === "function")) return value;
  return subtypesAmong(cx, value, declared) ?? declared;
}

export function operate(cx: Linker, op: Op): Meaning {
  switch (op.name) {
    case "subscript":
      return evaluate(cx, entryOf(cx, op.base, op.key)) ?? subscript(cx, evaluate(cx, op.base), op.indices, op.key);
    case "listed":
      return lookUp(cx, op.value);
    case "table":
      return evaluate(cx, op.container);
    case "loaded":
      return loadedMember(cx, op.from.file, op.module, op.member);
    case "dotted":
      return meaningOfPath(cx, folderOf(op.from.file.path), op.path);
    case "decorated": {
      const decorator = asCallable(cx, evaluate(cx, op.decorator));
      const { decl, env } = (decorator && chooseOverload(cx, decorator, [E.UNKNOWN])?.signature) ?? {};
      const made = decl && !decl.file.isPrelude ? substitute(typeOf(cx, decl), env) : undefined;
      return made?.kind === "instance" && isOwnType(made) && made.args.length === 0 ? made : undefined;
    }
    case "container":
      return standardInstance(
        cx,
        op.type,
        op.items.map((item) => anyOf([evaluate(cx, item)])),
      );
    case "annotated":
      return lookUp(cx, op.type);
    case "latest":
      return evaluate(cx, op.value) ?? evaluate(cx, op.attribute);
    case "keyword":
      return fieldOfKeyword(cx, op.call, op.field);
    case "enter":
      return entered(cx, evaluate(cx, op.manager));
    case "or": {
      const left = evaluate(cx, op.left);
      return left?.kind === "instance"
        ? callMethod(cx, left, "__or__", [op.right])
        : unionOf([left, evaluate(cx, op.right)]);
    }
    case "super":
      return external(SUPER, evaluateAll(cx, [op.after, op.receiver]));
    case "narrowed": {
      const [value, type] = evaluateAll(cx, [op.value, op.type]);
      return subtypesAmong(cx, value, type) ?? type;
    }
    case "excluded": {
      const [value, type] = evaluateAll(cx, [op.value, op.type]);
      return optionsWhere(value, (option) => !isInstance(cx, option, type)) ?? value;
    }
    case "assigned":
      return assigned(cx, evaluate(cx, op.declared), () => evaluate(cx, op.value));
    case "fixture":
      return fixture(cx, op.user, op.requested);
    case "provided":
      return provided(cx, lookUp(cx, op.fixture));
  }
}

/** The name of the proxy that `super()` returns. Its arguments are the class to start after, and the receiver. */
export const SUPER = "builtins.super";
