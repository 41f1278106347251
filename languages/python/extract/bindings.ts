/** Everything that gives a name a value: assignments, and the targets of loops and `with`. */
import * as E from "../../facts/expr.ts";
import { Flag, enclosing, has, isFunction, type CallExpr, type Decl, type Expr } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import { ROOT } from "../../syntax/tree.ts";
import { annotation } from "./annotations.ts";
import { docstringAfter, visibilityOf } from "./definitions.ts";
import { expression, operand } from "./expressions.ts";
import { annotationOf, noteRebinding } from "./flow.ts";
import { PLUGINS, op, opOf, settingKey } from "../vocabulary.ts";
import { isUrl, putInto } from "./containers.ts";
import { importPlugins } from "./imports.ts";
import type { Walk } from "./walk.ts";

const MOST_SIGNATURE = 160;

function variableSymbol(w: Walk, name: Node, statement: Node, owner: Decl): Decl {
  const { b, tree } = w;
  const text = tree.text(name);
  const kind = owner.kind === "class" ? "field" : /^_*[A-Z][A-Z\d_]+$/.test(text) ? "constant" : "variable";
  const head = tree.source.slice(
    tree.start(statement),
    Math.min(tree.end(statement), tree.start(statement) + MOST_SIGNATURE),
  );
  const { flags, visibility } = visibilityOf(w, text, owner);
  return b.symbol(kind, name, statement, {
    owner,
    signature: headLine(head.split("\n")[0]!),
    doc: docstringAfter(w, statement),
    flags,
    visibility,
  });
}

/** The variable of a module or class that an assignment adds to; undefined if the name is a function or class. */
function memberVariable(w: Walk, name: Node, statement: Node, owner: Decl): Decl | undefined {
  const existing = owner.members?.get(w.tree.text(name))?.find((decl) => decl.kind !== "import");
  if (!existing) return variableSymbol(w, name, statement, owner);
  return isFunction(existing) || existing.kind === "class" ? undefined : existing;
}

function give(w: Walk, variable: Decl | undefined, value: Expr, type: Expr | undefined): void {
  if (!variable) return;
  variable.type ??= type;
  w.b.assign(variable, value);
}

/** Gives a variable of the current module or class a value. Only from here on does the body of a class see it. */
function bindMember(w: Walk, variable: Decl | undefined, value: Expr, type: Expr | undefined): void {
  const { b } = w;
  give(w, variable, value, type);
  if (variable && b.scope.kind === "class") b.locals.declare(b.scope, variable, variable.name);
}

function bindName(w: Walk, node: Node, value: Expr, type: Expr | undefined, statement: Node): void {
  const { b, tree } = w;
  const name = tree.text(node);
  if (b.scope.kind === "file" || b.scope.kind === "class") {
    const variable = memberVariable(w, node, statement, b.scope);
    const isLooped = (value.kind === "item" ? value.whole : value).kind === "element";
    if (variable && !variable.type && b.scope === b.root && (isLooped || b.locals.find(b.root, name)))
      rebindGlobal(w, variable, value, node);
    return bindMember(w, variable, value, type);
  }
  const outerNames = w.outerNames.get(b.scope);
  if (outerNames?.has(name)) {
    b.name(node);
    return give(w, outerNames.get(name), value, undefined);
  }
  const declared = type ?? annotationOf(w, name);
  noteRebinding(w, name);
  const local = b.local(name, { flags: Flag.Hoisted });
  w.assigned.set(name, local);
  if (!declared) return b.assign(local, value);
  w.annotations.set(local, declared);
  E.expect(value, E.instance(declared));
  b.assign(local, op({ name: "assigned", declared: E.instance(declared), value }));
}

/** The class whose instance, or class object, a name is the first parameter for. */
function receiverClass(w: Walk, object: Node | undefined): Decl | undefined {
  const method = enclosing(w.b.scope, (scope) => scope.parent?.kind === "class" && isFunction(scope));
  const receiver = method?.params[0];
  return receiver && has(receiver, Flag.Receiver) && receiver.name === w.tree.text(object) ? method.parent : undefined;
}

function bindAttribute(w: Walk, node: Node, value: Expr, type: Expr | undefined, statement: Node): void {
  const { b, tree } = w;
  const [owner, name] = [receiverClass(w, tree.field(node, "object")), tree.field(node, "attribute")];
  const target = expression(w, node);
  if (!owner || name === undefined) return b.store(target, value);
  w.lateFields.get(owner)?.push(() => give(w, memberVariable(w, name, statement, owner), value, type));
  // Until the function ends or assigns to it again, the attribute is like a local that is named `self.x`.
  const text = tree.text(node);
  if (!isFunction(b.scope) || (value.kind !== "call" && !b.locals.find(b.scope, text))) return;
  if (!b.locals.find(b.scope, text)) b.local(text, { value: target });
  noteRebinding(w, text);
  b.local(text, { value: op({ name: "latest", value, attribute: target }) });
}

/** The value that an attribute of the receiver has been given earlier in this function, or else what it may ever have. */
export function latestOf({ b, tree }: Walk, node: Node | undefined, value: Expr): Expr {
  const latest = value.kind === "member" && value.object.kind === "name" && b.locals.find(b.scope, tree.text(node));
  return latest ? E.decl(latest) : value;
}

/** Whether a statement runs whenever its module is loaded. */
export const isUnconditional = ({ tree }: Walk, statement: Node): boolean => {
  const outer = tree.parent(statement);
  return (
    outer === ROOT ||
    (/^(expression_statement|decorated_definition)$/.test(tree.type(outer)) && tree.parent(outer!) === ROOT)
  );
};

/**
 * A module's own statements see each value of its variable in turn, through a local that stands in for it. Functions and
 * importers run later, and see the variable itself, which keeps only what may be its last value.
 */
function rebindGlobal(w: Walk, variable: Decl, value: Expr, statement: Node): void {
  const { b } = w;
  const standIn = (values: readonly Expr[]): void => {
    Object.assign(b.local(variable.name, { flags: Flag.Hoisted }), { values, context: E.decl(variable) });
  };
  if (!b.locals.find(b.root, variable.name)) standIn(variable.values);
  const isCertain = isUnconditional(w, statement);
  // A prefix that is changed only under a condition may still be what it was.
  standIn(value.kind === "text" && !isCertain ? [...variable.values, value] : [value]);
  if (isCertain && value !== E.UNKNOWN) variable.values = [];
}

/** Binds the names in a target, which may unpack the value. */
export function bindTarget(
  w: Walk,
  node: Node | undefined,
  value: Expr,
  type?: Expr,
  statement: Node | undefined = node,
): void {
  if (node === undefined || statement === undefined) return;
  const { tree } = w;
  switch (tree.type(node)) {
    case "identifier":
      return bindName(w, node, value, type, statement);
    case "as_pattern_target":
    case "parenthesized_expression":
      return bindTarget(w, tree.first(node), value, type, statement);
    case "pattern_list":
    case "tuple_pattern":
    case "list_pattern":
    case "tuple":
    case "list": {
      const targets = tree.children(node);
      const starred = targets.findIndex((target) => tree.type(target).startsWith("list_splat"));
      return targets.forEach((target, i) => {
        const isKnown = value !== E.UNKNOWN && (starred < 0 || i < starred);
        const item = value.kind === "tuple" ? (value.items[i] ?? E.UNKNOWN) : E.item(value, i);
        bindTarget(w, target, isKnown ? item : E.UNKNOWN, undefined, statement);
      });
    }
    case "list_splat_pattern":
    case "list_splat":
      return bindTarget(w, tree.first(node), E.literal("list"), undefined, statement);
    case "attribute":
      return bindAttribute(w, node, value, type, statement);
    case "subscript": {
      const target = opOf(expression(w, node));
      return target?.name === "subscript" ? putInto(w, target.base, value, "dict") : undefined;
    }
  }
  expression(w, node);
}

/** `T = TypeVar("T", bound=Base)` makes `T` a variable that holds a type parameter. */
function typeVariable(w: Walk, call: Node, value: CallExpr): Expr {
  const { b, tree } = w;
  const parameter = b.declare("type_parameter", "");
  const args = tree.children(tree.field(call, "arguments"));
  const bound = args.find((arg) => tree.text(tree.field(arg, "name")) === "bound");
  const boundNode = tree.field(bound, "value");
  if (boundNode === undefined) return E.decl(parameter);
  parameter.bases = [tree.type(boundNode) === "string" ? annotation(w, boundNode) : value.args[args.indexOf(bound!)]!];
  return E.decl(parameter);
}

/** Returns the value, which in `a = b = value` goes to each target. */
export function assignment(w: Walk, node: Node): Expr {
  const { b, tree } = w;
  const [left, right, typeNode] = [tree.field(node, "left"), tree.field(node, "right"), tree.field(node, "type")];
  const isMember = tree.type(left) === "identifier" && (b.scope.kind === "file" || b.scope.kind === "class");
  const isAlias = /\bTypeAlias$/.test(tree.text(typeNode));
  const read = (): Expr => {
    const declared =
      typeNode === undefined || /\b(TypeAlias|Final|ClassVar)$/.test(tree.text(typeNode))
        ? undefined
        : annotation(w, typeNode);
    let value =
      tree.type(right) === "assignment"
        ? assignment(w, right!)
        : isAlias && right !== undefined
          ? annotation(w, right)
          : operand(w, right);
    if (value.kind === "call" && /\bTypeVar$/.test(E.nameOf(value.callee))) value = typeVariable(w, right!, value);
    // An empty default says nothing of what an instance holds. Only of a setting is it the value.
    const isBlank = value.kind === "text" && value.text === "" && declared && variable?.kind === "field";
    if (isBlank && !/[A-Z]|prefix|path|url/.test(variable.name)) value = E.plain(value);
    if (tree.type(left) !== "identifier") b.passed(value);
    if (isRebound) rebindGlobal(w, variable!, value, node);
    const isNoPrefix = value.kind === "text" && value.text === "" && /PREFIX|ROOT|PATH|URL/.test(variable?.name ?? "");
    if (variable && /^[A-Z][A-Z_\d]+$/.test(variable.name) && (isUrl(value) || isNoPrefix))
      b.publish(settingKey(variable.name), variable);
    if (variable?.name === PLUGINS) importPlugins(w, variable, right);
    if (variable) bindMember(w, variable, value, declared);
    else if (!isMember) bindTarget(w, left, value, declared, node);
    return value;
  };
  const variable = isMember ? memberVariable(w, left!, node, b.scope) : undefined;
  const isRebound = b.scope === b.root && variable !== undefined && !variable.type && variable.values.length > 0;
  return variable ? b.crediting(variable, read) : read();
}

const globalVariable = ({ b }: Walk, name: string): Decl | undefined =>
  b.root.members?.get(name)?.find(({ kind }) => kind === "variable" || kind === "constant");

function enclosingLocal({ b }: Walk, name: string): Decl | undefined {
  const owner = enclosing(b.scope.parent, (scope) => isFunction(scope) && b.locals.find(scope, name) !== undefined);
  const variable = owner && b.locals.find(owner, name);
  return variable?.kind === "local" ? variable : undefined;
}

/** `global` or `nonlocal`. */
export function declareOuterNames(w: Walk, node: Node): void {
  const { b, tree } = w;
  const variableNamed = tree.type(node) === "global_statement" ? globalVariable : enclosingLocal;
  const names = w.outerNames.get(b.scope) ?? new Map<string, Decl | undefined>();
  for (const name of tree.children(node)) names.set(tree.text(name), variableNamed(w, tree.text(name)));
  w.outerNames.set(b.scope, names);
}
