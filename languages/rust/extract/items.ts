/** The items of a file, a module, a block, an impl or a trait. */
import { FunctionVariables } from "../../common/function-values.ts";
import type { ControlFlow } from "../../common/reaching.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Space, addMember, type Decl, type Expr } from "../../facts/model.ts";
import { implHeader } from "../../facts/notes.ts";
import { headLine } from "../../facts/text.ts";
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";
import { conditionFlags, enter, headOf, innerAttributes, predicatesIn, valuesOf, type Head } from "./attributes.ts";
import { featuresIn } from "../source/cfg.ts";
import { define } from "./define.ts";
import type { Omitted } from "../source/expansion.ts";
import { expression } from "./expressions.ts";
import { functionItem, variable } from "./functions.ts";
import {
  DEREF,
  FIELD,
  FOR_REFERENCE,
  OVERLOADABLE,
  blanketKey,
  implKey,
  itemKey,
  pathAttribute,
  traitImplKey,
} from "../vocabulary.ts";
import { macroRules } from "./macro-rules.ts";
import { boundsOf, generics, optionalType, type, typeName } from "./types.ts";
import { externCrate, moduleFile, projections, useDeclaration } from "./uses.ts";
import { withFeatures, type Walk } from "./walk.ts";

function fields(w: Walk, owner: Decl, body: Node | undefined): void {
  const { b, tree } = w;
  if (tree.type(body) === "ordered_field_declaration_list") {
    for (const [i, node] of tree.fields(body, "type").entries())
      addMember(owner, b.declare("field", String(i), { spaces: FIELD, type: type(w, node), unnamed: true }));
    return;
  }
  for (const node of tree.children(body)) {
    if (tree.type(node) !== "field_declaration") continue;
    define(w, "field", node, { spaces: FIELD }, (_, field) => (field.type = type(w, tree.field(node, "type"))));
  }
}

/** The traits that attributes and macros give to a type. */
function derived({ b }: Walk, { attributes, macros }: Head): Expr[] {
  const paths = attributes.flatMap((text) => /\bderive\(([^)]*)/.exec(text)?.[1]!.match(/\w[\w:]*/g) ?? []);
  const traits = paths.map((path) => {
    const [first, ...rest] = path.split("::");
    return rest.reduce<Expr>((outer, name) => E.member(outer, name, Space.Type), b.lookUp(first!, Space.Type));
  });
  const isPinned = [...macros, ...attributes].some((text) => /^(\w+::)?pin_project\b/.test(text));
  return isPinned ? [...traits, E.builtin("PinProject")] : traits;
}

function dataType(outer: Walk, node: Node): void {
  const { tree } = outer;
  const kind = tree.type(node) === "enum_item" ? "enum" : "struct";
  const body = tree.field(node, "body");
  const isValueToo = body === undefined || tree.type(body) === "ordered_field_declaration_list";
  const options = isValueToo ? { spaces: Space.Type | Space.Value } : { spaces: Space.Type, body };
  define(outer, kind, node, options, (w, decl, head) => {
    generics(w, node);
    decl.bases = derived(w, head);
    projections(outer, decl, head);
    if (kind === "struct") return fields(w, decl, body);
    for (const variant of tree.children(body).filter((child) => tree.type(child) === "enum_variant")) {
      define(w, "constant", variant, { spaces: Space.Type | Space.Value }, (inner, constant) => {
        fields(inner, constant, tree.field(variant, "body"));
        expression(inner, tree.field(variant, "value"));
      });
    }
  });
}

function traitFlags(tree: Tree, trait: Node | undefined): number {
  const name = typeName(tree, trait);
  return name === "Deref" ? DEREF : name === "PartialEq" || tree.type(trait) === "generic_type" ? OVERLOADABLE : 0;
}

function impl(w: Walk, node: Node): void {
  const { b, tree } = w;
  const [self, trait] = [tree.field(node, "type"), tree.field(node, "trait")];
  const head = headOf(w, node);
  const isReference = tree.type(self) === "reference_type";
  const flags = head.flags | traitFlags(tree, trait) | (isReference ? FOR_REFERENCE : 0);
  const decl = enter(w, b.declare("impl", typeName(tree, self), { flags, unnamed: true }), head);
  implHeader.set(decl, headLine(`${tree.text(trait)} for ${tree.text(self)}`));
  b.relate(decl, node);
  b.within(decl, () => {
    generics(w, node);
    decl.type = type(w, self);
    if (trait !== undefined && !tree.has(node, "!")) decl.bases = [type(w, trait)];
    items(withFeatures(w, head.features), tree.field(node, "body"));
  });
  decl.members?.forEach((namesakes, name) => {
    for (const member of namesakes)
      if (trait === undefined || member.kind === "type") b.publish(itemKey(decl.name, name), member);
  });
  if (trait !== undefined) b.publish(traitImplKey(typeName(tree, trait)), decl);
  if (!decl.typeParams.some(({ name }) => name === decl.name)) b.publish(implKey(decl.name), decl);
  else if (!isReference) b.publish(blanketKey(typeName(tree, trait)), decl);
}

function typeAlias(outer: Walk, node: Node): void {
  const { b, tree } = outer;
  const aliased = tree.field(node, "type");
  define(outer, "type", node, { spaces: Space.Type }, (w, decl) => {
    generics(w, node);
    decl.bases = boundsOf(w, node);
    decl.type = optionalType(w, aliased);
    const name = typeName(tree, aliased);
    if (decl.type && decl.parent!.kind !== "impl" && name !== decl.name) b.publish(implKey(name), decl);
  });
}

function moduleContents(w: Walk, module: Decl, body: Node | undefined): void {
  const predicate = predicatesIn(innerAttributes(w.tree, body)).join();
  module.flags |= conditionFlags(predicate);
  items(withFeatures(w, [...new Set(w.features.concat(featuresIn(predicate)))]), body);
}

/** Whether a node is the head of an inline module, which the rewrite `mod name;{ … }` has parted from its body. */
const isModuleHead = ({ b, tree }: Walk, node: Node | undefined): boolean =>
  tree.type(node) === "mod_item" && /\s/.test(b.text[tree.end(node!) - 1]!);

function module(outer: Walk, node: Node): void {
  const { b, tree } = outer;
  const next = isModuleHead(outer, node) ? tree.next(node) : undefined;
  const body = tree.field(node, "body") ?? (tree.type(next) === "expression_statement" ? tree.first(next) : next);
  if (body === undefined) return moduleFile(outer, node, headOf(outer, node));
  define(outer, "namespace", node, { spaces: Space.Type, body }, (w, decl, head) => {
    b.symbols.get(decl)!.end = tree.end(body);
    pathAttribute.set(decl, valuesOf(head, "path")[0]?.value ?? "");
    moduleContents(w, decl, body);
  });
}

function traitItem(outer: Walk, node: Node): void {
  const body = outer.tree.field(node, "body");
  define(outer, "trait", node, { spaces: Space.Type, body }, (w, decl) => {
    decl.bases = boundsOf(w, node);
    generics(w, node);
    items(w, body);
  });
}

/** How each type of item is read. Any other node is a statement or an expression. */
const ITEMS: Readonly<Record<string, (w: Walk, node: Node) => void>> = {
  function_item: functionItem,
  function_signature_item: functionItem,
  struct_item: dataType,
  union_item: dataType,
  enum_item: dataType,
  trait_item: traitItem,
  impl_item: impl,
  const_item: variable,
  static_item: variable,
  type_item: typeAlias,
  associated_type: typeAlias,
  macro_definition: macroRules,
  mod_item: module,
  foreign_mod_item: (w, node) => items(withFeatures(w, headOf(w, node).features), w.tree.field(node, "body")),
  use_declaration: useDeclaration,
  extern_crate_declaration: externCrate,
  // It has been read with its module.
  inner_attribute_item: () => undefined,
};

/** Walks the children of a node, and returns the value of the last. */
export function items(w: Walk, list: Node | undefined, expected?: Expr): Expr {
  const children = w.tree.children(list);
  let value = E.UNKNOWN;
  for (let i = 0; i < children.length; i++) {
    const child = children[i]!;
    const item = ITEMS[w.tree.type(child)];
    if (item) item(w, child);
    else value = expression(w, child, i === children.length - 1 ? expected : undefined);
    if (isModuleHead(w, child)) i++;
  }
  return value;
}

const FLOW: ControlFlow = {
  functions: /^(function_item|closure_expression|async_block)$/,
  loops: /^(for|while|loop)_expression$/,
  cases: /^match_arm$/,
  jumps: /^label$/,
  lends: (tree, parent) => tree.type(parent) === "reference_expression" && tree.has(parent, "mutable_specifier"),
};

export function extract(b: Builder, omitted: Omitted): void {
  const variables = new FunctionVariables(b, FLOW);
  moduleContents(
    { b, tree: b.tree, omitted, features: [], breaks: [], variables, arrays: new Map(), calls: new Map() },
    b.root,
    ROOT,
  );
  variables.finish();
}
