/** What formatters add to a script, or take from it, to no effect. The syntax tree keeps all that these marks said. */
import type { Layout } from "../../common/language.ts";
import type { Node, Tree } from "../../syntax/tree.ts";

const BLOCK = /^(program|statement_block)$/;
const MEMBER_LIST = /^(object_type|interface_body)$/;
const KEYED = /^(pair|pair_pattern|enum_assignment|enum_body|property_signature)$/;
const QUOTED_WORD = /^['"][A-Za-z_$][\w$]*['"]$/;

/** Parentheses end an optional chain: `(a?.b).c` throws where `a?.b.c` does not. */
const endsChain = (tree: Tree, node: Node): boolean =>
  /^(object|function)$/.test(tree.fieldName(node)) &&
  /^(member|subscript|call)_expression$/.test(tree.type(tree.first(node))) &&
  tree.text(node).includes("?.");

/** The `(x)` of `(x) => x`. */
function isLoneName(tree: Tree, parameters: Node): boolean {
  const [only, ...others] = tree.children(parameters);
  return (
    tree.type(tree.parent(parameters)) === "arrow_function" && others.length === 0 && /^[\w$]+$/.test(tree.text(only))
  );
}

function isWrapper(tree: Tree, node: Node): boolean {
  switch (tree.type(node)) {
    case "parenthesized_expression":
      return !endsChain(tree, node);
    case "parenthesized_type":
      return true;
    case "union_type":
      return tree.children(node).length === 1;
    case "formal_parameters":
      return isLoneName(tree, node);
    case "required_parameter":
      return isLoneName(tree, tree.parent(node)!);
    default:
      return false;
  }
}

export function layoutOf(tree: Tree, node: Node): Layout | undefined {
  const [type, parent] = [tree.type(node), tree.type(tree.parent(node))];
  if (type === ";" || (type === "," && MEMBER_LIST.test(parent))) return { kind: "idle" };
  if (type === "empty_statement" && BLOCK.test(parent)) return { kind: "idle" };
  if (type === "template_string") return { kind: "holds code" };
  if (type === "string" && KEYED.test(parent) && tree.fieldName(node) !== "value" && QUOTED_WORD.test(tree.text(node)))
    return { kind: "quoted", type: "property_identifier" };
  return isWrapper(tree, node) ? { kind: "wrapper" } : undefined;
}
