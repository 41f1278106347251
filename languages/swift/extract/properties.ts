/** Variables, properties and the cases of enums. */
import type { SymbolKind } from "../../../schema/vocabulary.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, has, isTypeBody, newDecl, type Decl, type Expr } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import { CASE, INIT, MEMBERWISE, TAKES_CLOSURE, op, opOf } from "../vocabulary.ts";
import { expect } from "./context.ts";
import { expression } from "./expressions.ts";
import { annotate, attribute, define, headOf, type Head } from "./heads.ts";
import { pattern } from "./patterns.ts";
import { body, splitAtCommas } from "./statements.ts";
import { annotatedType, nameAt, seen, typeExpr } from "./types.ts";

/** Reads `get`, `set`, `didSet` and their kin, or the bare body of a getter, inside their property or subscript. */
export function accessors(b: Builder, owner: Decl, block: Node | undefined): void {
  const { tree } = b;
  body(b, block);
  for (const accessor of tree.children(block)) {
    const type = tree.type(accessor);
    if (type === "computed_getter") b.block(() => body(b, accessor));
    else if (type !== "statements")
      b.block(() => {
        const name =
          nameAt(b, tree.child(accessor, "simple_identifier")) || (type === "didset_clause" ? "oldValue" : "newValue");
        b.local(name, owner.type ? { type: owner.type } : { value: E.decl(owner) });
        expression(b, tree.child(accessor, "statements") ?? (type === "ERROR" ? accessor : undefined));
      });
  }
}

/** One of the bindings in `var a = 1, b: Int { 2 }`. */
interface Binding {
  readonly pattern: Node;
  readonly annotation: Node | undefined;
  readonly value: Node | undefined;
  readonly block: Node | undefined;
}

function bindingsOf({ tree }: Builder, node: Node): Binding[] {
  let annotation: Node | undefined;
  // In `var a, b: Int` the type is that of both, so they are read from the last.
  return splitAtCommas(tree, tree.tokens(node))
    .reverse()
    .flatMap((run) => {
      const find = (type: RegExp): Node | undefined => run.find((part) => type.test(tree.type(part)));
      const [pattern, value] = [find(/^pattern$/), run.find((part) => tree.fieldName(part) === "value")];
      annotation = find(/^type_annotation$/) ?? (value === undefined ? annotation : undefined);
      const block = find(/^(computed_property|willset_didset_block|protocol_property_requirements)$/);
      return pattern === undefined ? [] : { pattern, annotation, value, block };
    })
    .reverse();
}

/** A wrapper gives `name` two companions: `_name`, the wrapper itself, and `$name`, its projected value. */
function addCompanions(b: Builder, property: Decl): void {
  const [first] = property.decorators;
  const wrapper = first?.kind === "call" ? opOf(first.callee) : undefined;
  if (wrapper?.name !== "applied") return;
  const storage = E.instance(op({ name: "wrapper", type: wrapper.callee, property }));
  for (const [prefix, value] of [
    ["_", storage],
    ["$", seen(b, storage, "projectedValue", Space.Value)],
  ] as const) {
    const companion = b.declare("method", prefix + property.name, {
      flags: property.flags | Flag.Property,
      spaces: Space.Value,
    });
    [companion.values, companion.context] = [[value], E.decl(property)];
  }
}

function property(b: Builder, node: Node, head: Head, binding: Binding, name: Node, isAlone: boolean): Decl {
  const { tree, scope } = b;
  const isComputed = binding.block !== undefined && tree.type(binding.block) !== "willset_didset_block";
  const isLet = tree.text(tree.child(node, "value_binding_pattern")) === "let";
  const isShared = scope === b.root || (head.flags & Flag.Static) !== 0;
  const stored: SymbolKind = isShared && isLet ? "constant" : scope === b.root ? "variable" : "field";
  // A property with observers runs code when it is set, as a computed one does.
  const runs = binding.block !== undefined && scope !== b.root;
  const isMemberwise = scope.kind === "struct" && !isShared && !isComputed && !(isLet && binding.value !== undefined);
  const written = tree.text(binding.annotation);
  const hasDefault = binding.value !== undefined || head.attributes.length > 0 || (!isLet && /[?!]$/.test(written));
  const flags =
    head.flags |
    (runs ? Flag.Property : 0) |
    (scope.kind === "interface" ? Flag.Abstract : 0) |
    (isMemberwise ? MEMBERWISE | (hasDefault ? Flag.Optional : 0) | (written.includes("->") ? TAKES_CLOSURE : 0) : 0);
  const words = /^.*?\b(let|var)\b/.exec(head.signature!)?.[0] ?? "var";
  const signature = isAlone ? head.signature! : headLine(`${words} ${tree.text(name)}${written}`);
  return define(b, runs ? "method" : stored, name, node, { ...head, flags, signature, name: nameAt(b, name) });
}

export function propertyDeclaration(b: Builder, node: Node): void {
  const { tree, scope } = b;
  const bindings = bindingsOf(b, node);
  const isSymbol = scope === b.root || isTypeBody(scope);
  const head = isSymbol ? headOf(b, node, bindings[0]?.block ?? longValue(b, bindings[0]), Space.Value) : undefined;
  if (!head) for (const each of tree.children(node)) if (tree.type(each) === "attribute") attribute(b, each, true);
  for (const binding of bindings) {
    const name = tree.field(binding.pattern, "bound_identifier");
    const symbol =
      head && name !== undefined ? property(b, node, head, binding, name, bindings.length === 1) : undefined;
    if (symbol) annotate(b, symbol, head!, true);
    const [type, value] = b.within(
      symbol ?? scope,
      () => [annotatedType(b, binding.annotation), b.passed(expression(b, binding.value))] as const,
    );
    if (type) expect(b, value, E.instance(type), true);
    if (name === undefined) {
      pattern(b, [binding.pattern], type ? E.instance(type) : value, true, (part, value) =>
        b.assign(head ? property(b, node, head, binding, part, false) : b.local(nameAt(b, part)), value),
      );
      continue;
    }
    const decl = symbol ?? b.local(nameAt(b, name));
    decl.type = type;
    b.assign(decl, value);
    if (symbol) addCompanions(b, symbol);
    if (binding.block !== undefined) b.within(decl, () => accessors(b, decl, binding.block));
  }
}

/** A value of several lines is no part of a signature. */
const longValue = ({ tree }: Builder, binding: Binding | undefined): Node | undefined =>
  tree.text(binding?.value).includes("\n") ? binding!.value : undefined;

/** A struct that declares no initialiser has one that takes its stored properties. */
export function addMemberwiseInit(b: Builder, struct: Decl): void {
  if (struct.members?.has(INIT) || b.outline.isPrelude) return;
  const fields = [...(struct.members?.values() ?? [])].flat().filter((each) => has(each, MEMBERWISE) && !each.context);
  const init = newDecl("constructor", INIT, b.outline, struct);
  init.params = fields.map((field) => {
    const parameter = newDecl("parameter", field.name, b.outline, init);
    parameter.flags = field.flags & (Flag.Optional | TAKES_CLOSURE);
    // It may take the wrapper of a property in place of its value.
    parameter.values = field.decorators.length > 0 ? [] : [E.decl(field)];
    return parameter;
  });
  addMember(struct, init);
}

function payload(b: Builder, list: Node | undefined): void {
  const { tree } = b;
  const runs = list === undefined ? [] : splitAtCommas(tree, tree.tokens(list).slice(1, -1));
  for (const run of runs) {
    const types = run.map((part) => tree.type(part));
    const equals = types.indexOf("=");
    const written = run[(equals < 0 ? run.length : equals) - 1];
    const label = types.includes(":") && types[0] === "simple_identifier" ? nameAt(b, run[0]) : "";
    const type: Expr = typeExpr(b, written);
    const flags = (equals < 0 ? 0 : Flag.Optional) | (tree.text(written).includes("->") ? TAKES_CLOSURE : 0);
    b.parameter(label, { type, flags, unnamed: true });
    if (equals >= 0) expect(b, expression(b, run[equals + 1]), E.instance(type));
  }
}

export function enumEntry(b: Builder, node: Node): void {
  const { tree, scope } = b;
  const head = headOf(b, node, undefined, Space.Value);
  for (const run of splitAtCommas(tree, tree.tokens(node))) {
    const name = run.find((part) => tree.fieldName(part) === "name");
    if (name === undefined) continue;
    const signature = headLine(`case ${b.text.slice(tree.start(name), tree.end(run.at(-1)!))}`);
    const flags = head.flags | Flag.Static | CASE;
    const type = E.selfClass(scope);
    const decl = define(b, "constant", name, node, { ...head, signature, flags, type, name: nameAt(b, name) });
    const list = run.find((part) => tree.type(part) === "enum_type_parameters");
    b.within(decl, () => payload(b, list));
  }
}
