import { readAll, standardType } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { NONE, Space, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { MOST_ARGUMENT_CHARS } from "../source/repairs.ts";
import { ANYTHING, OUT, REF, REFERENCE_TYPE, STACK_ONLY, VALUE_TYPE, formOf, op, withArity } from "../vocabulary.ts";

const KEYWORD_TYPES = new Map(
  Object.entries({
    ...{ bool: "Boolean", char: "Char", string: "String", object: "Object", void: "Void", decimal: "Decimal" },
    ...{ sbyte: "SByte", short: "Int16", int: "Int32", long: "Int64", nint: "IntPtr", float: "Single" },
    ...{ byte: "Byte", ushort: "UInt16", uint: "UInt32", ulong: "UInt64", nuint: "UIntPtr", double: "Double" },
  }),
);

/** `@class` is the name `class`. */
export function identifier(b: Builder, node: Node | undefined): string {
  const text = node === undefined ? "" : b.text.slice(b.tree.start(node), b.tree.end(node));
  return text.startsWith("@") ? text.slice(1) : text;
}

/** A name as it is written, alone or after `object` and a dot. */
export interface Written {
  readonly object: Expr | undefined;
  readonly node: Node;
  readonly name: string;
  readonly typeArguments: readonly Expr[];
  /** `List<>` has no arguments, and an arity all the same. */
  readonly arity: number;
}

/** Reads the type arguments at an offset that `source/repairs.ts` has hidden from the grammar. */
function blankedArguments(b: Builder, offset: number): Expr[] {
  const words = [...b.text.slice(offset, offset + MOST_ARGUMENT_CHARS).matchAll(/[\p{L}\w]+|\S/gu)].reverse();
  const takes = (word: string): boolean => words.at(-1)?.[0] === word && words.pop() !== undefined;
  function list(close: string): Expr[] {
    const types = [type()];
    while (words.length > 0 && !takes(close)) if (words.pop()![0] === ",") types.push(type());
    return types;
  }
  function name(object?: Expr): Expr {
    const { 0: word = "", index = 0 } = words.pop() ?? {};
    const args = takes("<") ? list(">") : NONE;
    const found = lookUp(b, object, withArity(word, args.length), CONTAINER);
    const keyword = KEYWORD_TYPES.get(word);
    const named = keyword ? E.builtin(keyword) : E.generic(b.refer("type", found, word, offset + index), args);
    return takes(".") ? name(named) : named;
  }
  function type(): Expr {
    let read = takes("(") ? tupleOf(b, list(")"), NONE) : name();
    if (takes("?")) read = op({ name: "nullable", type: read });
    while (takes("[") && takes("]")) read = arrayOf(b, read, undefined);
    return read;
  }
  return takes("<") ? list(">") : [];
}

export function written(b: Builder, node: Node, object?: Expr): Written {
  const { tree } = b;
  if (tree.type(node) !== "generic_name") {
    const end = tree.end(node);
    const typeArguments = b.text[end] === "<" && tree.source[end] === " " ? blankedArguments(b, end) : NONE;
    return { object, node, name: identifier(b, node), typeArguments, arity: typeArguments.length };
  }
  const list = tree.child(node, "type_argument_list") ?? node;
  const arity = tree.tokens(list).filter((token) => tree.type(token) === ",").length + 1;
  return { object, node, name: identifier(b, tree.first(node)), typeArguments: readAll(b, list, typeExpr), arity };
}

export const lookUp = (b: Builder, object: Expr | undefined, name: string, space: number): Expr =>
  object ? E.member(object, name, space) : b.lookUp(name, space);

/** A use of a name. `wrap` puts an operation around its look-up. */
export function use(b: Builder, name: Written, space: number, wrap?: (found: Expr) => Expr): Expr {
  const isType = (space & Space.Type) !== 0 && name.arity > 0;
  const found = lookUp(b, name.object, isType ? withArity(name.name, name.arity) : name.name, space);
  return E.generic(b.use(wrap?.(found) ?? found, name.node, space, name.name), name.typeArguments);
}

const CONTAINER = Space.Type | Space.Namespace;

/** The last name of one that may be qualified. */
export function lastWritten(b: Builder, node: Node): Written {
  const { tree } = b;
  const type = tree.type(node);
  if (type !== "qualified_name" && type !== "alias_qualified_name") return written(b, node);
  const qualifier = tree.first(node)!;
  const isRoot = type === "alias_qualified_name" && tree.text(qualifier) === "global";
  const object = isRoot ? E.module("", b.root) : use(b, lastWritten(b, qualifier), CONTAINER);
  return written(b, tree.field(node, "name") ?? qualifier, object);
}

export const isName = (type: string): boolean => type === "identifier" || type.endsWith("_name");

/** `rank` is the pair of brackets. One with a comma makes no list, but a table. */
export const arrayOf = (b: Builder, element: Expr, rank: Node | undefined): Expr =>
  standardType(b.tree.has(rank, ",") ? "Matrix`1" : "Array`1", element);

/** A tuple is a `ValueTuple`. One whose items have names is a type of its own, derived from that. */
export function tupleOf(b: Builder, items: readonly Expr[], names: readonly string[]): Expr {
  const plain = E.instance(standardType(withArity("ValueTuple", items.length), ...items));
  if (!names.some(Boolean)) return plain;
  const tuple = b.declare("object", "");
  formOf.set(tuple, "tuple");
  tuple.bases = [plain];
  items.forEach((type, i) => b.declare("field", names[i]!, { owner: tuple, type, spaces: Space.Value }));
  return E.decl(tuple);
}

export function typeExpr(b: Builder, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const { tree } = b;
  const type = tree.type(node);
  if (isName(type))
    return tree.text(node) === "dynamic" ? E.builtin(ANYTHING) : use(b, lastWritten(b, node), Space.Type);
  switch (type) {
    case "predefined_type":
      return E.builtin(KEYWORD_TYPES.get(tree.text(node)) ?? ANYTHING);
    case "array_type":
      return arrayOf(b, typeExpr(b, tree.first(node)), tree.field(node, "rank"));
    case "nullable_type":
      return op({ name: "nullable", type: typeExpr(b, tree.first(node)) });
    case "pointer_type":
      return standardType("Pointer`1", typeExpr(b, tree.first(node)));
    case "ref_type":
    case "scoped_type":
      return declaredType(b, tree.first(node)) ?? E.UNKNOWN;
    case "tuple_type": {
      const items = tree.children(node);
      const names = items.map((item) => identifier(b, tree.field(item, "name")));
      return tupleOf(
        b,
        readAll(b, node, (_, item) => typeExpr(b, tree.first(item))),
        names,
      );
    }
    default:
      return E.UNKNOWN;
  }
}

/** Undefined for `var`. */
export const declaredType = (b: Builder, node: Node | undefined): Expr | undefined =>
  node === undefined || /(^|\s)var\??$/.test(b.tree.text(node)) ? undefined : typeExpr(b, node);

/** Declares the type parameters that a node lists, with their constraints. */
export function typeParameters(b: Builder, owner: Decl, node: Node): void {
  const { tree } = b;
  const list = tree.child(node, "type_parameter_list");
  if (list === undefined) return;
  for (const item of tree.children(list)) {
    const flags = tree.has(item, "out") ? OUT : tree.has(item, "in") ? REF : 0;
    b.typeParameter(identifier(b, tree.field(item, "name")), { owner }).flags |= flags;
  }
  for (const clause of tree.children(node)) {
    if (tree.type(clause) !== "type_parameter_constraints_clause") continue;
    const [name, ...constraints] = tree.children(clause);
    const parameter = owner.typeParams.find((each) => each.name === identifier(b, name));
    for (const constraint of parameter ? constraints : []) {
      const text = tree.text(constraint);
      const bound = tree.field(constraint, "type");
      if (text === "struct" || text === "unmanaged") parameter!.flags |= VALUE_TYPE;
      else if (text.startsWith("allows")) parameter!.flags |= STACK_ONLY;
      else if (/^class\b/.test(text)) parameter!.flags |= REFERENCE_TYPE;
      else if (bound !== undefined && text !== "notnull")
        parameter!.bases = [...parameter!.bases, b.header(owner, () => typeExpr(b, bound))];
    }
  }
}
