/** Spells a method's signature so that two are the same text if they have the same types, whatever these are called. */
import { isAlias, valueOf } from "../../evaluator/evaluate.ts";
import { memberOf } from "../../evaluator/members.ts";
import { lookUpName } from "../../evaluator/names.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstDecl } from "../../evaluator/values.ts";
import { folderOf } from "../../facts/keys.ts";
import { Space, isClassLike, type Decl } from "../../facts/model.ts";
import { signatureShape } from "../vocabulary.ts";

const STANDARD_ALIASES = new Map([
  ["byte", "uint8"],
  ["rune", "int32"],
]);

const TYPE_NAME = /(?:([\p{L}_][\p{L}\p{N}_]*)\.)?([\p{L}_][\p{L}\p{N}_]*)/gu;

/** A type from outside the project keeps only its last name, since an alias there may give it another package. */
function spellName(cx: Linker, file: Decl, qualifier: string | undefined, name: string): string {
  const type = firstDecl(
    qualifier
      ? memberOf(cx, valueOf(cx, lookUpName(cx, file, qualifier, Space.Value)), name, Space.Type)
      : lookUpName(cx, file, name, Space.Type),
  );
  if (!type || !(isClassLike(type) || type.kind === "type")) return STANDARD_ALIASES.get(name) ?? name;
  return isAlias(type) && type.typeParams.length === 0 ? shapeOf(cx, type) : `${folderOf(type.file.path)}:${name}`;
}

/** Of a method, or of an alias. */
export const shapeOf = (cx: Linker, decl: Decl): string =>
  cx.memo.cached(decl, "shape", () =>
    signatureShape
      .of(decl)
      .replace(TYPE_NAME, (_, qualifier: string | undefined, name: string) =>
        spellName(cx, decl.file.root, qualifier, name),
      )
      .replaceAll(" ", ""),
  ) ?? decl.name;
