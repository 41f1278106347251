import type { Visibility } from "../../../schema/vocabulary.ts";
import type { SymbolOptions } from "../../facts/builder.ts";
import { Flag } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import { INTERNAL } from "../vocabulary.ts";
import type { Doc } from "./doc-comments.ts";
import type { Walk } from "./walk.ts";

/** The options of a symbol, from its modifiers and its comment. The signature runs from after the attributes to `end`. */
export function described({ b, tree }: Walk, node: Node, doc: Doc, end?: Node): SymbolOptions & { flags: number } {
  const parts = tree.tokens(node);
  // `private(set)` limits only who may write.
  const written = parts.filter((part) => tree.type(part) === "visibility_modifier").map((part) => tree.text(part));
  const visibility = (written.find((word) => !word.includes("("))?.toLowerCase() ?? "public") as Visibility;
  const start = parts.find((part) => !/^(attribute_list|comment)$/.test(tree.type(part))) ?? node;
  const flags =
    (visibility === "private" ? Flag.Private : Flag.Exported) |
    (tree.has(node, "static_modifier") ? Flag.Static : 0) |
    (doc.tags.some(({ name, isOfTool }) => name === "internal" && !isOfTool) ? INTERNAL : 0);
  const signature = headLine(b.text.slice(tree.start(start), end === undefined ? tree.end(node) : tree.start(end)));
  return { visibility, signature, doc: doc.prose, flags, unnamed: true };
}
