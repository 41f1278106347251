/** The rows of `type_links`. A library may call what derives from its types, and a type's use may run its members. */
import type { TypeLinkRow } from "../../schema/tables/languages.ts";
import { Flag, has, type Decl } from "../facts/model.ts";
import { basesOf, selfOf } from "./members.ts";
import type { Linker } from "./policy.ts";
import { isTyped } from "./values.ts";

function hasForeignBase(cx: Linker, heir: Decl, inertBases: RegExp | undefined): boolean {
  const known = basesOf(cx, heir);
  return (
    known.length < heir.bases.length ||
    known.some((base) =>
      base.kind === "external"
        ? !inertBases?.test(base.name)
        : isTyped(base) && base.decl.file.isPrelude && !inertBases?.test(base.decl.name),
    )
  );
}

export function typeLinksOf(cx: Linker, decl: Decl, inertBases: RegExp | undefined): TypeLinkRow[] {
  const { id, file, parent } = decl;
  if (id === undefined) return [];
  const impl = parent?.kind === "impl" ? parent : undefined;
  // A struct whose members are written outside it, as in Go, only holds its bases.
  const inherits = decl.kind === "class" || (/^(struct|enum)$/.test(decl.kind) && has(decl, Flag.Lexical));
  const heir = inherits ? decl : decl.kind === "method" ? impl : undefined;
  const self = impl && selfOf(cx, impl);
  const rows: TypeLinkRow[] = [];
  if (isTyped(self) && self.decl.id && self.decl.file.path !== file.path && !self.decl.file.isPrelude)
    rows.push({ path: file.path, id, kind: "member", type_id: self.decl.id });
  if (heir && hasForeignBase(cx, heir, inertBases))
    rows.push({ path: file.path, id, kind: "foreign_base", type_id: null });
  return rows;
}
