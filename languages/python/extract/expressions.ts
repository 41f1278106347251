import * as E from "../../facts/expr.ts";
import { Flag, Space, enclosing, has, isFunction, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { MOST_TEXT_CHARS, formatted, mayBeText, sum, template } from "../../common/texts.ts";
import { annotation } from "./annotations.ts";
import { bindTarget, latestOf } from "./bindings.ts";
import { parameters } from "./definitions.ts";
import { narrowed, narrowings } from "./flow.ts";
import { GENERATOR, op } from "../vocabulary.ts";
import { containerOf, dictionary, literalKey, noteFilling, sequence } from "./containers.ts";
import { noteDottedPath, noteEntryPoints, notePatchedMember } from "./dotted-paths.ts";
import { addToList, noteGrowth } from "./growing-lists.ts";
import { loadedBy } from "./loaders.ts";
import { noteKeywords } from "./models.ts";
import { noteRelayed } from "./relayed.ts";
import { type Walk } from "./walk.ts";

const OPERATOR_METHODS: Readonly<Record<string, string>> = {
  "+": "__add__",
  "-": "__sub__",
  "*": "__mul__",
  "/": "__truediv__",
  "//": "__floordiv__",
  "%": "__mod__",
  "**": "__pow__",
  "@": "__matmul__",
  "&": "__and__",
  "|": "__or__",
  "^": "__xor__",
};

/** Outside an annotation too, what these are given is a type, even in quotes. */
const TYPING_FORM =
  /^(\w+\.)?(Union|Optional|Callable|Annotated|Literal|List|Dict|Tuple|Type|Iterable|Sequence|Mapping)$/;

type Reader = (w: Walk, node: Node) => Expr;

function literal(type: string): Reader {
  const value = E.literal(type);
  return () => value;
}

const inner: Reader = (w, node) => expression(w, w.tree.first(node));
const splat: Reader = (w, node) => E.spread(inner(w, node));
const tuple: Reader = (w, node) => E.tuple(stored(w, node).slice(0, 16));

/** A table and not a `switch`: V8 would discard the code of one large function each time that it met a new case. */
const READERS: ReadonlyMap<string, Reader> = new Map(
  Object.entries<Reader>({
    identifier: (w, node) => w.b.name(node),
    call,
    attribute,
    integer: literal("int"),
    float: literal("float"),
    true: literal("bool"),
    false: literal("bool"),
    string,
    concatenated_string: string,
    parenthesized_expression: inner,
    await: inner,
    keyword_argument: keywordArgument,
    augmented_assignment: augmentedAssignment,
    list_splat: splat,
    dictionary_splat: splat,
    subscript,
    tuple,
    expression_list: tuple,
    list: sequence,
    set: sequence,
    dictionary,
    binary_operator: binary,
    boolean_operator: booleanOperator,
    conditional_expression: conditional,
    named_expression: namedExpression,
    lambda,
    yield: yielded,
    type: (w, node) => annotation(w, node),
    list_comprehension: (w, node) => comprehension(w, node, "list"),
    set_comprehension: (w, node) => comprehension(w, node, "set"),
    dictionary_comprehension: (w, node) => comprehension(w, node, "dict"),
    generator_expression: (w, node) => comprehension(w, node, "Iterator"),
  }),
);

/** Records the references in an expression, and returns what is needed to find its type. */
export const expression = (w: Walk, node: Node | undefined): Expr =>
  node === undefined ? E.UNKNOWN : (READERS.get(w.tree.type(node)) ?? visitChildren)(w, node);

/** A framework may read a switch, as in `detail=True`, which is then the text `True`. */
function keywordArgument(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const written = tree.field(node, "value");
  const value = expression(w, written);
  const isSwitch = value === E.literal("bool") && (b.importsFramework || has(b.root, Flag.Test));
  return E.named(tree.text(tree.field(node, "name")), isSwitch ? E.text(tree.text(written), value) : value);
}

function augmentedAssignment(w: Walk, node: Node): Expr {
  const { tree } = w;
  const left = tree.field(node, "left");
  const before = expression(w, left);
  const right = operand(w, tree.field(node, "right"));
  if (!tree.has(node, "+=")) return E.UNKNOWN;
  const local = before.kind === "name" && isFunction(w.b.scope) ? w.b.locals.find(w.b.scope, before.name) : undefined;
  const isUrl = local && mayBeText(before) && (right.kind === "text" || local.values[0]?.kind === "text");
  if (isUrl) bindTarget(w, left, template([before, right], before));
  else if (right !== E.UNKNOWN) addToList(w, left, E.spread(right), node);
  return E.UNKNOWN;
}

function attribute(w: Walk, node: Node): Expr {
  const written = w.tree.field(node, "object");
  const object = latestOf(w, written, operand(w, written));
  const name = w.tree.field(node, "attribute");
  return name === undefined ? E.UNKNOWN : w.b.member(object, name);
}

function string(w: Walk, node: Node): Expr {
  const { tree } = w;
  const isShort = tree.end(node) - tree.start(node) <= MOST_TEXT_CHARS;
  const parts: (string | Expr)[] = [];
  for (let part = node + 1, end = tree.after(node); part < end; part++) {
    if (isShort && tree.type(part) === "string_content") parts.push(tree.text(part));
    if (tree.type(part) !== "interpolation") continue;
    parts.push(items(w, part)[0] ?? E.UNKNOWN);
    part = tree.after(part) - 1;
  }
  const [only] = parts;
  if (parts.length === 1 && typeof only === "string")
    noteDottedPath(w, node, only, tree.source.indexOf(only, tree.start(node) + 1));
  noteEntryPoints(w, node);
  const value = E.literal(tree.source[tree.start(node)] === "b" ? "bytes" : "str");
  return isShort ? template(parts, value) : value;
}

/** Where nobody asks for its type, arithmetic is kept only if it may put a string together. */
function binary(w: Walk, node: Node): Expr {
  const { tree } = w;
  const [left, right] = [expression(w, tree.field(node, "left")), expression(w, tree.field(node, "right"))];
  return withText(tree.type(tree.field(node, "operator")), left, right, E.UNKNOWN);
}

function withText(operator: string, left: Expr, right: Expr, value: Expr): Expr {
  if (operator === "%") return formatted(left, right.kind === "tuple" ? right.items : [right], value);
  return operator === "+" ? sum(left, right, value) : value;
}

function subscript(w: Walk, node: Node): Expr {
  const { tree } = w;
  const value = tree.field(node, "value");
  if (TYPING_FORM.test(tree.text(value))) return annotation(w, node);
  const base = operand(w, value);
  const indices = tree.fields(node, "subscript");
  const values = indices.map((index) => expression(w, index));
  if (base === E.UNKNOWN) return E.UNKNOWN;
  if (tree.type(indices[0]) === "slice") {
    const start = /^(\d{0,2}) *:[^:]*$/.exec(tree.text(indices[0]))?.[1];
    return E.rest(base, start === undefined ? -1 : Number(start));
  }
  return op({ name: "subscript", base, indices: values, key: literalKey(w, indices[0]) });
}

function booleanOperator(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  b.branch();
  const [left, right] = [tree.field(node, "left"), tree.field(node, "right")];
  const first = expression(w, left);
  const isOr = tree.has(node, "or");
  const second = narrowed(narrowings(w, left, !isOr), () => expression(w, right));
  return isOr ? E.union([first, second]) : second;
}

function conditional(w: Walk, node: Node): Expr {
  w.b.branch();
  const [then, condition, otherwise] = w.tree.children(node);
  expression(w, condition);
  return E.union([
    narrowed(narrowings(w, condition, true), () => expression(w, then)),
    narrowed(narrowings(w, condition, false), () => expression(w, otherwise)),
  ]);
}

function namedExpression(w: Walk, node: Node): Expr {
  const value = operand(w, w.tree.field(node, "value"));
  bindTarget(w, w.tree.field(node, "name"), value);
  return value;
}

function lambda(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const fn = b.declare("lambda", "");
  parameters(w, fn, tree.field(node, "parameters"));
  b.within(fn, () => b.returns(expression(w, tree.field(node, "body"))));
  return E.decl(fn);
}

/** Like `expression`, where the type is likely to be asked for. Elsewhere arithmetic is not worth storing. */
export function operand(w: Walk, node: Node | undefined): Expr {
  const { tree } = w;
  const type = tree.type(node);
  if (type === "parenthesized_expression") return operand(w, tree.first(node!));
  if (type !== "binary_operator") return expression(w, node);
  const left = operand(w, tree.field(node, "left"));
  const right = expression(w, tree.field(node, "right"));
  const operator = tree.type(tree.field(node, "operator"));
  const method = OPERATOR_METHODS[operator];
  if (method === "__or__") return op({ name: "or", left, right });
  const object = E.plain(left);
  const value = method && object !== E.UNKNOWN ? E.call(E.member(object, method, Space.Value), [right]) : E.UNKNOWN;
  return withText(operator, left, right, value);
}

function visitChildren(w: Walk, node: Node): Expr {
  const { tree } = w;
  for (let child = tree.first(node); child !== undefined; child = tree.following(child)) expression(w, child);
  return E.UNKNOWN;
}

function items(w: Walk, node: Node): Expr[] {
  const { tree } = w;
  const first = tree.first(node);
  if (first === undefined) return [];
  // Most lists have one item, and the first `push` would make room for sixteen.
  const exprs = [expression(w, first)];
  for (let child = tree.following(first); child !== undefined; child = tree.following(child))
    exprs.push(expression(w, child));
  return exprs;
}

export function stored(w: Walk, node: Node): Expr[] {
  const exprs = items(w, node);
  for (const expr of exprs) w.b.passed(expr);
  return exprs;
}

function call(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const callee = expression(w, tree.field(node, "function"));
  const list = tree.field(node, "arguments");
  const args = tree.type(list) === "argument_list" ? items(w, list!) : [expression(w, list)];
  // In `cast("T", value)` the string is a type.
  const isQuotedCast = E.nameOf(callee) === "cast" && args.length === 2 && tree.type(tree.first(list)) === "string";
  if (isQuotedCast) args[0] = annotation(w, tree.first(list)!);
  const result = b.call(callee, args, list ?? node);
  noteKeywords(w, result, list);
  noteRelayed(w, result);
  noteFilling(w, callee, args);
  noteGrowth(w, node, callee, args);
  notePatchedMember(w, args, list);
  const loaded = loadedBy(w, callee, list);
  if (loaded) return E.first([loaded, result]);
  if (callee.kind === "member" && callee.name === "format") return formatted(callee.object, args, result);
  if (callee.kind !== "name" || callee.name !== "super") return result;
  const owner = enclosing(b.scope, (scope) => scope.kind === "class");
  return owner ? op({ name: "super", after: args[0] ?? E.selfClass(owner), receiver: E.self(owner) }) : E.UNKNOWN;
}

function comprehension(w: Walk, node: Node, container: string): Expr {
  const { b, tree } = w;
  const [body, ...clauses] = tree.children(node);
  // Only the first iterable is evaluated outside the comprehension's own scope.
  const iterable = (clause: Node): Expr => E.element(expression(w, tree.field(clause, "right")));
  const first = tree.type(clauses[0]) === "for_in_clause" ? iterable(clauses[0]!) : E.UNKNOWN;
  return b.block(() => {
    for (const clause of clauses) {
      b.branch();
      if (tree.type(clause) === "for_in_clause") {
        bindTarget(w, tree.field(clause, "left"), clause === clauses[0] ? first : iterable(clause));
      } else {
        expression(w, clause);
        for (const apply of narrowings(w, tree.first(clause), true)) apply();
      }
    }
    return containerOf(
      container,
      (tree.type(body) === "pair" ? tree.children(body) : [body]).map((part) => expression(w, part)),
    );
  });
}

function yielded(w: Walk, node: Node): Expr {
  const value = expression(w, w.tree.first(node));
  const fn = enclosing(w.b.scope, isFunction);
  if (fn && (fn.flags & Flag.Declaration) === 0) {
    if ((fn.flags & GENERATOR) === 0) fn.values = [];
    fn.flags |= GENERATOR;
    w.b.assign(fn, containerOf("Iterator", [w.tree.has(node, "from") ? E.element(value) : value]));
  }
  return E.UNKNOWN;
}
