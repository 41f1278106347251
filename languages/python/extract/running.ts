/** What a file shows of how it is run, which decides where its imports are looked for, and when. */
import { isNotebook } from "../../../project/notebook.ts";
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { enclosing, isFunction, type Import } from "../../facts/model.ts";
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";
import { packageFolders, programKey, runsAs, type RunsAs } from "../vocabulary.ts";
import type { Walk } from "./walk.ts";

const IS_MAIN = /^\(?\s*(__name__\s*==\s*["']__main__["']|["']__main__["']\s*==\s*__name__)/;
const FOR_CHECKERS = /^\(?\s*((\w+\.)?TYPE_CHECKING|MYPY|False)\s*\)?($|\s+and\b(?!.*\bor\b))/s;
const NOT_FOR_CHECKERS = /^not\s+(\w+\.)?TYPE_CHECKING$/;

const conditionOf = (tree: Tree, clause: Node | undefined): string => tree.text(tree.field(clause, "condition"));

export function timingOf({ b, tree }: Walk, statement: Node): Pick<Import, "isTypeOnly" | "isDeferred"> {
  let isTypeOnly = b.outline.path.endsWith(".pyi");
  let isDeferred = enclosing(b.scope, isFunction) !== undefined;
  for (let node = statement; node !== ROOT; node = tree.parent(node)!) {
    const [field, condition] = [tree.fieldName(node), conditionOf(tree, tree.parent(node))];
    isTypeOnly ||= field === "consequence" ? FOR_CHECKERS.test(condition) : NOT_FOR_CHECKERS.test(condition);
    isDeferred ||= field === "consequence" && IS_MAIN.test(condition);
  }
  return { isTypeOnly, isDeferred };
}

function wayOfRunning({ b, tree }: Walk): RunsAs {
  if (isNotebook(b.outline.path)) return "program";
  const statements = tree.children(ROOT);
  if (statements.some((node) => tree.type(tree.field(node, "module_name")) === "relative_import")) return "module";
  const isGuarded = statements.some((node) => IS_MAIN.test(conditionOf(tree, node)));
  if (isGuarded || b.text.startsWith("#!") || baseNameOf(b.outline.path) === "__main__.py") return "program";
  const isCall = (node: Node): boolean =>
    tree.type(tree.type(node) === "expression_statement" ? tree.first(node) : node) === "call";
  return statements.some(isCall) ? "script" : "";
}

/** The entries of each `package_dir = {…}`, as an argument, a variable or a key, that are written out. */
function packageDirs(tree: Tree): string[] {
  const literal = (node: Node | undefined): string | undefined => /^[ru]?(["'])([^"']*)\1$/.exec(tree.text(node))?.[2];
  const entries: string[] = [];
  for (let node = ROOT, end = tree.after(ROOT); node < end; node++) {
    if (!/^(keyword_argument|assignment|pair)$/.test(tree.type(node))) continue;
    if (!/^["']?package_dir["']?$/i.test(tree.text(tree.first(node)))) continue;
    const table = tree.children(node).at(-1);
    for (const entry of tree.children(tree.field(table, "arguments") ?? table)) {
      const name = literal(tree.field(entry, "key")) ?? (tree.text(tree.field(entry, "name")) || undefined);
      const folder = literal(tree.field(entry, "value"));
      if (name !== undefined && folder !== undefined) entries.push(`${name}=${folder}`);
    }
  }
  return entries;
}

export function noteRunning(w: Walk): void {
  const { root, outline } = w.b;
  const way = wayOfRunning(w);
  runsAs.set(root, way);
  if (way === "program") w.b.publish(programKey(folderOf(outline.path)), root);
  if (baseNameOf(outline.path) === "setup.py") packageFolders.set(root, packageDirs(w.tree));
}
