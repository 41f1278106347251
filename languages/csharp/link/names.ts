/** Finds what a name means: in the types around it, then in each namespace outward, with the `using` directives there. */
import { bestOf } from "../../common/ranking.ts";
import { valueOf } from "../../evaluator/evaluate.ts";
import { nearestPaths, sharedFolders } from "../../evaluator/foreign.ts";
import { lineageOf } from "../../evaluator/members.ts";
import { builtin, follow } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Maybe, Meaning, Package, Value } from "../../evaluator/values.ts";
import { declOf, external, firstOf, found, isTyped, one } from "../../evaluator/values.ts";
import {
  Flag,
  NONE,
  Space,
  WILDCARD,
  addTo,
  has,
  isClassLike,
  isModule,
  type Decl,
  type Outline,
} from "../../facts/model.ts";
import * as V from "../vocabulary.ts";
import { memberOfType } from "./members.ts";
import { compiles, isFriend, projectOf, sees, settingsOf, type Project } from "./projects.ts";
import { flagsOf, isAllOutside, reachesOutside, thisOf, vague, wholeOf } from "./types.ts";

/** A `using static`, whose name is `*`, or an alias. */
interface Directive {
  readonly name: string;
  meaning(): Meaning;
}

/** One step of the way outward. `namespace A.B` makes two, of which the first has its directives. */
export interface Level {
  readonly namespace: string;
  readonly imported: ReadonlySet<string>;
  readonly directives: readonly Directive[];
  readonly scope?: Decl;
}

const outward = (name: string): string[] =>
  name === "" ? [""] : [name, ...outward(name.slice(0, Math.max(0, name.lastIndexOf("."))))];

function levelOf(cx: Linker, namespace: string, usings: readonly Decl[]): Level {
  // Inside `namespace A`, `using B` may mean `A.B`.
  const names = usings.flatMap((using) => V.namespaceName.of(using) || []);
  const imported = new Set(names.flatMap((name) => outward(namespace).map((outer) => V.dotted(outer, name))));
  const others = usings.filter(({ values }) => values.length > 0);
  return {
    namespace,
    imported,
    directives: others.map((using) => ({ name: using.name, meaning: () => follow(cx, using, Space.Any) })),
  };
}

export const namespaceNamed = (name: string, from: Outline): Package => ({ kind: "package", name, file: from.root });

/** The `global using` directives of a file's project, and the `Using` items of its project files. */
function globalLevel(cx: Linker, file: Outline): Level {
  const project = projectOf(cx, file.path);
  const written = cx.memo.cached(project, "usings", () => {
    const isOwn = (path: string): boolean =>
      compiles(cx, project, path) || (!!project.linked && !projectOf(cx, path).name);
    return levelOf(
      cx,
      "",
      cx.index.published(V.GLOBAL_USINGS_KEY, (paths) => paths.filter(isOwn)),
    );
  })!;
  const [imported, directives] = [new Set(written.imported), [...written.directives]];
  for (const item of settingsOf(project, "Using"))
    for (const path of item.attribute("Include").split(";").filter(Boolean)) {
      const name = item.attribute("Alias") || (/^true$/i.test(item.attribute("Static")) ? WILDCARD : "");
      const step = (outer: Meaning, part: string): Meaning => {
        const object = valueOf(cx, outer);
        return object && cx.policy.member!(cx, object, part, Space.Type | Space.Namespace);
      };
      if (name) directives.push({ name, meaning: () => path.split(".").reduce(step, namespaceNamed("", file)) });
      else imported.add(path);
    }
  return { namespace: "", imported, directives };
}

export function levelsOf(cx: Linker, scope: Decl): readonly Level[] {
  const compute = (): Level[] => {
    if (has(scope, V.BARE)) {
      const [first, ...rest] = levelsOf(cx, scope.parent!);
      return [levelOf(cx, first!.namespace, NONE), ...rest];
    }
    const own = { ...levelOf(cx, scope.name, cx.index.members(scope, WILDCARD)), scope };
    if (!scope.parent) {
      const { imported, directives } = globalLevel(cx, scope.file);
      return [
        { ...own, imported: new Set([...own.imported, ...imported]), directives: [...own.directives, ...directives] },
      ];
    }
    const between = outward(scope.name).filter(
      (name) => name !== scope.name && name.length > scope.parent!.name.length,
    );
    return [own, ...between.map((name) => levelOf(cx, name, NONE)), ...levelsOf(cx, scope.parent)];
  };
  return isModule(scope) ? (cx.memo.cached(scope, "levels", compute) ?? NONE) : levelsOf(cx, scope.parent!);
}

/** What was published under a key, as far as a project can use it. */
export const visible = (cx: Linker, project: Project, key: string): readonly Decl[] =>
  cx.memo.cachedIn(project, "visible", key, () =>
    cx.index
      .published(key, (paths) => paths.filter((path) => sees(cx, project, path)))
      .filter(
        (decl) =>
          !((flagsOf(cx, decl) | flagsOf(cx, decl.parent!)) & V.INTERNAL) || isFriend(cx, project, decl.file.path),
      ),
  )!;

/** A polyfill that is never built stands for the library's own type, except in its file. */
export const existsFor = (decl: Decl, from: Outline): boolean =>
  decl.file === from || !((decl.flags | decl.parent!.flags) & (V.FILE_LOCAL | V.NEVER_BUILT));

/** The project's type of a name in any of some namespaces. */
function typeIn(cx: Linker, namespaces: Iterable<string>, name: string, from: Outline): Meaning {
  if (from.isPrelude) return undefined;
  const project = projectOf(cx, from.path);
  const byNamespace = cx.memo.cachedIn(project, "types", name, () => {
    const table = new Map<string, Decl[]>();
    for (const type of visible(cx, project, V.typeKey(name))) addTo(table, type.parent!.name, type);
    return table;
  })!;
  if (byNamespace.size === 0) return undefined;
  const types = [...namespaces].flatMap((namespace) => byNamespace.get(namespace) ?? []);
  const [type] = bestOf(
    types.filter((each) => existsFor(each, from)),
    [
      (each) => !has(each, V.UNLIKELY),
      ({ file }) => file === from,
      ({ file }) => projectOf(cx, file.path) === project,
      ({ file }) => compiles(cx, project, file.path),
      ({ file }) => sharedFolders(from.path, file.path),
    ],
  );
  return one(type && wholeOf(cx, type));
}

function inNamespace(cx: Linker, namespace: string, name: string, space: number, from: Outline): Meaning {
  const type = space & Space.Type ? typeIn(cx, [namespace], name, from) : undefined;
  const whole = V.dotted(namespace, name);
  if (type || !(space & Space.Namespace) || !cx.index.isPublished(V.prefixKey(whole))) return type;
  const project = projectOf(cx, from.path);
  const isSeen = cx.memo.cachedIn(project, "namespaces", whole, () => {
    const seen = (paths: readonly string[]): string[] => [paths.find((path) => sees(cx, project, path)) ?? []].flat();
    return cx.index.published(V.prefixKey(whole), seen).length > 0;
  });
  return isSeen ? namespaceNamed(whole, from) : undefined;
}

/** A type or a namespace outside the project. The prelude knows the types of .NET and of test libraries by simple names. */
export function outside(cx: Linker, container: string, name: string): Meaning {
  const isDescribed = /^$|^(System|Microsoft|Xunit|NUnit|Moq)\b/.test(container);
  return (
    (isDescribed ? builtin(cx, name, Space.Type) : undefined) ?? external(V.withoutArity(V.dotted(container, name)))
  );
}

export const namespaceMember = (cx: Linker, { name: namespace, file }: Package, name: string, space: number): Meaning =>
  inNamespace(cx, namespace, name, space, file!.file) ?? outside(cx, namespace, name);

/** The types whose static members a level brings in. */
export const staticTypes = (cx: Linker, { directives }: Level): Value[] =>
  directives.flatMap(({ name, meaning }) => (name === WILDCARD ? (valueOf(cx, meaning()) ?? []) : []));

function inLevel(cx: Linker, level: Level, name: string, space: number, from: Outline): Meaning {
  const declared = inNamespace(cx, level.namespace, name, space, from);
  if (declared) return declared;
  if (space & Space.Type) {
    const alias = level.scope && cx.index.members(level.scope, name).find(({ kind }) => kind === "import");
    const meaning = alias
      ? follow(cx, alias, Space.Any)
      : level.directives.find((each) => each.name === name)?.meaning();
    const type = meaning ?? typeIn(cx, level.imported, name, from);
    if (type) return type;
  }
  const members = staticTypes(cx, level).flatMap(
    (type) => (isTyped(type) && memberOfType(cx, type, name, space)) || [],
  );
  const own = members.filter(({ decls }) => !decls[0]!.file.isPrelude);
  return own.length > 1 ? found([...new Set(own.flatMap(({ decls }) => decls))]) : (own[0] ?? members[0]);
}

export function name(cx: Linker, start: Decl, name: string, space: number): Meaning {
  const { file } = start;
  const heirs: Value[] = [];
  for (let scope = start; !isModule(scope); scope = scope.parent!) {
    if (!isClassLike(scope)) continue;
    const self = thisOf(cx, scope);
    const member = memberOfType(cx, self, name, space);
    if (
      member &&
      (!(flagsOf(cx, member.decls[0]!) & Flag.Private) || wholeOf(cx, member.decls[0]!.parent!) === self.decl)
    )
      return member;
    heirs.push(self);
  }
  if (file.isPrelude) return outside(cx, "", name);
  const levels = levelsOf(cx, start);
  const meaning = firstOf(levels, (level) => inLevel(cx, level, name, space, file));
  if (meaning) return meaning;
  const lenders = [...heirs, ...levels.flatMap((level) => staticTypes(cx, level))].filter((type) =>
    reachesOutside(cx, type),
  );
  const isTypeOnly = !(space & Space.Value);
  if (!(space & Space.Type)) return lenders.length > 0 ? inherited(cx, lenders, name) : undefined;
  const type = outside(cx, "", name);
  if (isTypeOnly || type?.kind === "found") return type;
  // Before a dot, it may as well be a member that a generator adds, or one of a base outside the project.
  if (!/^\p{Lu}/u.test(name) && heirs.some((heir) => has(declOf(heir)!, V.PARTIAL))) return undefined;
  return lenders.length > 0 ? inherited(cx, lenders, name) : type;
}

/** A member of a base outside the project. Of a generic base it may have a type of the project, which its `args` then show. */
function inherited(cx: Linker, heirs: readonly Value[], name: string): Value {
  const bases = heirs.flatMap((heir) => lineageOf(cx, heir)).filter((base) => base.kind === "external");
  return { ...vague(name), args: bases.filter((base) => !isAllOutside(base)) };
}

/** The namespace that a `using` names. If it is the project's, the nearest of its files stands for it. */
export function usedNamespace(cx: Linker, text: string, scope: Decl): Maybe {
  const { path } = scope.file;
  const project = projectOf(cx, path);
  const nearest = (paths: readonly string[]): readonly string[] =>
    nearestPaths(
      path,
      paths.filter((each) => each !== path && sees(cx, project, each)),
    ).slice(0, 1);
  // A polyfill declares a namespace of .NET, which is no less outside for that.
  const names = /^System\b/.test(text) ? [] : outward(scope.name).map((outer) => V.dotted(outer, text));
  const file = firstOf(names, (name) => cx.index.published(V.namespaceKey(name), nearest)[0]);
  return file ? { kind: "package", name: text, file } : external(text);
}
