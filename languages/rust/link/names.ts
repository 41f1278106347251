/**
 * Resolves names and paths through scopes, imports and globs. Imports may depend on each other in circles that are no
 * error: a glob's own path is looked up in the scope that holds the glob. So only the first import of a chain is memoised,
 * and the rest is walked with a trail.
 */
import { isCapitalized } from "../../common/syntax.ts";
import { isOpen } from "../../facts/locals.ts";
import { Flag, Space, WILDCARD, enclosing, has, isModule, type Decl } from "../../facts/model.ts";
import { withStubs } from "../../evaluator/framework.ts";
import { Table, builtin, declaredIn } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { external, firstDecl, firstOf, found, one, type External, type Meaning } from "../../evaluator/values.ts";
import { byBuild, macrosInCrate } from "./builds.ts";
import { cratesVisibleTo, packageOf } from "./cargo.ts";
import { MODULE_FILE, RENAMED, RESTRICTED, usedPath } from "../vocabulary.ts";
import { ancestry, crateRootOf, fileOf, moduleAround, undeclaredModule } from "./modules.ts";
import { memoOwner } from "./shapes.ts";
import { STANDARD_CRATES, STANDARD_NAME, standardName } from "./standard.ts";

interface Trail {
  readonly imports: Decl[];
  steps: number;
}

const MOST_STEPS = 1000;
const MOST_PATH_CHARACTERS = 200;

/** What the prelude has for an item of another crate, or else the bare path. */
export function outsideMember(cx: Linker, outer: External, name: string, space: number): Meaning {
  const member = cx.memo.cachedIn(memoOwner(cx, outer), space, name, () => {
    // A variant, and nearly always a constant, is a value of the type that it belongs to.
    if (space === Space.Value && isCapitalized(name) && /\.\p{Lu}\w*$/u.test(outer.name)) return undefined;
    const standIn = standardName(outer.name, name);
    const described = standIn === undefined ? undefined : builtin(cx, standIn, space);
    return described ?? external(`${outer.name}.${name}`.slice(-MOST_PATH_CHARACTERS));
  });
  return member ?? outer;
}

export function externCrate(cx: Linker, from: Decl, name: string): Meaning {
  if (STANDARD_CRATES.has(name)) return external("std");
  const crates = cx.memo.cached(from.file.root, "crates", () => {
    const owner = packageOf(cx, crateRootOf(cx, from).file.path);
    return owner && cratesVisibleTo(cx, owner);
  });
  if (!crates?.has(name)) return undefined;
  const root = crates.get(name)?.root;
  return root === undefined ? external(name) : one(cx.index.file(root));
}

const newTrail = (): Trail => ({ imports: [], steps: 0 });

/** What an import stands for. */
export function imported(cx: Linker, alias: Decl, space: number, trail?: Trail): Meaning {
  if (has(alias, MODULE_FILE)) return one(fileOf(cx, alias));
  if (!trail) return cx.memo.cached(alias, Table.Name | space, () => importedFirst(cx, alias, space));
  if (trail.imports.includes(alias) || trail.steps++ > MOST_STEPS) return undefined;
  trail.imports.push(alias);
  const meaning = resolvePath(cx, alias.parent!, usedPath.of(alias), lastSpace(alias, space), trail);
  trail.imports.pop();
  return meaning;
}

function importedFirst(cx: Linker, alias: Decl, space: number): Meaning {
  const at = usedPath.of(alias).lastIndexOf("::");
  if (at <= 0) return imported(cx, alias, space, newTrail());
  return segment(cx, importSource(cx, alias), usedPath.of(alias).slice(at + 2), lastSpace(alias, space));
}

/** The path of a glob ends in a module or an enum, whatever is looked for in that. */
const lastSpace = (alias: Decl, space: number): number => (alias.name === WILDCARD ? Space.Type : space);

/** The module, or the enum, that an import takes its item from. */
export function importSource(cx: Linker, alias: Decl): Meaning {
  const { name } = alias;
  const used = usedPath.of(alias);
  const path = used.slice(0, used.lastIndexOf("::"));
  // The imports of a scope share their sources, unless one is named like the start of its own path.
  if (used.startsWith(name) && used[name.length] === ":")
    return resolvePath(cx, alias.parent!, path, Space.Type, { imports: [alias], steps: 0 });
  return sourceIn(cx, alias.parent!, path);
}

function sourceIn(cx: Linker, scope: Decl, path: string): Meaning {
  return cx.memo.cachedIn(scope, "sources", path, () => {
    const at = path.lastIndexOf("::");
    if (at <= 0) return resolvePath(cx, scope, path, Space.Type, newTrail());
    return segment(cx, sourceIn(cx, scope, path.slice(0, at)), path.slice(at + 2), Space.Type);
  });
}

function segment(cx: Linker, outer: Meaning, name: string, space: number, trail?: Trail): Meaning {
  if (outer?.kind === "external") return outsideMember(cx, outer, name, space);
  const module = firstDecl(outer);
  return module && inModule(cx, module, name, space, trail);
}

function resolvePath(cx: Linker, scope: Decl, path: string, space: number, trail: Trail): Meaning {
  const isGlobal = path.startsWith("::");
  const names = (isGlobal ? path.slice(2) : path).split("::");
  const spaceAt = (i: number): number => (i === names.length - 1 ? space : Space.Type);
  // Before the edition of 2018, the path of an import began at the crate's root.
  let meaning =
    (isGlobal ? externCrate(cx, scope, names[0]!) : nameFrom(cx, scope, names[0]!, spaceAt(0), trail)) ??
    inModule(cx, crateRootOf(cx, scope), names[0]!, spaceAt(0), trail);
  for (let i = 1; i < names.length; i++) meaning = segment(cx, meaning, names[i]!, spaceAt(i), trail);
  return meaning;
}

/** Whether code in a module can see an item or an import. */
function isVisible(cx: Linker, decl: Decl, viewer: Decl): boolean {
  if (has(decl, Flag.Exported)) return true;
  if (has(decl, RESTRICTED)) return crateRootOf(cx, decl) === ancestry(cx, viewer).at(-1);
  return ancestry(cx, viewer).includes(moduleAround(decl.parent!));
}

/** What a scope declares or imports by name. A lower-case item from outside may be in another space, so it comes last. */
function ownName(cx: Linker, scope: Decl, name: string, space: number, trail?: Trail, viewer?: Decl): Meaning {
  const namesakes = cx.index.members(scope, name);
  if (namesakes.length === 0) return undefined;
  const visible = namesakes.filter((decl) => decl.spaces & space && (!viewer || isVisible(cx, decl, viewer)));
  let outside: Meaning;
  for (const decl of byBuild(cx, visible)) {
    const meaning = decl.kind === "import" ? imported(cx, decl, space, trail) : found([decl]);
    if (meaning && (meaning.kind !== "external" || isCapitalized(name))) return meaning;
    outside ??= meaning;
  }
  return outside;
}

function globsOf(cx: Linker, scope: Decl): readonly Decl[] {
  return cx.memo.cached(scope, "globs", () => byBuild(cx, cx.index.members(scope, WILDCARD)))!;
}

/** The first result for the modules and enums whose members a scope imports with `*`, directly or not. */
function throughGlobs<Result>(
  cx: Linker,
  start: Decl,
  space: number,
  trail: Trail | undefined,
  look: (source: Decl, viewer: Decl) => Result | undefined,
): Result | undefined {
  const visited = [start];
  const search = (scope: Decl, importer?: Decl): Result | undefined =>
    firstOf(globsOf(cx, scope), (glob) => {
      if (!(glob.spaces & space) || (importer && !isVisible(cx, glob, importer))) return undefined;
      const source = firstDecl(imported(cx, glob, Space.Type, trail));
      if (!source || visited.includes(source)) return undefined;
      visited.push(source);
      return look(source, moduleAround(scope)) ?? search(source, moduleAround(scope));
    });
  return search(start);
}

function globbedName(cx: Linker, scope: Decl, name: string, space: number, trail?: Trail): Meaning {
  if (globsOf(cx, scope).length === 0) return undefined;
  const look = (source: Decl, viewer: Decl): Meaning =>
    ownName(cx, source, name, space, trail, viewer) ?? exportedMacro(cx, source, name, space);
  return throughGlobs(cx, scope, space, trail, look);
}

/** `#[macro_export]` puts a macro at the root of its crate, wherever it is defined. */
function exportedMacro(cx: Linker, module: Decl, name: string, space: number): Meaning {
  if (!(space & Space.Macro) || crateRootOf(cx, module) !== module) return undefined;
  return one(byBuild(cx, macrosInCrate(cx, module, name)).find((macro) => has(macro, Flag.Exported)));
}

/** What `module::name` means. */
export function inModule(cx: Linker, module: Decl, name: string, space: number, trail?: Trail): Meaning {
  if (!trail)
    return cx.memo.cachedIn(module, Table.Module | space, name, () => inModule(cx, module, name, space, newTrail()));
  if (name === "super") return one(ancestry(cx, module)[1]);
  if (module.file.isPrelude) return declaredIn(cx, module, name, space);
  return (
    ownName(cx, module, name, space, trail) ??
    globbedName(cx, module, name, space, trail) ??
    exportedMacro(cx, module, name, space) ??
    (space & Space.Type ? one(undeclaredModule(cx, module, name)) : undefined)
  );
}

/** A `macro_rules!` reaches past its module: into those below, and with `#[macro_use]` into the whole crate. */
function macroByText(cx: Linker, module: Decl, name: string, trail?: Trail): Meaning {
  const above = ancestry(cx, module);
  const macros = byBuild(cx, macrosInCrate(cx, module, name));
  const nearest = macros[0] && firstOf(above, (each) => macros.find((macro) => macro.parent === each));
  const macro = nearest ?? macros.find((each) => isModule(each.parent!));
  return one(macro) ?? globbedName(cx, above.at(-1)!, name, Space.Macro, trail);
}

/** An `extern crate` at the root names that crate everywhere. */
function crateNamedAtRoot(cx: Linker, root: Decl, name: string, trail?: Trail): Meaning {
  const alias = cx.index
    .members(root, name)
    .find((decl) => decl.kind === "import" && /^(::\w+|crate)$/.test(usedPath.of(decl)));
  return alias && imported(cx, alias, Space.Type, trail);
}

/** What a glob of another crate brings in is not known, but for what a framework has a stub of. */
function globbedStub(cx: Linker, module: Decl, name: string): Meaning {
  return firstOf(isCapitalized(name) ? globsOf(cx, module) : [], (glob) => {
    const source = imported(cx, glob, Space.Type);
    const meaning = source?.kind === "external" ? withStubs(cx, external(`${source.name}.${name}`)) : undefined;
    return meaning?.kind === "found" ? meaning : undefined;
  });
}

/** What a bare name means in a scope: in the blocks with items around it, then in its module, but not in those above. */
export function nameFrom(cx: Linker, start: Decl, name: string, space: number, trail?: Trail): Meaning {
  if (start.file.isPrelude) return ownName(cx, start.file.root, name, space, trail) ?? external(name);
  const module = moduleAround(start);
  if (name === "crate") return one(crateRootOf(cx, module));
  if (name === "self") return space & Space.Type ? one(module) : undefined;
  if (name === "super") return one(ancestry(cx, module)[1]);

  // No valid import begins with a name that is both a crate's and a glob's, so it can spare itself the globs.
  const crate = space & Space.Type ? externCrate(cx, module, name) : undefined;
  for (let scope = start; scope !== module.parent; scope = scope.parent!) {
    if (!isOpen(scope)) continue;
    const own = ownName(cx, scope, name, space, trail);
    const meaning = own ?? (crate && trail ? undefined : globbedName(cx, scope, name, space, trail));
    // After `use log::log`, `log::` still means the crate.
    if (meaning) return crate && meaning.kind === "external" && meaning.name.startsWith(`${name}.`) ? crate : meaning;
  }
  return (
    crate ??
    (space & Space.Type ? crateNamedAtRoot(cx, crateRootOf(cx, module), name, trail) : undefined) ??
    (space & Space.Macro ? macroByText(cx, module, name, trail) : undefined) ??
    builtin(cx, name, space) ??
    (STANDARD_NAME.test(space === Space.Macro ? `${name}!` : name) ? external(name) : undefined) ??
    (trail ? undefined : globbedStub(cx, module, name))
  );
}

/** Whether a trait's methods can be called in a scope: it is named there, or imported under another name or none. */
export function isInScope(cx: Linker, trait: Decl, scope: Decl): boolean {
  const isTrait = (meaning: Meaning): boolean => firstDecl(meaning) === trait;
  const offers = (source: Decl, viewer?: Decl): true | undefined =>
    isTrait(ownName(cx, source, trait.name, Space.Type, undefined, viewer)) ||
    cx.index.members(source, RENAMED).some((alias) => isTrait(imported(cx, alias, Space.Type))) ||
    undefined;
  if (offers(scope) ?? throughGlobs(cx, scope, Space.Type, undefined, offers)) return true;
  return !isModule(scope) && isInScope(cx, trait, enclosing(scope.parent, isOpen)!);
}
