/**
 * Reads the aliases in a bundler's configuration, without running it. A target is usually computed, as in
 * `path.resolve(__dirname, "src")`, but its strings alone give the path. The linker checks that a file is there.
 */
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";
import { aliasPatterns, mappedPattern, type Alias } from "../source/alias-patterns.ts";
import { ALIASES_KEY, bundlerAliases } from "../vocabulary.ts";
import { keyOf, stringIn, unwrap, type Walk } from "./walk.ts";

const CONFIGURATION =
  /(^|\/)((vite(st)?|webpack|rspack|rsbuild|rollup|vue|svelte|astro|nuxt|next|quasar|craco|jest|babel|electron\.vite)\.([\w.-]+\.)?|\.babelrc\.|config-overrides\.|webpack\/[\w.-]+\.)[cm]?[jt]s$/;

const MOST_DEPTH = 8;

type Constants = ReadonlyMap<string, Node | undefined>;

/** What a name of the file was declared with; any other node is itself. */
function held(tree: Tree, constants: Constants, node: Node | undefined): Node | undefined {
  const inner = unwrap(tree, node);
  return tree.type(inner).endsWith("identifier") ? unwrap(tree, constants.get(tree.text(inner))) : inner;
}

/** The strings in an expression, in their order. */
function stepsOf(tree: Tree, constants: Constants, written: Node | undefined, depth: number = 0): string[] {
  const node = depth < MOST_DEPTH ? held(tree, constants, written) : undefined;
  const type = tree.type(node);
  const text = type === "string_fragment" ? tree.text(node) : stringIn(tree, node);
  if (text !== undefined) return [text];
  const isCall = type === "call_expression" || type === "new_expression";
  const isJoined = /string|template_substitution|binary_expression/.test(type) || type === "array";
  const isUrl = type === "member_expression" && tree.text(tree.field(node, "property")) === "pathname";
  const parts = isCall ? tree.children(tree.field(node, "arguments")) : isJoined || isUrl ? tree.children(node) : [];
  return parts
    .slice(0, type === "array" || isUrl ? 1 : MOST_DEPTH)
    .flatMap((part) => stepsOf(tree, constants, part, depth + 1));
}

function aliasesIn(tree: Tree, constants: Constants, written: Node | undefined, isMapper: boolean): Alias[] {
  const alias = (key: string | undefined, value: Node | undefined, isPattern: boolean = isMapper): Alias[] => {
    const steps = stepsOf(tree, constants, value);
    const isFolder = steps.length > 0 || /__dirname|cwd\(/.test(tree.text(value));
    const [name, target] = [key?.replaceAll("\\\\", "\\"), steps.join("/")];
    return name === undefined || !isFolder ? [] : (isPattern ? mappedPattern : aliasPatterns)(name, target);
  };
  return tree.children(held(tree, constants, written)).flatMap((entry) => {
    if (tree.type(entry) === "pair") return alias(keyOf(tree, tree.first(entry)!), tree.field(entry, "value"));
    const option = (name: string): Node | undefined =>
      tree.field(
        tree.children(entry).find((pair) => tree.type(pair) === "pair" && keyOf(tree, tree.first(pair)!) === name),
        "value",
      );
    const pattern = tree.field(option("find"), "pattern");
    const key = pattern === undefined ? stringIn(tree, option("find")) : tree.text(pattern);
    return alias(key, option("replacement"), pattern !== undefined);
  });
}

/** `config.resolve.alias.set("@", …)`, which may be a chain. */
function chained(tree: Tree, constants: Constants, call: Node): Alias[] {
  const callee = tree.first(call);
  if (tree.text(tree.field(callee, "property")) !== "set" || !/\.alias\s*\.set\b/.test(tree.text(callee))) return [];
  const [key, value] = tree.children(tree.field(call, "arguments"));
  const name = stringIn(tree, key);
  return name === undefined ? [] : aliasPatterns(name, stepsOf(tree, constants, value).join("/"));
}

export function publishAliases({ b, tree }: Walk): void {
  if (!CONFIGURATION.test(b.outline.path)) return;
  const nodes = Array.from({ length: tree.after(ROOT) }, (_, node) => node);
  const declarators = nodes.filter((node) => tree.type(node) === "variable_declarator");
  const constants = new Map(declarators.map((each) => [tree.text(tree.first(each)), tree.field(each, "value")]));
  const aliases = nodes.flatMap((node) => {
    const type = tree.type(node);
    if (type === "call_expression") return chained(tree, constants, node);
    const isShort = type === "shorthand_property_identifier";
    if (!isShort && type !== "pair" && type !== "assignment_expression") return [];
    const [key, value] = isShort ? [node, node] : tree.children(node);
    const subscript = /\.alias(?:\[["'](.+)["']\])$/.exec(tree.text(key))?.[1];
    if (subscript) return aliasPatterns(subscript, stepsOf(tree, constants, value).join("/"));
    const name = /(?:^|\W)(alias|entries|moduleNameMapper)\W?$/.exec(tree.text(key))?.[1];
    return name ? aliasesIn(tree, constants, value, name === "moduleNameMapper") : [];
  });
  if (aliases.length === 0) return;
  const holder = b.declare("field", "");
  bundlerAliases.set(holder, aliases.flat());
  b.publish(ALIASES_KEY, holder);
}
