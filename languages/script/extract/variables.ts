/** Variables, and the patterns that take values apart. */
import type { SymbolOptions } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, enclosing, isFunction, isModule, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { UNINITIALISED } from "../vocabulary.ts";
import { declaredFlags, exportDeclared } from "./exports.ts";
import { expression } from "./expressions.ts";
import { define, isDefinition } from "./functions.ts";
import { requireBinding } from "./imports.ts";
import { commentType } from "./jsdoc.ts";
import { placeOf, placeOfValue } from "./places.ts";
import { namesImport, optionalType, typeArguments } from "./types.ts";
import { docOf, expect, keyOf, outerOf, type Walk } from "./walk.ts";

/** A value that is too long for a signature, which then ends before it. */
export function longValue({ tree }: Walk, value: Node | undefined): Node | undefined {
  if (value === undefined) return undefined;
  return tree.end(value) - tree.start(value) > 80 || tree.text(value).includes("\n") ? value : undefined;
}

/** Gives a variable or field its first value. */
export function initialise(w: Walk, decl: Decl, node: Node | undefined, value: Expr): void {
  w.b.passed(value);
  w.b.assign(decl, value);
  if (decl.type) return expect(value, E.instance(decl.type));
  const place = placeOfValue(value) ?? (w.isJavaScript ? placeOf(w, node) : undefined);
  if (place) w.places.set(decl, place);
}

export function variables(w: Walk, node: Node): void {
  const { b, tree } = w;
  const isVar = tree.type(node) === "variable_declaration";
  const owner = isVar ? enclosing(b.scope, (scope) => isFunction(scope) || isModule(scope))! : b.scope;
  const first = tree.first(node);
  const isLone = first !== undefined && tree.following(first) === undefined;
  for (let declarator = first; declarator !== undefined; declarator = tree.following(declarator)) {
    const pattern = tree.field(declarator, "name");
    const value = tree.field(declarator, "value");
    const whole = isLone ? node : declarator;
    if (pattern === undefined) expression(w, declarator);
    else if (!requireBinding(w, pattern, value, node))
      variable(w, { statement: node, whole, typeNode: tree.field(declarator, "type"), value, owner }, pattern);
  }
}

/** One declarator of a statement. */
interface Site {
  readonly statement: Node;
  /** The text of the symbol: the statement, unless that declares several. */
  readonly whole: Node;
  readonly typeNode: Node | undefined;
  readonly value: Node | undefined;
  readonly owner: Decl;
}

/** The comment above a statement describes its first declarator. */
const docAt = (w: Walk, { statement, whole }: Site): string | undefined =>
  docOf(w, whole === statement || w.tree.first(statement) === whole ? outerOf(w.tree, statement) : whole);

function optionsAt(w: Walk, site: Site): SymbolOptions {
  const outer = outerOf(w.tree, site.statement);
  return {
    outer: site.whole === site.statement ? outer : undefined,
    doc: docAt(w, site),
    flags: declaredFlags(w, outer),
    // The scope of a function must be the current one, even where `var` makes its name visible further out.
    owner: isModule(site.owner) ? site.owner : undefined,
  };
}

/** The variables of a file or namespace are symbols; all others are locals. */
function declareVariable(w: Walk, site: Site, nameNode: Node): Decl {
  const { b, tree } = w;
  const { statement, whole, owner } = site;
  if (!isModule(b.scope)) return b.local(tree.text(nameNode), { owner, flags: Flag.Hoisted });
  const options = optionsAt(w, site);
  options.spaces = Space.Value;
  options.body = longValue(w, site.value);
  const decl = b.symbol(tree.type(statement + 1) === "const" ? "constant" : "variable", nameNode, whole, options);
  exportDeclared(w, decl, statement);
  return decl;
}

const declaredType = (w: Walk, site: Site): Expr | undefined =>
  optionalType(w, site.typeNode) ?? (w.isJavaScript ? commentType(w, docAt(w, site)) : undefined);

/** The function of `useCallback(() => {}, [a])`, which gives that back. This walks the rest of the call. */
function memoised(w: Walk, call: Node | undefined): Node | undefined {
  const { b, tree } = w;
  const callee = tree.field(call, "function");
  const name = tree.field(callee, "property") ?? callee;
  if (tree.text(name) !== "useCallback") return undefined;
  const [fn, ...others] = tree.children(tree.field(call, "arguments"));
  if (!isDefinition(w, fn)) return undefined;
  typeArguments(w, call!);
  b.call(expression(w, callee), [E.UNKNOWN, ...others.map((each) => expression(w, each))], call!);
  return fn;
}

function variable(w: Walk, site: Site, pattern: Node): void {
  const { b, tree } = w;
  const { value, typeNode } = site;
  if (tree.type(pattern) !== "identifier") return destructure(w, site, pattern);
  const literal = isDefinition(w, value) ? value : memoised(w, value);
  if (literal !== undefined) {
    const naming = { kind: "function", nameNode: pattern, node: site.whole, typeNode } as const;
    const decl = define(w, literal, naming, optionsAt(w, site));
    if (decl.parent !== site.owner) b.locals.declare(site.owner, decl, decl.name);
    return exportDeclared(w, decl, site.statement);
  }
  const decl = declareVariable(w, site, pattern);
  if (decl.kind !== "local") return b.within(decl, () => typeAndValue(w, site, decl));
  typeAndValue(w, site, decl);
  const isBare = value === undefined || tree.type(value) === "null" || tree.type(value) === "undefined";
  if (isBare && !decl.type) decl.flags |= UNINITIALISED;
}

function typeAndValue(w: Walk, site: Site, decl: Decl): void {
  decl.type = declaredType(w, site);
  if (namesImport(w, site.typeNode)) decl.flags |= Flag.Declaration;
  initialise(w, decl, site.value, expression(w, site.value));
}

function destructure(w: Walk, site: Site, pattern: Node): void {
  const type = declaredType(w, site);
  const whole = expression(w, site.value);
  bindPattern(w, pattern, type ? E.instance(type) : whole, (nameNode, part) =>
    isModule(w.b.scope)
      ? w.b.assign(declareVariable(w, site, nameNode), part)
      : bindLocal(w, nameNode, part, site.owner),
  );
}

type Bind = (nameNode: Node, value: Expr) => void;

/** A local that is taken from a member is another name for that member, so that a call of it finds the member. */
function bindLocal(w: Walk, nameNode: Node, value: Expr, owner?: Decl): void {
  const options = { owner, value, flags: Flag.Hoisted, spaces: Space.Value };
  w.b.declare(value.kind === "member" ? "import" : "local", w.tree.text(nameNode), options);
}

/** Binds each name of a pattern to its part of a value. */
export function bindPattern(
  w: Walk,
  node: Node | undefined,
  value: Expr,
  bind: Bind = (nameNode, part) => bindLocal(w, nameNode, part),
): void {
  const { b, tree } = w;
  switch (tree.type(node)) {
    case "identifier":
    case "shorthand_property_identifier_pattern":
      return bind(node!, value);
    case "assignment_pattern":
    case "object_assignment_pattern": {
      const fallback = expression(w, tree.field(node, "right"));
      b.passed(fallback);
      return bindPattern(w, tree.field(node, "left"), E.union([value, fallback]), bind);
    }
    case "rest_pattern":
      return bindPattern(w, tree.first(node), value, bind);
    case "object_pattern":
      for (const entry of tree.children(node)) {
        const key = tree.type(entry) === "rest_pattern" ? undefined : (tree.first(entry) ?? entry);
        if (tree.type(key) === "computed_property_name") expression(w, tree.first(key));
        const part = key === undefined ? value : E.member(value, keyOf(tree, key), Space.Value);
        if (part.kind === "member" && part !== value && value.kind !== "module")
          b.use(E.member(value, part.name, Space.Value), key!, Space.Value, part.name);
        bindPattern(w, tree.field(entry, "value") ?? entry, part, bind);
      }
      return;
    case "array_pattern": {
      let position = 0;
      for (const token of tree.tokens(node!)) {
        if (tree.type(token) === ",") position++;
        if (!tree.isSignificant(token)) continue;
        const part = tree.type(token) === "rest_pattern" ? E.rest : E.item;
        bindPattern(w, token, part(value, position), bind);
      }
      return;
    }
    default:
      expression(w, node);
  }
}
