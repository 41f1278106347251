/** An operand with its suffixes: members, calls, subscripts, `?` and `!`. */
import { standardType } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { NONE, Space, type CallExpr, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { KEY_PATH, METATYPE, SUBSCRIPT, needsContext, op, opOf, type Applied } from "../vocabulary.ts";
import { closure } from "./closures.ts";
import { expect } from "./context.ts";
import { expression } from "./expressions.ts";
import { dottedType, nameAt, scopeOf, seen, selfType, typeExpr } from "./types.ts";

export const VALUE_OR_TYPE = Space.Value | Space.Type;

type Manner = Partial<Pick<Applied, "form" | "trailing" | "isAwaited">>;

/** A call, with no reference recorded. */
export function applied(b: Builder, callee: Expr, args: readonly Expr[], manner: Manner = {}): CallExpr {
  const { form = "call", trailing = 0, isAwaited = false } = manner;
  const head = op({ name: "applied", callee, args, scope: scopeOf(b), form, trailing, isAwaited, wanted: undefined });
  const call = E.bareCall(head, args, false);
  args.forEach((arg, i) => {
    if (needsContext(b.passed(arg)) || opOf(arg.kind === "named" ? arg.value : arg))
      expect(b, arg, E.argument(call, i));
  });
  return call;
}

/** A call, which takes over the reference of its callee. A callee without a name gets one at `node`. */
export function called(b: Builder, callee: Expr, args: readonly Expr[], node: Node, manner?: Manner): CallExpr {
  const named = E.withoutArguments(callee);
  const op = opOf(callee);
  const call = applied(b, op?.name === "seen" ? op.callee : callee, args, manner);
  const isReference = manner?.form === "reference";
  if (named.use && named.use.kind !== "call") {
    [named.use.kind, named.use.expr] = isReference ? ["callback", call.callee] : ["call", call];
  } else b.refer("call", call, "()", b.tree.start(node));
  return call;
}

export function labelled(b: Builder, label: Node | undefined, value: Expr): Expr {
  const name = nameAt(b, label);
  return name === "" || name === "_" ? value : E.named(name, value);
}

/** The value of a child that may be followed by the `?` of an optional chain. */
export const argument = (b: Builder, node: Node): Expr =>
  labelled(b, b.tree.field(node, "name"), expression(b, b.tree.field(node, "value")));

/** The arguments in parentheses, then the trailing closures, of one or two suffixes. */
export function call(b: Builder, callee: Expr, suffixes: readonly Node[], isAwaited: boolean = false): Expr {
  const { tree } = b;
  const list = tree.child(suffixes[0], "value_arguments");
  const written = tree.children(list).filter((each) => tree.type(each) === "value_argument");
  const labels = tree.fields(written[0], "reference_specifier");
  if (labels.length > 0) {
    const args = labels.map((label) => labelled(b, label, E.UNKNOWN));
    return called(b, callee, args, suffixes[0]!, { form: "reference" }).callee;
  }
  const args = written.map((each) => argument(b, each));
  if (list !== undefined && b.text[tree.start(list)] === "<") callee = E.generic(callee, args.splice(0));
  const inParentheses = args.length;
  let label: Node | undefined;
  for (const part of suffixes.flatMap((suffix) => tree.children(suffix))) {
    if (tree.type(part) === "simple_identifier") label = part;
    else if (tree.type(part) === "lambda_literal") args.push(labelled(b, label, closure(b, part)));
  }
  const manner = { trailing: args.length - inParentheses, isAwaited };
  const bracket = list === undefined ? "" : b.text[tree.start(list)];
  if (bracket === "<" && args.length === 0) return callee;
  if (bracket !== "[") return called(b, callee, args, suffixes[0]!, manner);
  const access = applied(b, E.member(callee, SUBSCRIPT, Space.Value), args, manner);
  b.use(access.callee, list!, Space.Value, SUBSCRIPT);
  return access;
}

function member(b: Builder, object: Expr, node: Node | undefined): Expr {
  if (node === undefined) return E.UNKNOWN;
  const name = nameAt(b, node);
  if (/^\d+$/.test(name)) return E.item(object, Number(name));
  if (name === "self")
    return /^_*[A-Z]/.test(E.nameOf(headOf(object))) || object.kind === "self" ? metatype(object) : object;
  return b.use(seen(b, object, name, VALUE_OR_TYPE), node, Space.Value, name);
}

function headOf(expr: Expr): Expr {
  const op = opOf(E.withoutArguments(expr));
  return op?.name === "seen" ? op.callee : E.withoutArguments(expr);
}

const metatype = (type: Expr): Expr => E.instance(standardType(METATYPE, type));

/** The type that is left out in `.member`. */
export function implied(b: Builder, expected?: Expr): Expr {
  const place = b.declare("object", "", { owner: scopeOf(b) });
  place.context = expected;
  return op({ name: "implied", place });
}

export function identifier(b: Builder, node: Node): Expr {
  const name = nameAt(b, node);
  if (name === "self") return selfValue(b);
  if (name === "_" || name === "()") return name === "_" ? E.UNKNOWN : E.tuple(NONE);
  if (name !== "Self") return b.use(b.lookUp(name, VALUE_OR_TYPE), node, Space.Value, name);
  // Only where it is called does `Self` count as a use of its type.
  return /^\s*[({]/.test(b.text.slice(b.tree.end(node), b.tree.end(node) + 2)) ? b.use(selfType(b), node) : selfType(b);
}

export function selfValue(b: Builder): Expr {
  const type = selfType(b);
  return type.kind === "self" ? op({ name: "self", owner: type.owner, scope: scopeOf(b) }) : type;
}

/** `[Item]` and `[Key: Value]` are types where they are called, or are followed by `.self` or `.init`. */
function asType(b: Builder, literal: Expr, next: Node | undefined): Expr {
  const op = opOf(literal);
  const isType = next !== undefined && /^(\(|\.self\b|\.init\b)/.test(b.tree.source.substr(b.tree.start(next), 6));
  if (isType && op?.name === "array") return standardType("Array", ...op.items);
  return isType && op?.name === "dictionary" ? standardType("Dictionary", ...op.keys, ...op.items) : literal;
}

/** Before a dot, the grammar takes `[item]` and `[key: item]` for types. Only the case of the last name tells. */
const isLiteralAsType = ({ tree }: Builder, node: Node | undefined): boolean =>
  /^(array|dictionary)_type$/.test(tree.type(node)) && /(?<!\w)[_$]*[a-z\d]\w*[\s\]]+$/.test(tree.text(node));

function asValue(b: Builder, node: Node): Expr {
  const [type, parts] = [b.tree.type(node), b.tree.children(node)];
  const item = (at: number): Expr[] => parts.slice(at, at + 1).map((part) => b.passed(asValue(b, part)));
  if (type === "array_type") return op({ name: "array", items: item(0) });
  if (type === "dictionary_type") return op({ name: "dictionary", keys: item(0), items: item(1) });
  const [first, ...rest] = parts.filter((part) => b.tree.type(part) === "type_identifier");
  if (type !== "user_type" || first === undefined) return typeExpr(b, node);
  return rest.reduce((object, part) => member(b, object, part), identifier(b, first));
}

function withSuffixes(b: Builder, start: Expr, suffixes: readonly Node[], isAwaited: boolean | undefined): Expr {
  const { tree } = b;
  let [value, isOptional] = [start, false];
  for (let i = 0; i < suffixes.length; i++) {
    const suffix = suffixes[i]!;
    const type = tree.type(suffix);
    if (type === "navigation_suffix") value = member(b, value, tree.field(suffix, "suffix"));
    else if (type === "call_suffix") {
      const isSplit = tree.type(suffixes[i + 1]) === "call_suffix" && !tree.has(suffixes[i + 1], "value_arguments");
      value = call(b, value, isSplit ? [suffix, suffixes[++i]!] : [suffix], isAwaited);
    } else if (type === "?" || type === "bang") {
      isOptional ||= type === "?";
      // `handler?()` is a call of `handler`.
      const isCalled = tree.type(suffixes[i + 1]) === "call_suffix" && b.text[tree.end(suffix)] !== "[";
      if (!isCalled) value = op({ name: "unwrapped", value });
    } else if (type === "ERROR") expression(b, suffix);
  }
  return isOptional ? op({ name: "optional", value }) : value;
}

/** A key path is read as the closure that it can stand for: `\.a.b` as `{ $0.a.b }`. */
function keyPath(b: Builder, node: Node, suffixes: readonly Node[]): Expr {
  const { tree } = b;
  const parts = tree.children(node);
  const written = parts.filter((part) => tree.type(part) !== "simple_identifier");
  const isDotted = tree.type(written[0]) === "type_identifier";
  const type = written.length === 0 ? undefined : isDotted ? dottedType(b, written) : typeExpr(b, written[0]);
  return b.lambda((fn) => {
    fn.flags |= KEY_PATH;
    const root = parts
      .filter((part) => !written.includes(part))
      .reduce((object, part) => member(b, object, part), E.decl(b.parameter("", { type })));
    b.assign(fn, withSuffixes(b, root, suffixes, false));
  });
}

interface Setting {
  /** A dot stands before the operand. */
  readonly isImplicit?: boolean;
  readonly isAwaited?: boolean;
}

export function chain(
  b: Builder,
  node: Node | undefined,
  suffixes: readonly Node[] = NONE,
  setting: Setting = {},
): Expr {
  const type = b.tree.type(node);
  if (type === "key_path_expression") return keyPath(b, node!, suffixes);
  if (type === "simple_identifier" && !setting.isImplicit && b.tree.text(node) === "defer" && suffixes.length > 0) {
    for (const suffix of suffixes) b.block(() => expression(b, b.tree.child(b.tree.first(suffix), "statements")));
    return E.UNKNOWN;
  }
  if (isLiteralAsType(b, node)) return withSuffixes(b, asValue(b, node!), suffixes, setting.isAwaited);
  const isMember = setting.isImplicit && type === "simple_identifier";
  const start = isMember ? member(b, implied(b), node) : asType(b, expression(b, node, true), suffixes[0]);
  return withSuffixes(b, start, suffixes, setting.isAwaited);
}
