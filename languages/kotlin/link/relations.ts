/** What a declaration overrides. An `actual` declaration counts as an override of its `expect`, which it runs in place of. */
import { selfOf, ancestorsOf, depthFirst } from "../../evaluator/members.ts";
import type { Linker, Relation } from "../../evaluator/policy.ts";
import { inheritance, overridden } from "../../evaluator/relations.ts";
import { instanceOf, isTyped, type Value } from "../../evaluator/values.ts";
import { NONE, Space, has, isClassLike, isFunction, type Decl } from "../../facts/model.ts";
import * as E from "../../facts/expr.ts";
import { isInterface } from "../../java/link/operations.ts";
import { CONSTRUCTOR, packageName, typeKey } from "../../java/vocabulary.ts";
import { ACTUAL, EXPECT, JVM_ONLY, OVERRIDE, topLevelKey } from "../vocabulary.ts";

const spelling = ({ params }: Decl): string =>
  params.map(({ name, type }) => `${name}:${E.nameOf(type && E.withoutArguments(type))}`).join();

/** The `expect` declaration of an `actual` one. */
function expectedBy(cx: Linker, decl: Decl): Decl | undefined {
  if (!has(decl, ACTUAL)) return undefined;
  const { parent, name, file } = decl;
  const isType = isClassLike(decl) || decl.kind === "type";
  const owner = parent!.parent && expectedBy(cx, parent!);
  const namesakes = owner
    ? cx.index.members(owner, decl.kind === "constructor" ? CONSTRUCTOR : name)
    : cx.index.published((isType ? typeKey : topLevelKey)(packageName.of(file.root), name));
  return namesakes.find(
    (each) =>
      (owner ?? has(each, EXPECT)) && isFunction(each) === isFunction(decl) && spelling(each) === spelling(decl),
  );
}

/** Classes come before interfaces, and the `expect` class last. */
export function ancestors(cx: Linker, type: Decl): Value[] {
  const own = depthFirst(cx, type).toSorted((a, b) => Number(isInterface(a)) - Number(isInterface(b)));
  const [expected, self] = [expectedBy(cx, type), selfOf(cx, type)];
  return expected && isTyped(self) ? [...own, instanceOf(expected, self.args)] : own;
}

/** The nearest property of the same name in an ancestor, or Java's getter for it. */
function overriddenProperty(cx: Linker, { name, parent }: Decl): Decl[] {
  const getter = `get${name.charAt(0).toUpperCase()}${name.slice(1)}`;
  return ancestorsOf(cx, parent!)
    .filter(isTyped)
    .flatMap(({ decl }) => [...cx.index.members(decl, name), ...cx.index.members(decl, getter)])
    .filter((each) => !has(each, JVM_ONLY) && (each.spaces & Space.Value || each.params.length === 0))
    .slice(0, 1);
}

export function replacedBy(cx: Linker, decl: Decl): readonly Decl[] {
  const replaced = (): Decl[] => {
    const inherited = !has(decl, OVERRIDE)
      ? []
      : isFunction(decl)
        ? overridden(cx, decl)
        : overriddenProperty(cx, decl);
    return [...new Set([...inherited, expectedBy(cx, decl) ?? []].flat())];
  };
  return (has(decl, OVERRIDE | ACTUAL) ? cx.memo.cached(decl, "replaced", replaced) : undefined) ?? NONE;
}

export function relations(cx: Linker, source: Decl): Relation[] {
  const isType = isClassLike(source) || source.kind === "type";
  const kind = isType ? "implements" : "overrides";
  const replaced = replacedBy(cx, source).map((target): Relation => ({ kind, source, target }));
  return isType ? [...inheritance(cx, source), ...replaced] : replaced;
}
