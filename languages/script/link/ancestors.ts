/** A type's ancestors, and the declarations that merge with it. */
import { folderOf } from "../../facts/keys.ts";
import { NONE, Space, has, type Decl } from "../../facts/model.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import { basesOf, distinctTypes, lineageOf, memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { instanceOf, isTyped, substitute, type Maybe, type Value } from "../../evaluator/values.ts";
import { AMBIENT, ambientKey, augmentationKey } from "../vocabulary.ts";
import { settle } from "./computed-types.ts";
import { publishedFor } from "./globals.ts";
import { boxed } from "./standard-types.ts";

/** The other declarations of an interface or class: in its file, in `declare global`, and in `declare module`. */
function mergedWith(cx: Linker, type: Decl): readonly Decl[] {
  if (type.id === undefined || !(type.kind === "interface" || type.kind === "class")) return NONE;
  const augments = (part: Decl): boolean => {
    const exported = memberOf(cx, evaluate(cx, part.parent!.values[0]), type.name, Space.Type);
    return exported?.kind === "found" && exported.decls.includes(type);
  };
  const published = (key: string): readonly Decl[] =>
    type.file.isPrelude ? cx.index.published(key) : publishedFor(cx, folderOf(type.file.path), key);
  return [
    ...(has(type, AMBIENT) || (type.file.isPrelude && type.parent!.kind === "file")
      ? published(ambientKey(type.name))
      : cx.index.members(type.parent!, type.name)),
    ...published(augmentationKey(type.name)).filter(augments),
  ].filter((part) => part !== type && part.kind === "interface");
}

const flatten = (value: Maybe): Value[] =>
  value?.kind === "union" ? value.items.flatMap(flatten) : value ? [value] : [];

/** The declarations that merge with a type count as its first ancestors. */
export function ancestors(cx: Linker, type: Decl): Value[] {
  const parts = mergedWith(cx, type);
  if (parts.length === 0 && type.bases.length === 0) return [];
  const args = type.typeParams.map((parameter) => instanceOf(parameter));
  const bases = [type, ...parts].flatMap((part) =>
    basesOf(cx, part).map((base) => (part === type ? base : substitute(base, { params: part.typeParams, args }))),
  );
  const all = [
    ...parts.map((part) => instanceOf(part, args)),
    ...bases
      .flatMap((base) => flatten(boxed(cx, settle(cx, base))))
      // A class may implement the interface that merges with it.
      .flatMap((base) => (isTyped(base) && base.decl === type ? [] : lineageOf(cx, base))),
  ];
  return distinctTypes(all);
}
