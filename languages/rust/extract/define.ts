/** Makes a symbol of an item. */
import type { SymbolKind, Visibility } from "../../../schema/vocabulary.ts";
import type { SymbolOptions } from "../../facts/builder.ts";
import type { Decl } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { enter, headOf, type Head } from "./attributes.ts";
import { expression } from "./expressions.ts";
import { decoratorsIn, referToHooks } from "./hooks.ts";
import { nameOf, withFeatures, type Walk } from "./walk.ts";

type Shape = Pick<SymbolOptions, "spaces" | "flags" | "body" | "signature">;

/** The members of a trait, of an impl of one, and of an enum have no visibility of their own. */
function inheritedVisibility({ b }: Walk): Visibility | undefined {
  const { scope } = b;
  if (scope.kind === "impl") return scope.bases.length > 0 ? "public" : undefined;
  const lendsItsOwn = scope.kind === "trait" || scope.kind === "enum" || scope.kind === "constant";
  return lendsItsOwn ? b.symbols.get(scope)?.visibility : undefined;
}

/** Declares a named item, then walks the rest of it in its scope. */
export function define(
  w: Walk,
  kind: SymbolKind,
  node: Node,
  { spaces, body, flags = 0, signature }: Shape,
  walk: (w: Walk, decl: Decl, head: Head) => void,
): void {
  const { b, tree } = w;
  const nameNode = tree.field(node, "name");
  const name = nameOf(tree, nameNode);
  if (name === "" || name === "_") return void expression(w, tree.field(node, "value"));
  const head = headOf(w, node, inheritedVisibility(w));
  const { remarks, visibility, testRole } = head;
  const decl = b.symbol(kind, nameNode!, node, {
    name,
    unnamed: true,
    spaces,
    flags: flags | head.flags,
    body,
    signature,
    doc: remarks.doc,
    decorators: remarks.decorators,
    visibility,
    feature: head.features.join() || undefined,
    testRole,
    testFramework: testRole && "cargo",
  });
  b.symbols.get(decl)!.start = remarks.start;
  enter(w, decl, head);
  if (head.attributes.length > 0 && (kind === "function" || kind === "namespace"))
    decl.decorators = decoratorsIn(w, head);
  b.within(decl, () => {
    referToHooks(w, head);
    walk(withFeatures(w, head.features), decl, head);
  });
}
