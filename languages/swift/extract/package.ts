/** The targets that a `Package.swift` declares, as far as they are written out. It is never run. */
import type { Builder } from "../../facts/builder.ts";
import { ROOT, type Node, type Tree } from "../../syntax/tree.ts";
import { targetsOf, type PackageTarget } from "../vocabulary.ts";

const DECLARES = /^(?:\w*\.)+(target|executableTarget|testTarget|macro|plugin|systemLibrary)$/;

function argumentsOf(tree: Tree, call: Node): Map<string, Node | undefined> {
  const list = tree.child(tree.child(call, "call_suffix"), "value_arguments");
  return new Map(tree.children(list).map((each) => [tree.text(tree.field(each, "name")), tree.field(each, "value")]));
}

const stringsIn = (tree: Tree, node: Node | undefined): string[] =>
  [...tree.text(node).matchAll(/"([^"\\\n]*)"/g)].map(([, text]) => text!);

export function readPackage(b: Builder): void {
  const { tree } = b;
  const targets: PackageTarget[] = [];
  for (let node = ROOT, end = tree.after(ROOT); node < end; node++) {
    const kind = tree.type(node) === "call_expression" ? DECLARES.exec(tree.text(tree.first(node)))?.[1] : undefined;
    if (!kind) continue;
    const args = argumentsOf(tree, node);
    const strings = (label: string): string[] => stringsIn(tree, args.get(label));
    const [name] = strings("name");
    // A product of a plug-in lists targets, and is none.
    if (name !== undefined && !args.has("targets"))
      targets.push({
        name,
        kind,
        path: strings("path")[0],
        sources: strings("sources"),
        dependencies: strings("dependencies"),
      });
    // `.target(name:)` among the dependencies of a target declares nothing.
    node = tree.after(node) - 1;
  }
  targetsOf.set(
    b.root,
    targets.map((target) => JSON.stringify(target)),
  );
}
