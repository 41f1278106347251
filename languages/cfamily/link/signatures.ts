/** Tells whether two declarations of a function have one signature, however their types are spelled. */
import { has, isClassLike, isFunction, type Decl } from "../../facts/model.ts";
import { typeOf } from "../../evaluator/evaluate.ts";
import { fromList, sift, type Sieve } from "../../evaluator/lists.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { substitute, type Env, type Maybe } from "../../evaluator/values.ts";
import { CONST, REFERENCE, RVALUE, namespaceOf, spelledSignature } from "../vocabulary.ts";
import { externalName, isPointer, isSameType } from "./conversions.ts";

const UNKNOWN_TYPE = "?";

function describe(type: Maybe): string {
  if (!type) return UNKNOWN_TYPE;
  if (type.kind === "function") return `(${type.decls[0]!.params.length})`;
  if (type.kind !== "instance" && type.kind !== "external") return type.kind;
  const args = type.args.length > 0 ? `<${type.args.map(describe).join()}>` : "";
  if (type.kind === "external") return externalName(type.name) + args;
  const { decl } = type;
  if (decl.kind === "type_parameter")
    return `#${decl.parent!.typeParams.indexOf(decl)}${decl.parent!.params.length > 0 ? "f" : ""}`;
  const owner = isClassLike(decl.parent!) || decl.parent!.kind === "impl" ? decl.parent!.name : "";
  return `${namespaceOf(decl)}:${owner}:${decl.name}${args}`;
}

function describeParameters(cx: Linker, fn: Decl, env: Env | undefined): string {
  const types = fn.params.map((param) => {
    const type = substitute(typeOf(cx, param), env);
    const marks = param.flags & (REFERENCE | RVALUE | (has(param, REFERENCE) || isPointer(type) ? CONST : 0));
    return `${describe(type)} ${marks}`;
  });
  const text = `${fn.typeParams.length} ${types.join()}`;
  // What is not known can be compared only by its spelling.
  return text.includes(UNKNOWN_TYPE) ? `${fn.typeParams.length} ${spelledParameters(fn)}` : text;
}

const spelledParameters = (fn: Decl): string => spelledSignature.of(fn).replace(/\)[^)]*$/, "");

/** A text that is the same for functions that take the same types, whatever their `const` after the parameters. */
export const parametersKey = (cx: Linker, fn: Decl): string =>
  cx.memo.cached(fn, "parameters", () => describeParameters(cx, fn, undefined)) ?? spelledParameters(fn);

/** `env` gives the template arguments of the class of `b`. */
export function hasSameSignature(cx: Linker, a: Decl, b: Decl, env?: Env): boolean {
  if (spelledSignature.of(a) === spelledSignature.of(b)) return a.typeParams.length === b.typeParams.length;
  if (a.params.length !== b.params.length) return false;
  const [qualifiersA, qualifiersB] = [a, b].map(spelledSignature.of).map((text) => text.slice(text.lastIndexOf(")")));
  if (qualifiersA !== qualifiersB) return false;
  return parametersKey(cx, a) === (env ? describeParameters(cx, b, env) : parametersKey(cx, b));
}

/** Names a parameter of a class template in a `parametersKey`. */
const OF_CLASS = /#\d+(?![\df])/;

const BY_SIGNATURE: Sieve<Decl> = {
  name: "signature",
  needs(cx, decl) {
    if (!isFunction(decl) || decl.file.language !== "cpp") return [];
    const key = parametersKey(cx, decl);
    return OF_CLASS.test(key) ? [[key, spelledSignature.of(decl), "inherited"]] : [[key, spelledSignature.of(decl)]];
  },
};

/** Of many namesakes, those that may have the signature of a function; if inherited, once their class has its arguments. */
export function withSignatureLike(cx: Linker, decls: readonly Decl[], fn: Decl, ofBase?: boolean): readonly Decl[] {
  if (!isFunction(fn)) return decls;
  const offer = (): string[] => [parametersKey(cx, fn), spelledSignature.of(fn), ...(ofBase ? ["inherited"] : [])];
  return sift(cx, decls, BY_SIGNATURE, offer);
}

/** Whether overloads agree on their result, so that it is known even where the choice among them is not. */
export const returnSameType = (cx: Linker, overloads: readonly Decl[]): boolean =>
  fromList(cx, overloads, "same result", () =>
    overloads.every((each) => isSameType(typeOf(cx, each), typeOf(cx, overloads[0]!))),
  );
