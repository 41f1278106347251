/** What a file sees under a name through its imports, its package and the standard library; and the names of types. */
import { isCapitalized } from "../../common/syntax.ts";
import { withStubs } from "../../evaluator/framework.ts";
import { ancestorsOf, ownMemberOf } from "../../evaluator/members.ts";
import { builtin, follow } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { External, Found, Maybe, Meaning, Package, Typed } from "../../evaluator/values.ts";
import { external, firstDecl, firstOf, found, instanceOf, isTyped } from "../../evaluator/values.ts";
import { Flag, NONE, Space, WILDCARD, has, isTypeBody, type Decl, type Expr, type Outline } from "../../facts/model.ts";
import { ON_DEMAND, jdkType, packageNamed, typeIn } from "../../java/link/packages.ts";
import { ARRAY, METHODS, packageName, typeKey } from "../../java/vocabulary.ts";
import { JVM_ONLY, OBJECT, opOf, topLevelKey } from "../vocabulary.ts";
import { companionOf } from "./types.ts";

/** Java's names for a declaration are not Kotlin's. */
export const isNamed = (decl: Decl, name: string): boolean => decl.name === name && !has(decl, JVM_ONLY);

const ifAny = (decls: readonly Decl[], receiver?: Maybe): Found | undefined =>
  decls.length > 0 ? found(decls, undefined, receiver) : undefined;

const declsOf = (meaning: Meaning): readonly Decl[] => (meaning?.kind === "found" ? meaning.decls : NONE);

/** The functions, properties and type of a name in a package. Code that is no test sees none of a test's. */
function inPackage(cx: Linker, container: string, name: string, from: Outline): Decl[] {
  const sees = ({ file }: Decl): boolean => !has(file.root, Flag.Test) || has(from.root, Flag.Test);
  const members = cx.index.published(topLevelKey(container, name)).filter((decl) => isNamed(decl, name));
  const types = declsOf(typeIn(cx, container, name, from.path)).filter(({ kind }) => kind !== "file");
  return [...types, ...members.filter(sees)];
}

const STANDARD = /^(kotlin|kotlinx\.coroutines)\b/;

export function packageMember(cx: Linker, { name: container, file }: Package, name: string, mayGoOn: boolean): Meaning {
  const own = ifAny(inPackage(cx, container, name, file!.file));
  const qualified = container === "" ? name : `${container}.${name}`;
  if (own) return own;
  // By custom, packages are named in lower case and types are not.
  if (mayGoOn && !isCapitalized(name)) return packageNamed(qualified, file!.file);
  const standard = container.startsWith("java.")
    ? jdkType(cx, name)
    : STANDARD.test(container)
      ? builtin(cx, name)
      : undefined;
  return standard ?? withStubs(cx, external(qualified));
}

const typeDeclaredIn = (cx: Linker, owner: Decl, name: string): Found | undefined =>
  ifAny(cx.index.members(owner, name).filter(({ spaces }) => spaces === Space.Type));

/** A type that is declared in a type or in an ancestor. */
export function nestedType(cx: Linker, type: Decl, name: string): Found | undefined {
  const declared = (owner: Decl): Found | undefined => typeDeclaredIn(cx, owner, name);
  return declared(type) ?? firstOf(ancestorsOf(cx, type), (each) => (isTyped(each) ? declared(each.decl) : undefined));
}

/** What an import can take from a type: its nested types and static members, or all members of an object. */
export function staticMembers(cx: Linker, { decl }: Typed, name: string): Found | undefined {
  const isObject = has(decl, OBJECT);
  const owners = [decl, ...ancestorsOf(cx, decl).flatMap((each) => (isTyped(each) ? each.decl : []))];
  const values = owners.flatMap((owner) =>
    cx.index.members(owner, name).filter(({ spaces }) => spaces === Space.Value),
  );
  const members = [...declsOf(ownMemberOf(cx, decl, name, METHODS)), ...values.slice(0, 1)];
  const statics = members.filter(
    (each) => isNamed(each, name) && (isObject || has(each, Flag.Static) || each.kind === "constant"),
  );
  return ifAny([...declsOf(nestedType(cx, decl, name)), ...statics], isObject ? instanceOf(decl) : undefined);
}

/** The declarations of one rank. Each `Found` may have its own receiver. */
export type Level = readonly Found[];

export interface TopLevel {
  /** Explicit imports; the file's package; wildcard imports; the standard library. */
  readonly levels: readonly [Level, Level, Level, Level];
  /** What an explicit import takes from outside the project, whether or not there is a stub for it. */
  readonly outside: External | undefined;
}

function onDemand(cx: Linker, file: Outline, wildcard: Decl, name: string): Meaning {
  const container = follow(cx, wildcard, Space.Any);
  if (container?.kind === "package")
    return ifAny(inPackage(cx, container.name.slice(0, -ON_DEMAND.length), name, file));
  if (container?.kind === "external") return withStubs(cx, external(`${container.name}.${name}`));
  return isTyped(container) ? staticMembers(cx, container, name) : undefined;
}

const isOutside = (meaning: Meaning): boolean =>
  meaning?.kind === "external" || firstDecl(meaning)?.file.isPrelude === true;

/** The dotted name in an import. */
function importedName(expr: Expr): string {
  const op = opOf(expr);
  const [outer, last] =
    op?.name === "imported" ? [op.container, op.member] : expr.kind === "member" ? [expr.object, expr.name] : [];
  return outer ? [importedName(outer), last].filter(Boolean).join(".") : "";
}

const NOTHING: TopLevel = { levels: [NONE, NONE, NONE, NONE], outside: undefined };

export function topLevel(cx: Linker, file: Outline, name: string): TopLevel {
  const level = (meanings: readonly Meaning[]): Level => meanings.filter((each) => each?.kind === "found");
  const compute = (): TopLevel => {
    const own = cx.index.members(file.root, name);
    const imported = own.filter(({ kind }) => kind === "import").map((alias) => follow(cx, alias, Space.Any));
    const declared = own.filter((decl) => decl.kind !== "import" && isNamed(decl, name));
    const others = file.isPrelude ? [] : inPackage(cx, packageName.of(file.root), name, file);
    const wildcards = cx.index.members(file.root, WILDCARD).map((wildcard) => onDemand(cx, file, wildcard, name));
    const outside = firstOf(own, (alias) =>
      alias.kind === "import" && isOutside(follow(cx, alias, Space.Any))
        ? external(importedName(alias.values[0]!))
        : undefined,
    );
    return {
      levels: [
        level(imported),
        level([ifAny([...new Set([...declared, ...others])])]),
        level(wildcards),
        level([builtin(cx, name) ?? jdkType(cx, name)]),
      ],
      outside,
    };
  };
  return cx.memo.cachedIn(file.root, "top level", name, compute) ?? NOTHING;
}

const ROOT_PACKAGES = /^(javax?|jakarta|kotlinx?|androidx?|com|org|io|net|dev)$/;

/** A name that is no property, as a type or as the start of a package's name. */
export function typeNamed(cx: Linker, start: Decl, name: string, space: number): Meaning {
  for (let scope: Decl | undefined = start; scope; scope = scope.parent) {
    if (!isTypeBody(scope)) continue;
    const companion = companionOf(cx, scope);
    const nested = nestedType(cx, scope, name) ?? (companion && typeDeclaredIn(cx, companion.decl, name));
    if (nested) return nested;
  }
  const { file } = start;
  const { levels, outside } = topLevel(cx, file, name);
  const typeAmong = (level: Level): Found | undefined =>
    ifAny(level.flatMap(({ decls }) => decls.filter(({ spaces }) => spaces === Space.Type)).slice(0, 1));
  const type = typeAmong(levels[0]) ?? outside ?? firstOf(levels, typeAmong);
  if (type) return type;
  if (name === "Array") return external(ARRAY);
  const isRoot = (): boolean =>
    ROOT_PACKAGES.test(name) ||
    packageName.of(file.root).startsWith(`${name}.`) ||
    cx.index.isPublished(typeKey(name, ""));
  if (!isCapitalized(name)) return space === Space.Type || isRoot() ? packageNamed(name, file) : undefined;
  return space === Space.Type || name !== name.toUpperCase() ? external(name) : undefined;
}
