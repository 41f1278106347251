/** The rows of `type_links`. A library may call what derives from its types, and a type's use may run its members. */
import type { TypeLinkRow } from "../../schema/tables/languages.ts";
import type { Decl } from "../facts/model.ts";
import { basesOf, selfOf } from "./members.ts";
import type { Linker } from "./policy.ts";
import { isTyped } from "./values.ts";

function hasForeignBase(cx: Linker, heir: Decl, inertBases: RegExp | undefined): boolean {
  const known = basesOf(cx, heir);
  return (
    known.length < heir.bases.length ||
    known.some((base) =>
      base.kind === "external" ? !inertBases?.test(base.name) : isTyped(base) && base.decl.file.isPrelude,
    )
  );
}

export function typeLinksOf(cx: Linker, decl: Decl, inertBases: RegExp | undefined): TypeLinkRow[] {
  const { id, file, parent } = decl;
  if (id === undefined) return [];
  const impl = parent?.kind === "impl" ? parent : undefined;
  const heir = decl.kind === "class" ? decl : decl.kind === "method" ? impl : undefined;
  const self = impl && selfOf(cx, impl);
  const rows: TypeLinkRow[] = [];
  if (isTyped(self) && self.decl.id && self.decl.file.path !== file.path && !self.decl.file.isPrelude)
    rows.push({ path: file.path, id, kind: "member", type_id: self.decl.id });
  if (heir && hasForeignBase(cx, heir, inertBases))
    rows.push({ path: file.path, id, kind: "foreign_base", type_id: null });
  return rows;
}
