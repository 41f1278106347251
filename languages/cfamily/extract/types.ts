/** Names, types and declarators. */
import { readAll, standardType } from "../../common/syntax.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, type Decl, type Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { CONST, POINTER, REFERENCE, RVALUE, TAKES_VALUE, TEMPLATE_NAME, op } from "../vocabulary.ts";
import { numberOf } from "../source/conditions.ts";
import { expression } from "./expressions.ts";
import { isRecord, record } from "./records.ts";
import { NO_TEMPLATES, hasSpecifier, type Walk } from "./walk.ts";

/** The grammars take some types for values and some values for types, so a name that may be either asks for both. */
export const ANY_NAME = Space.Value | Space.Type | Space.Macro;
export const TYPE_NAME = Space.Type | Space.Macro;

/** One spelling for each of the types that keywords make. */
function primitiveName(text: string): string {
  if (!/\s|signed/.test(text)) return text;
  const size = /long\s+double|long\s+long|long|short|char/.exec(text)?.[0].replace(/\s+/, " ") ?? "int";
  return text.includes("unsigned") ? `unsigned ${size}` : size === "char" ? "signed char" : size;
}

/** The name that a node spells, with one spelling for each operator and destructor. */
export function spelling(tree: Tree, node: Node): string {
  const type = tree.type(node);
  const text = tree.text(node);
  if (type === "operator_cast") return `operator ${text.replace(/^operator|\([^]*/g, "").trim()}`;
  if (type !== "operator_name" && type !== "destructor_name") return text;
  return text.replace(/\s+/g, "").replace(/^operator(?=\w)/, "operator ");
}

/** A use of a name that may be qualified or have template arguments; with `owner`, of a member of that. */
export function reference(w: Walk, node: Node | undefined, space: number, owner?: Expr): Expr {
  const { b, tree } = w;
  if (node === undefined) return E.UNKNOWN;
  switch (tree.type(node)) {
    case "qualified_identifier": {
      const scope = tree.field(node, "scope");
      const qualifier = scope === undefined ? op({ name: "::", file: b.root }) : reference(w, scope, Space.Type, owner);
      return reference(w, tree.field(node, "name"), space, qualifier);
    }
    case "template_type":
    case "template_function":
    case "template_method":
      return E.generic(
        reference(w, tree.field(node, "name"), space & Space.Type ? space | TEMPLATE_NAME : space, owner),
        templateArguments(w, node),
      );
    case "dependent_name":
      return reference(w, tree.first(node), space, owner);
    case "decltype":
      return expression(w, tree.first(node));
    default: {
      const name = spelling(tree, node);
      const expr = owner ? E.member(owner, name, space) : b.lookUp(name, space);
      return b.refer(space & Space.Value ? "value" : "type", expr, name, tree.start(node));
    }
  }
}

/** A literal has its value as the argument of its type. What any other expression comes to is not known. */
function templateArgument(w: Walk, node: Node): Expr {
  const kind = w.tree.type(node);
  if (kind === "type_descriptor") {
    const named = typeDescriptor(w, node, ANY_NAME);
    if (named.kind === "generic" && hasSpecifier(w.tree, node, "const")) named.flags = CONST;
    return named;
  }
  const type = expression(w, node);
  if (kind === "identifier" || kind === "qualified_identifier") return type;
  const value = kind === "true" ? 1 : kind === "false" ? 0 : numberOf(w.tree.text(node));
  return value === undefined ? E.UNKNOWN : E.generic(type, [E.builtin(`=${value}`)]);
}

export const templateArguments = (w: Walk, node: Node): Expr[] =>
  readAll(w, w.tree.field(node, "arguments"), templateArgument);

/** The type that a declaration begins with; `undefined` for `auto`. */
export function typeSpecifier(w: Walk, node: Node | undefined, space: number = TYPE_NAME): Expr | undefined {
  const { tree } = w;
  switch (tree.type(node)) {
    case "":
    case "placeholder_type_specifier":
      return undefined;
    case "primitive_type": {
      // In a cast such as `long(x)` the grammar was shown `int`.
      const start = tree.start(node!);
      if (w.b.text[start] === tree.source[start]) return E.builtin(tree.text(node));
      return E.builtin(primitiveName(/^\w*/.exec(w.b.text.slice(start, start + 9))![0]));
    }
    case "sized_type_specifier":
      return E.builtin(primitiveName(tree.text(node)));
    case "dependent_type":
      return typeSpecifier(w, tree.first(node));
    case "macro_type_specifier":
      return typeDescriptor(w, tree.field(node, "type"));
    default:
      return isRecord(tree.type(node)) ? record(w, node!, NO_TEMPLATES) : reference(w, node, space);
  }
}

export function typeDescriptor(w: Walk, node: Node | undefined, space: number = TYPE_NAME): Expr {
  const base = typeSpecifier(w, w.tree.field(node, "type"), space);
  return declaredType(w, base, declaratorOf(w.tree, w.tree.field(node, "declarator"))) ?? E.UNKNOWN;
}

export interface Declarator {
  readonly node: Node | undefined;
  readonly name: Node | undefined;
  /** The pointers, references, arrays and parameter lists around the name, outermost first. */
  readonly layers: readonly Node[];
  /** If it declares a function, the layer with the parameters, which is then not among `layers`. */
  readonly signature: Node | undefined;
  readonly initializer: Node | undefined;
}

type Layer = "pointer" | "reference" | "array" | "function" | "initializer" | "wrapper";

/** What each type of declarator adds to the one inside it. An abstract one has no name at its core. */
const LAYERS = new Map<string, Layer>([
  ...(["pointer", "reference", "array", "function"] as const).flatMap((layer): [string, Layer][] => [
    [`${layer}_declarator`, layer],
    [`abstract_${layer}_declarator`, layer],
  ]),
  ["pointer_type_declarator", "pointer"],
  ["new_declarator", "pointer"],
  ["init_declarator", "initializer"],
  ["parenthesized_declarator", "wrapper"],
  ["abstract_parenthesized_declarator", "wrapper"],
  ["attributed_declarator", "wrapper"],
  ["variadic_declarator", "wrapper"],
]);

export function declaratorOf(tree: Tree, start: Node | undefined, mayBeFunction: boolean = false): Declarator {
  const layers: Node[] = [];
  let initializer: Node | undefined;
  let node = start;
  for (let layer = LAYERS.get(tree.type(node)); layer; layer = LAYERS.get(tree.type(node))) {
    if (layer === "initializer") initializer = tree.field(node, "value");
    else if (layer !== "wrapper") layers.push(node!);
    node = layer === "wrapper" || layer === "reference" ? tree.children(node).at(-1) : tree.field(node, "declarator");
  }
  const signature = mayBeFunction && LAYERS.get(tree.type(layers.at(-1))) === "function" ? layers.pop() : undefined;
  const isMissing = node !== undefined && tree.start(node) === tree.end(node);
  return { node: start, name: isMissing ? undefined : node, signature, layers, initializer };
}

/** The type that a declarator makes of the type before it. A pointer to a function is that function. */
export function declaredType(w: Walk, base: Expr | undefined, { layers }: Declarator): Expr | undefined {
  const { b, tree } = w;
  let type = base;
  for (const layer of layers) {
    const kind = LAYERS.get(tree.type(layer));
    if (kind === "function") {
      const fn = b.declare("lambda", "", { type: type ?? E.UNKNOWN });
      b.within(fn, () => parameters(w, layer));
      type = E.decl(fn);
    } else if (kind !== "reference") {
      const isArray = kind === "array";
      if (isArray) expression(w, tree.field(layer, "size"));
      if (type && (isArray || type.kind !== "decl" || type.decl.kind !== "lambda")) type = standardType(POINTER, type);
    }
  }
  return type;
}

/** The flags that tell what `declaredType` leaves out. */
export function typeFlags(tree: Tree, declaration: Node, { layers }: Declarator): number {
  const layer = layers.find((each) => LAYERS.get(tree.type(each)) === "reference");
  const reference = layer === undefined ? 0 : tree.type(layer + 1) === "&&" ? RVALUE : REFERENCE;
  return reference | (hasSpecifier(tree, declaration, "const") ? CONST : 0);
}

/** The grammar puts the value of a field, or of a variable in a condition, beside its declarator. */
export function valueAfter(tree: Tree, declarator: Node | undefined): Node | undefined {
  for (let node = declarator; node !== undefined && tree.type(node) !== ","; node = tree.next(node))
    if (tree.fieldName(node) === "default_value" || tree.fieldName(node) === "value") return node;
  return undefined;
}

/** The parameters of a function declarator, without the `void` that stands for none. */
export function parameterNodes(tree: Tree, signature: Node | undefined): Node[] {
  const list = tree.field(signature, "parameters");
  const nodes =
    list === undefined ? [] : tree.tokens(list).filter((each) => tree.isSignificant(each) || tree.type(each) === "...");
  return nodes.length === 1 && /^(void|VOID)$/.test(tree.text(nodes[0])) ? [] : nodes;
}

/** Declares the parameters of the function that is the current scope. */
export function parameters(w: Walk, signature: Node | undefined): void {
  const { b, tree } = w;
  for (const node of parameterNodes(tree, signature)) {
    const kind = tree.type(node);
    if (kind === "identifier") {
      b.parameter(tree.text(node));
      continue;
    }
    const declarator = declaratorOf(tree, tree.field(node, "declarator"));
    const type = declaredType(w, typeSpecifier(w, tree.field(node, "type")), declarator);
    const arity =
      kind === "..." || kind.startsWith("variadic") ? Flag.Rest : kind.startsWith("optional") ? Flag.Optional : 0;
    b.parameter(tree.text(declarator.name), { type, flags: arity | typeFlags(tree, node, declarator) });
    expression(w, tree.field(node, "default_value"));
  }
}

/** Declares the parameters of a `template <…>` list in a scope. */
export function templateParameters(w: Walk, owner: Decl, list: Node | undefined): void {
  const { b, tree } = w;
  b.within(owner, () => {
    for (const each of tree.children(list)) {
      const node = tree.type(each).startsWith("template_template") ? (tree.children(each).at(-1) ?? each) : each;
      const isType = tree.type(node).includes("type_parameter");
      const name = isType
        ? tree.child(node, "type_identifier")
        : declaratorOf(tree, tree.field(node, "declarator")).name;
      if (!isType) typeSpecifier(w, tree.field(node, "type"));
      const type = typeSpecifier(w, tree.field(node, "default_type"));
      const isNamed = name !== undefined && tree.fieldName(name) !== "default_type";
      b.typeParameter(isNamed ? tree.text(name) : "", {
        type,
        spaces: Space.Type | Space.Value,
        flags: (isType ? 0 : TAKES_VALUE) | (/^(optional|variadic)/.test(tree.type(node)) ? Flag.Optional : 0),
      });
    }
  });
}
