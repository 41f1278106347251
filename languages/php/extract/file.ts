import type { Builder } from "../../facts/builder.ts";
import { isUntyped } from "../../facts/notes.ts";
import { ROOT } from "../../syntax/tree.ts";
import { statements } from "./statements.ts";
import { newWalk } from "./walk.ts";

/** A file counts as untyped if it leaves a parameter or property without a type, or declares no result at all. */
export function extract(b: Builder): void {
  const w = newWalk(b);
  statements(w, ROOT);
  if (b.outline.isPrelude || (w.seen.types && !w.seen.untyped)) return;
  isUntyped.set(b.root, true);
  for (const { target, value } of w.stores) b.store(target, value);
}
