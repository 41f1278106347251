/** The public API of a Rust library. */
import { everyMember } from "../../common/members.ts";
import { baseNameOf, folderOf, inFolder } from "../../facts/keys.ts";
import { Flag, Space, WILDCARD, has, isClassLike, isModule, type Decl, type Outline } from "../../facts/model.ts";
import type { Linker, OwnFile, PublicApi } from "../../evaluator/policy.ts";
import { declarationsOf, exportedChildren, isAside } from "../../evaluator/public-api.ts";
import { isTyped } from "../../evaluator/values.ts";
import { MANIFEST, packageOf } from "./cargo.ts";
import { RENAMED, usedPath } from "../vocabulary.ts";
import { ancestry, crateRootOf, declarationOf } from "./modules.ts";
import { importSource, imported } from "./names.ts";
import { traitOf } from "./traits.ts";

const SPACES = [Space.Type, Space.Value, Space.Macro];

const isPublishable = (cx: Linker, manifest: string): boolean => {
  const text = cx.index.manifest(manifest) ?? "";
  return (
    /^[^\S\n]*\[package\]/m.test(text) && !/^[^\S\n]*publish\s*=\s*false/m.test(text) && !isAside(folderOf(manifest))
  );
};

/** A crate with `publish = false` beside published ones is a test, an example or a tool of theirs. */
function isEntry(cx: Linker, { path, root }: Outline): boolean {
  const owner = packageOf(cx, path);
  if (!owner) return crateRootOf(cx, root) === root && baseNameOf(path) !== "main.rs" && !isAside(folderOf(path));
  if (owner.library.root !== path || isAside(owner.folder)) return false;
  if (isPublishable(cx, inFolder(owner.folder, MANIFEST))) return true;
  return !cx.index.manifestsNamed(MANIFEST).some((manifest) => isPublishable(cx, manifest));
}

/** A file does not show that it is brought in by `#[cfg(test)] mod`. */
const isForTests = (cx: Linker, { root }: Outline): boolean =>
  ancestry(cx, root).some((module) =>
    has((module.kind === "file" ? declarationOf(cx, module) : undefined) ?? module, Flag.Test),
  );

const isPublic = (decl: Decl): boolean => has(decl, Flag.Exported) && !has(decl, Flag.Test);

/** What a member stands for under every `cfg`, where the linker would choose one. */
function meantBy(cx: Linker, member: Decl, visited: Set<Decl>): readonly Decl[] {
  if (member.kind !== "import") return [member];
  if (visited.has(member)) return [];
  visited.add(member);
  const chosen = SPACES.flatMap((space) => (member.spaces & space ? declarationsOf(imported(cx, member, space)) : []));
  if (!usedPath.of(member).includes("::")) return chosen;
  const namesakes = declarationsOf(importSource(cx, member))
    .flatMap((source) => cx.index.members(source, usedPath.of(member).split("::").at(-1)!))
    .filter((decl) => isPublic(decl) && decl.spaces & member.spaces);
  return [...chosen, ...namesakes.flatMap((decl) => meantBy(cx, decl, visited))];
}

/** A glob brings in neither what is private where it comes from, nor what the importer has a name of its own for. */
function exportsOf(cx: Linker, scope: Decl, importers: readonly Decl[], visited: Set<Decl>): Decl[] {
  if (visited.has(scope) || scope.file.isPrelude) return [];
  visited.add(scope);
  const isShadowed = ({ name, spaces, kind }: Decl): boolean =>
    importers.some((importer) =>
      cx.index.members(importer, name).some((own) => own.spaces === spaces && own.kind === kind),
    );
  return [...cx.index.allMembers(scope)].flatMap(([name, members]) =>
    members.filter(isPublic).flatMap((member) => {
      if (name !== WILDCARD) return name !== RENAMED && isShadowed(member) ? [] : meantBy(cx, member, new Set());
      const sources = member.spaces === Space.Macro ? [] : declarationsOf(imported(cx, member, Space.Type));
      return sources.flatMap((source) => exportsOf(cx, source, [...importers, scope], visited));
    }),
  );
}

/** Under another `cfg`, the name of a private type beside the impl may be that of a public one, which the linker prefers. */
function isPrivateImpl(cx: Linker, impl: Decl): boolean {
  const trait = traitOf(cx, impl);
  const isPrivateTrait = isTyped(trait)
    ? !trait.decl.file.isPrelude && !isPublic(trait.decl)
    : !trait && impl.bases.length > 0;
  const beside = cx.index.members(impl.parent!, impl.name).filter(isClassLike);
  return isPrivateTrait || (beside.length > 0 && !beside.some(isPublic)) || isForTests(cx, impl.file);
}

function offers(cx: Linker, scope: Decl, own: OwnFile): readonly Decl[] {
  if (isModule(scope)) return exportsOf(cx, scope, [], new Set());
  // A variant's fields are as public as the variant.
  if (scope.kind === "constant") return everyMember(cx, scope);
  return scope.kind === "impl" && isPrivateImpl(cx, scope) ? [] : exportedChildren(cx, scope, own);
}

/** `#[macro_export]` puts a macro at the root of its crate, wherever it is written. */
function globals(cx: Linker, file: Outline, own: OwnFile): Decl[] {
  const macros = own.symbols.filter((decl) => decl.kind === "macro" && isPublic(decl));
  return macros.length > 0 && isEntry(cx, crateRootOf(cx, file.root).file) && !isForTests(cx, file) ? macros : [];
}

export const publicApi: PublicApi = {
  rule: "what `pub mod` and `pub use` lead to from the root of a library, without `#[cfg(test)]`",
  isEntry,
  offers,
  globals,
  hasPayloads: true,
};
