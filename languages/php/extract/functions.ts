/** Functions, methods and closures, with their parameters. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { CONSTRUCTOR, DOCUMENTED, FUNCTIONS, arrayOf } from "../vocabulary.ts";
import { annotate } from "./attributes.ts";
import { declaredInComment } from "./classes.ts";
import { docOf, tagged, type Doc } from "./doc-comments.ts";
import { TypeReader, typedVariable } from "./doc-types.ts";
import { expression } from "./expressions.ts";
import { described } from "./modifiers.ts";
import { variable, variableName } from "./places.ts";
import { markTest } from "./tests.ts";
import { declareTemplates, setType } from "./types.ts";
import { Variables } from "./variables.ts";
import { give, inNamespace, publish, type Walk } from "./walk.ts";

/** A parameter with a visibility is a property too. */
function promote(w: Walk, parameter: Decl, node: Node, doc: Doc): void {
  const { b, tree, owner } = w;
  if (!owner) return;
  const options = { ...described(w, node, doc), name: parameter.name, spaces: Space.Value, owner };
  const field = b.symbol("field", tree.field(node, "name") ?? node, node, options);
  // The parameter may have a type that it inherits, or that its callers give it.
  Object.assign(field, { type: parameter.type, values: parameter.type ? [] : [E.decl(parameter)] });
  field.flags |= parameter.flags & DOCUMENTED;
  field.decorators = parameter.decorators;
  addMember(owner, field);
  b.crediting(field, () => propertyHooks(w, node));
}

function parameters(w: Walk, fn: Decl, list: Node | undefined, doc: Doc): void {
  const { b, tree } = w;
  const tags = tagged(doc, /^param$/).map((tag) => typedVariable(w, tag));
  const documented = new Map(tags.filter(([, type]) => type));
  for (const [i, node] of tree.children(list).entries()) {
    const [written, initial] = [tree.field(node, "type"), tree.field(node, "default_value")];
    const isRest = tree.type(node) === "variadic_parameter";
    const flags = isRest ? Flag.Rest : initial === undefined ? 0 : Flag.Optional;
    const parameter = b.parameter(variableName(w, tree.field(node, "name")), { flags, unnamed: true });
    const own = docOf(w, node);
    const unnamed = tags[i]?.[0] === "" ? tags[i][1] : undefined;
    setType(
      w,
      parameter,
      written,
      declaredInComment(w, own, parameter.name) ?? documented.get(parameter.name) ?? unnamed,
    );
    w.seen.untyped ||= fn.kind !== "lambda" && written === undefined && tags.length === 0;
    annotate(w, parameter, node);
    const fallback = expression(w, initial);
    // A helper of tests sends this method unless it is given another.
    if (fallback.kind === "text" && /^(GET|POST)$/i.test(fallback.text)) parameter.initials = [fallback];
    if (isRest) w.variables.set(parameter.name, E.instance(arrayOf(E.decl(parameter))));
    else w.variables.take(parameter);
    if (tree.type(node) === "property_promotion_parameter") promote(w, parameter, node, own);
  }
}

/** Reads all of a function but its name. A closure takes the variables that it names, and an arrow function all. */
export function functionBody(w: Walk, fn: Decl, node: Node): void {
  const { b, tree, variables, typeNames, pinned } = w;
  const doc = docOf(w, node);
  const body = tree.field(node, "body");
  const captured = tree
    .children(tree.child(node, "anonymous_function_use_clause"))
    .map((each) => variableName(w, each));
  const inner = new Variables(b, tree.type(node) === "arrow_function" ? variables : undefined);
  if (w.owner && tree.type(node) === "anonymous_function") captured.push("this");
  for (const name of captured) inner.take(b.local(name, { value: variable(w, name), owner: fn, unnamed: true }));
  Object.assign(w, { variables: inner, pinned: undefined });
  b.within(fn, () => {
    declareTemplates(w, fn, doc);
    parameters(w, fn, tree.field(node, "parameters"), doc);
    const written = tree.field(node, "return_type");
    const results = tagged(doc, /^returns?$/).map((tag) => new TypeReader(w, tag).telling());
    setType(w, fn, written, results.findLast(Boolean));
    w.seen.types ||= written !== undefined;
    for (const tag of tagged(doc, /^throws$/)) new TypeReader(w, tag).type();
    const value = expression(w, body);
    if (tree.type(body) !== "compound_statement") give(w, fn, value);
  });
  Object.assign(w, { variables, typeNames, pinned });
}

export function closure(w: Walk, node: Node): Expr {
  const fn = w.b.declare("lambda", "");
  functionBody(w, fn, node);
  return E.decl(fn);
}

/** The `get` and `set` of a property count as code of that. */
export function propertyHooks(w: Walk, property: Node): void {
  for (const hook of w.tree.children(w.tree.child(property, "property_hook_list"))) closure(w, hook);
}

/** A method, or a function, whose name is global wherever it is declared. */
export function functionDeclaration(w: Walk, node: Node): void {
  const { b, tree } = w;
  const [name, body] = [tree.field(node, "name"), tree.field(node, "body")];
  if (name === undefined) return;
  const doc = docOf(w, node);
  const key = tree.text(name).toLowerCase();
  const owner = tree.type(node) === "method_declaration" ? b.scope : b.root;
  const options = { ...described(w, node, doc, body), spaces: FUNCTIONS, owner };
  if (body === undefined) options.flags |= Flag.Abstract;
  const kind = owner === b.root ? "function" : key === CONSTRUCTOR ? "constructor" : "method";
  const fn = b.symbol(kind, name, node, options);
  if (kind === "function") publish(w, fn, inNamespace(w, fn.name));
  else addMember(owner, fn, key);
  annotate(w, fn, node, doc);
  if (kind === "method") markTest(w, fn, doc);
  functionBody(w, fn, node);
}
