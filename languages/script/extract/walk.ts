import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import {
  Space,
  WILDCARD,
  isModule,
  type CallExpr,
  type Decl,
  type Expr,
  type MemberExpr,
  type NameExpr,
} from "../../facts/model.ts";
import { docBefore } from "../../facts/text.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { op, opOf } from "../vocabulary.ts";

/** Something that an assignment can add members to: an object literal, a function, its prototype, a file's exports. */
export interface Place {
  readonly owner: Decl;
  readonly spaces: number;
}

/** What `this` means. */
export interface Receiver {
  readonly value: Expr;
  readonly place: Place | undefined;
}

/** What is special about the walk of a Vue, Svelte or Astro file. */
export interface ComponentWalk {
  /** The value of `export default`, while it is walked. */
  exported?: Node | undefined;
  /** The last call of each plain name, for those that the compiler reads, such as `defineProps`. */
  readonly calls: Map<string, CallExpr>;
  /** Reads the names that mean something else than in a script. */
  name?: ((w: Walk, node: Node) => Expr | undefined) | undefined;
}

/** The state of one file's extraction. */
export interface Walk {
  readonly b: Builder;
  readonly tree: Tree;
  /** Only in JavaScript do assignments declare members and comments declare types. */
  readonly isJavaScript: boolean;
  /** Most files never say `exports`, which spares each of their names the comparison. */
  readonly mentionsExports: boolean;
  receiver: Receiver;
  /** The function whose `arguments` that name means. */
  variadic: Decl | undefined;
  /** Inside `declare`, where a namespace exports all that it holds. */
  isAmbient: boolean;
  testFramework: string | undefined;
  /** The function declarations of the blocks that have been entered. */
  readonly hoisted: Map<Node, Decl>;
  /** The place that a variable or field was initialised with. */
  readonly places: Map<Decl, Place>;
  /** For a stand-in that has a narrower type, the variable that it stands for. */
  readonly narrowed: Map<Decl, Decl>;
  /** The keys of `narrowed`, in the order of their making. */
  readonly standIns: Decl[];
  /** The file's own names that are exported away from their declarations. */
  readonly exportedNames: NameExpr[];
  /** The `this` of the functions in a literal, where that is not the literal. */
  readonly selves: Map<Node, Expr>;
  /** The keys of the literals so far. What is expected of a literal is known only after its walk. */
  readonly keys: { readonly literal: Decl; readonly name: string; readonly at: number }[];
  readonly component: ComponentWalk | undefined;
  /** What `usedIn` has found, once it has been asked. */
  usedNames?: ReadonlyMap<string, number>;
}

export const receiverAt = (place: Place): Receiver => ({
  value: place.spaces === Space.Value && place.owner.kind !== "file" ? E.self(place.owner) : E.decl(place.owner),
  place,
});

export function withReceiver<Result>(w: Walk, receiver: Receiver, walk: () => Result): Result {
  const outer = w.receiver;
  w.receiver = receiver;
  const result = walk();
  w.receiver = outer;
  return result;
}

/** The value that a name means here, among what has been declared so far. */
export function declaredAs(w: Walk, name: string): Decl | undefined {
  const decl = visibleAs(w, name);
  return decl && (w.narrowed.get(decl) ?? decl);
}

/** The same, or the stand-in for that where it is narrowed. */
export function visibleAs(w: Walk, name: string): Decl | undefined {
  for (let scope: Decl | undefined = w.b.scope; scope; scope = scope.parent) {
    const decl =
      w.b.locals.find(scope, name) ??
      (isModule(scope) ? scope.members?.get(name)?.find(({ spaces }) => spaces & Space.Value) : undefined);
    if (decl) return decl;
  }
  return undefined;
}

/** An expression without the parentheses and type assertions around it. */
export function unwrap(tree: Tree, node: Node | undefined): Node | undefined {
  switch (tree.type(node)) {
    case "parenthesized_expression":
    case "as_expression":
    case "satisfies_expression":
    case "non_null_expression":
      return unwrap(tree, tree.first(node));
    case "type_assertion":
      return unwrap(tree, tree.children(node)[1]);
    default:
      return node;
  }
}

export const isFunctionLiteral = (type: string): boolean =>
  type === "arrow_function" || type === "function_expression" || type === "generator_function";

/** The text of a string that has no substitutions. */
export function stringIn(tree: Tree, node: Node | undefined): string | undefined {
  const type = tree.type(node);
  const isPlain = type === "string" || (type === "template_string" && !tree.has(node, "template_substitution"));
  return isPlain ? tree.text(node).slice(1, -1) : undefined;
}

/** A member's name. One that is computed keeps its brackets, as `[Symbol.iterator]` does. */
export function keyOf(tree: Tree, node: Node): string {
  const type = tree.type(node);
  if (type === "property_identifier") return tree.text(node);
  const isComputed = type === "computed_property_name";
  const text = stringIn(tree, isComputed ? tree.first(node) : node);
  // These keep their quotes: one would be no name at all, and the other a wildcard import's.
  if (text === "" || text === WILDCARD) return `"${text}"`;
  return text ?? (isComputed ? tree.text(node).replace(/\s+/g, "") : tree.text(node));
}

/** Whether an expression is just another name for something. */
export const isName = (expr: Expr): expr is NameExpr | MemberExpr => expr.kind === "name" || expr.kind === "member";

const DIRECTIVE =
  /^\/[/*]+\s*(eslint|@ts-|tslint|prettier-|biome-|istanbul|[cv]8 ignore|#(end)?region|<reference|[#@]__)/;
const DOC_RULES = {
  isDoc: (comment: string) => !DIRECTIVE.test(comment),
  skip: (type: string) => type === "decorator",
};

export const docOf = (w: Walk, node: Node): string | undefined => docBefore(w.tree, node, DOC_RULES);

/** A declaration with the `export` and `declare` before it. */
export function outerOf(tree: Tree, node: Node): Node {
  const parent = tree.parent(node);
  const type = tree.type(parent);
  const isWrapper = type === "export_statement" || type === "ambient_declaration" || type === "expression_statement";
  return isWrapper ? outerOf(tree, parent!) : node;
}

/** Like `E.expect`, but it reaches the items of an array, and the callbacks of a call that must return a type. */
export function expect(value: Expr, expected: Expr): void {
  if (value.kind === "call") {
    value.args.forEach((arg, index) => {
      if (arg.kind === "decl" && arg.decl.context?.kind === "argument")
        arg.decl.context = op({ name: "argument", call: value, index, wanted: expected });
    });
  } else if (value.kind === "tuple") {
    value.items.forEach((item, index) => {
      if (item.kind === "decl" || item.kind === "tuple") expect(item, E.item(expected, index));
    });
  } else {
    const logical = opOf(value);
    if (logical?.name === "&&" || logical?.name === "||") expect(logical.right, expected);
    else E.expect(value, expected);
  }
}
