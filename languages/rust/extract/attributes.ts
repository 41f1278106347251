/** What stands before an item: documentation, attributes, visibility, and the macros that it lies in. */
import type { TestRole, Visibility } from "../../../schema/vocabulary.ts";
import { Flag, addMember, type Decl } from "../../facts/model.ts";
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";
import { buildsWhere, featuresIn, flagsForBuilds, requiresTest } from "../source/cfg.ts";
import { regionsAround } from "../source/expansion.ts";
import { HAS_NAMESAKES, RESTRICTED, wrappingMacros } from "../vocabulary.ts";
import { remarksBetween, type Remarks } from "./remarks.ts";
import type { Walk } from "./walk.ts";

export interface Head {
  readonly remarks: Remarks;
  /** Each attribute without its brackets, and without `unsafe(…)` around it. */
  readonly attributes: readonly string[];
  /** The macros that the item was lifted out of. */
  readonly macros: readonly string[];
  readonly visibility: Visibility;
  readonly flags: number;
  readonly features: readonly string[];
  readonly testRole: TestRole | undefined;
}

const isTestCase = (attribute: string): boolean =>
  /^(\w+::)*(\w+_)?(test|rstest|test_case|test_matrix|quickcheck|proptest)\b(?!::)/.test(attribute);

function visibilityOf(tree: Tree, item: Node): Visibility {
  const modifier = item + 1;
  if (tree.type(modifier) !== "visibility_modifier") return "private";
  if (tree.text(modifier) === "pub") return "public";
  return tree.has(modifier, "self") && !tree.has(modifier, "in") ? "private" : "internal";
}

const visibilityFlags = (visibility: Visibility): number =>
  visibility === "public" ? Flag.Exported : visibility === "internal" ? RESTRICTED : 0;

export const predicatesIn = (attributes: readonly string[]): string[] =>
  attributes.filter((attribute) => /^cfg\s*\(/.test(attribute)).map((attribute) => attribute.replace("cfg", "all"));

export const conditionFlags = (predicate: string): number =>
  predicate === "" ? 0 : flagsForBuilds(buildsWhere(predicate)) | (requiresTest(predicate) ? Flag.Test : 0);

/** The `#![…]` at the top of a file or a module. */
export const innerAttributes = (tree: Tree, body: Node | undefined): string[] =>
  tree
    .children(body)
    .filter((child) => tree.type(child) === "inner_attribute_item")
    .map((child) => tree.text(tree.first(child)));

function attributeOf(decorator: string): string {
  const inner = decorator.slice(decorator.indexOf("[") + 1, -1);
  return inner.startsWith("unsafe(") ? inner.slice("unsafe(".length, -1) : inner;
}

/** `inherited` is the visibility of an item that cannot state its own, such as a variant. */
export function headOf({ b, tree, omitted, features }: Walk, item: Node, inherited?: Visibility): Head {
  const at = tree.start(item);
  const list = tree.parent(item)!;
  const from = list === ROOT ? 0 : tree.start(list);
  let above = tree.previous(item);
  while (tree.type(above) === "block_comment") above = tree.previous(above!);
  const remarks = remarksBetween(b.text, omitted.remarks, above === undefined ? from : tree.end(above), at);
  const attributes = remarks.decorators.map(attributeOf);
  const predicates = predicatesIn(attributes);
  const macros: string[] = [];
  for (const region of regionsAround(omitted.regions, at)) {
    if (region.start < from) continue;
    macros.push(region.macro);
    if (region.condition) predicates.push(region.condition);
  }
  const predicate = predicates.join();
  const visibility = inherited ?? visibilityOf(tree, item);
  const testRole = attributes.some(isTestCase) ? "case" : attributes.includes("fixture") ? "fixture" : undefined;
  const isTest = testRole !== undefined || attributes.includes("bench");
  return {
    remarks,
    attributes,
    macros,
    visibility,
    flags: visibilityFlags(visibility) | conditionFlags(predicate) | (isTest ? Flag.Test : 0),
    features: predicate.includes("feature") ? [...new Set(features.concat(featuresIn(predicate)))] : features,
    testRole,
  };
}

/** The strings of an attribute such as `path = "a.rs"`, also where `cfg_attr` holds it. */
export function valuesOf({ attributes }: Head, key: string): { value: string; predicate: string }[] {
  return attributes.flatMap((attribute) => {
    const match = attribute.includes(key) && /^(?:cfg_attr\((.*), ?)?(\w+) ?= ?r?#*"([^"]*)"/.exec(attribute);
    return match && match[2] === key ? { value: match[3]!, predicate: match[1] ?? "" } : [];
  });
}

/** Makes an item a member of the current scope. Unlike a variable, one in a block is visible in all of it. */
export function enter({ b }: Walk, decl: Decl, { macros }: Head): Decl {
  if (b.scope.kind === "block") b.scope.flags |= Flag.Lexical;
  if (decl.kind !== "impl") {
    const namesake = b.scope.members?.get(decl.name)?.[0];
    if (namesake) for (const each of [namesake, decl]) each.flags |= HAS_NAMESAKES;
    addMember(b.scope, decl);
  }
  // A macro may put a `cfg` on all that it holds, which only the linker can find out.
  if (macros.length > 0) wrappingMacros.set(decl, macros);
  return decl;
}
