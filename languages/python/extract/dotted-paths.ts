/** Strings that may be the dotted path of the project's code, as in `"shop.context.cart"` or `"shop.cli:main"`. */
import * as E from "../../facts/expr.ts";
import { Space, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { MAIN, op } from "../vocabulary.ts";
import type { Walk } from "./walk.ts";

const DOTTED = /^[a-z_]\w*([.:][a-z_]\w*)+$/i;
/** `index.html` is a file, even if `index.py` has a variable `html`. */
const FILE_NAME = /^\w+\.(html?|json|ya?ml|toml|txt|csv|md|py|js|css|xml|ini|cfg|conf|log|db|sql|png|env|lock)$/;
/** In a `setup.py`: `shop = shop.cli:main`. */
const ENTRY_POINT = /(?<==[ \t]*)[\w.]+:[\w.]+/g;

/** Calls that put something else in the place of what their string names. */
const PATCHES_PATH = /(^|\.)(patch(\.dict|\.multiple)?|setattr|delattr)$/;
const PATCHES_MEMBER = /(^|\.)patch\.object$|^monkeypatch\.(set|del)attr$/;

/** A patch looks its target up and does not run it, just as an import does. */
const PATCHED = "import";

const calleeText = ({ tree }: Walk, list: Node | undefined): string =>
  tree.type(list) === "argument_list" ? tree.text(tree.field(tree.parent(list!), "function")) : "";

/** Each part after the first is a reference, so that a class is found in the path of its method. */
function referToPath(w: Walk, path: string, start: number, isPatched: boolean): void {
  const { b } = w;
  for (const { 0: name, index } of path.matchAll(/(?<=[.:])\w+/g)) {
    const head = path.slice(0, index + name.length);
    const rest = path.slice(head.length);
    const named = E.text(rest === "" ? path : "", op({ name: "dotted", path: head + rest.charAt(0), from: b.root }));
    b.refer(isPatched ? PATCHED : "value", named, name, start + index);
  }
}

/** Records what a string may name. `text` is all that it holds, from the offset `start`. */
export function noteDottedPath(w: Walk, string: Node, text: string, start: number): void {
  const { b, tree } = w;
  const outer = tree.parent(string)!;
  if (text === MAIN && tree.type(outer) === "comparison_operator" && b.scope === b.root)
    if (/^[^!]*__name__[^!]*$/.test(tree.text(outer))) b.refer("value", E.text(MAIN, E.UNKNOWN), MAIN, start);
  if (DOTTED.test(text) && !FILE_NAME.test(text) && tree.type(outer) !== "expression_statement")
    referToPath(w, text, start, tree.first(outer) === string && PATCHES_PATH.test(calleeText(w, outer)));
}

export function noteEntryPoints(w: Walk, string: Node): void {
  if (!w.isSetupScript) return;
  for (const { 0: path, index } of w.tree.text(string).matchAll(ENTRY_POINT))
    referToPath(w, path, w.tree.start(string) + index, false);
}

/** `patch.object(Cart, "total")` */
export function notePatchedMember(w: Walk, [object, name]: readonly Expr[], list: Node | undefined): void {
  if (name?.kind !== "text" || !/^\w+$/.test(name.text) || !PATCHES_MEMBER.test(calleeText(w, list))) return;
  const written = w.tree.child(w.tree.children(list)[1], "string_content");
  const member = E.text("", E.member(object!, name.text, Space.Value));
  if (written !== undefined) w.b.refer(PATCHED, member, name.text, w.tree.start(written));
}
