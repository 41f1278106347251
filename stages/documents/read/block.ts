/** A piece of a document, whatever its markup. `text` keeps its inline markup and line breaks, and starts on `line`. */
export type Block = {
  readonly line: number;
  readonly text: string;
  /** It stands in a box such as a warning, and so does not say what the document is about. */
  readonly isNotice?: boolean;
} & (
  | { readonly kind: "title" | "paragraph" | "item" | "code" }
  | { readonly kind: "heading"; readonly level: number }
  /** A Sphinx directive, whose `text` is its argument. */
  | { readonly kind: "directive"; readonly name: string }
);

export const isProse = (block: Block): boolean => block.kind === "paragraph" || block.kind === "item";
