/**
 * Which interfaces a type implements: those whose methods, embedded ones included, are all in its method set.
 *
 * No type says so itself, and to compare each with every interface would take too long. So an interface is published
 * under one of its methods, and a type is compared with those that are published under one of its own. A type with
 * `Read` and `Close` finds `interface { Read }`, and through the name of that, the interfaces that only embed others.
 */
import { everyMember } from "../../common/members.ts";
import { isCapitalized } from "../../common/syntax.ts";
import { folderOf } from "../../facts/keys.ts";
import { WILDCARD, addTo, type Decl } from "../../facts/model.ts";
import { sift, type Sieve } from "../../evaluator/lists.ts";
import { ancestorsOf } from "../../evaluator/members.ts";
import type { Linker, Relation } from "../../evaluator/policy.ts";
import { isTyped } from "../../evaluator/values.ts";
import { methodKey, packageNameOf, requirementKey, signatureShape } from "../vocabulary.ts";
import { buildableWith, outermost } from "./modules.ts";
import { shapeOf } from "./signatures.ts";

/** The methods of the standard interfaces that are commonly embedded, beyond those spelt out in names like `io.ReadCloser`. */
const STANDARD_METHODS: Readonly<Record<string, readonly string[]>> = {
  error: ["Error"],
  "fmt.Stringer": ["String"],
  "sort.Interface": ["Len", "Less", "Swap"],
  "context.Context": ["Deadline", "Done", "Err", "Value"],
  "net/http.Handler": ["ServeHTTP"],
  "net/http.Flusher": ["Flush"],
  "net/http.ResponseWriter": ["Header", "Write", "WriteHeader"],
};

const standardMethods = (name: string): readonly string[] =>
  /^io\.(Read|Write|Seek|Close)+e?r$/.test(name)
    ? name.match(/Read|Write|Seek|Close/g)!
    : (STANDARD_METHODS[name] ?? []);

interface MethodSet {
  readonly methods: Map<string, Decl[]>;
  /** The embedded types that are outside the project. */
  readonly outside: readonly string[];
}

function ownMethods(cx: Linker, type: Decl): Decl[] {
  if (type.kind === "interface") return everyMember(cx, type);
  return cx.index
    .published(methodKey(type, WILDCARD))
    .filter((method) => packageNameOf(method) === packageNameOf(type));
}

function methodSetOf(cx: Linker, type: Decl): MethodSet | undefined {
  return cx.memo.cached(type, "method set", () => {
    const ancestors = ancestorsOf(cx, type);
    const methods = new Map<string, Decl[]>();
    for (const owner of [type, ...ancestors.filter(isTyped).map(({ decl }) => decl)]) {
      const own = ownMethods(cx, owner).filter(({ name }) => !methods.has(name));
      for (const method of own) addTo(methods, method.name, method);
    }
    return { methods, outside: ancestors.flatMap((ancestor) => (ancestor.kind === "external" ? ancestor.name : [])) };
  });
}

function satisfies(cx: Linker, method: Decl, required: Decl): boolean {
  if (!isCapitalized(required.name) && folderOf(method.file.path) !== folderOf(required.file.path)) return false;
  const isOpen = isGeneric(required) || isGeneric(method);
  const shape = (decl: Decl): string => (isOpen ? signatureShape.of(decl).replace(/[^;→]+/g, "_") : shapeOf(cx, decl));
  return shape(method) === shape(required);
}

/** The relations that make a type an implementation of one interface; none if it is not. */
function implementation(cx: Linker, type: Decl, offered: MethodSet, contract: Decl): Relation[] {
  const required = methodSetOf(cx, contract);
  if (!required || required.methods.size === 0) return [];
  const mayOffer = (name: string): boolean => offered.methods.has(name) || offered.outside.length > 0;
  if (!required.outside.flatMap(standardMethods).every(mayOffer)) return [];
  const relations: Relation[] = [{ kind: "implements", source: type, target: contract }];
  for (const [name, [target]] of required.methods) {
    const sources = offered.methods.get(name)?.filter((method) => satisfies(cx, method, target!)) ?? [];
    if (sources.length === 0) return [];
    for (const source of sources)
      if (source.parent!.kind === "impl") relations.push({ kind: "overrides", source, target: target! });
  }
  return relations;
}

/** Unrelated modules in one tree are full of interfaces that fit each other's types by chance. */
const interfacesRequiring = (cx: Linker, folder: string, requirement: string): readonly Decl[] =>
  cx.memo.cachedIn(cx.project, `interfaces ${outermost(cx, folder) ?? ""}`, requirement, () =>
    cx.index.published(requirementKey(requirement), (paths) => buildableWith(cx, folder, paths)),
  )!;

const isGeneric = (method: Decl): boolean => method.parent!.typeParams.length > 0;

/** A method with the types that it takes and gives. Those of a generic one are not compared. */
const signatureWord = (cx: Linker, method: Decl): string =>
  `${method.name} ${isGeneric(method) ? "" : shapeOf(cx, method)}`;

const BY_METHODS: Sieve<Decl> = {
  name: "methods",
  needs: (cx, contract) =>
    [...(methodSetOf(cx, contract)?.methods ?? [])].map(([name, [method]]) =>
      isGeneric(method!) ? [name] : [signatureWord(cx, method!), `${name} `],
    ),
};

export function implementations(cx: Linker, type: Decl): Relation[] {
  const offered = methodSetOf(cx, type);
  if (!offered) return [];
  const relations = new Map<string, Relation>();
  // A set's iteration takes in what is added on the way: each interface that fits leads to those that embed it.
  const requirements = new Set(offered.methods.keys());
  const words = (): string[] =>
    [...offered.methods].flatMap(([name, methods]) => [name, ...methods.map((method) => signatureWord(cx, method))]);
  for (const requirement of requirements) {
    const contracts = interfacesRequiring(cx, folderOf(type.file.path), requirement);
    for (const contract of sift(cx, contracts, BY_METHODS, words)) {
      for (const relation of implementation(cx, type, offered, contract)) {
        relations.set(`${relation.source.id} ${relation.target.id}`, relation);
        requirements.add(contract.name);
      }
    }
  }
  return [...relations.values()];
}
