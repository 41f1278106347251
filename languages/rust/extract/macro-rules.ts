/** The definitions of macros, and the attributes that they put on the items that they are given. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, enclosing, type Decl } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { buildsWhere } from "../source/cfg.ts";
import { define } from "./define.ts";
import { givenBuilds, macroKey } from "../vocabulary.ts";
import { tokenValues } from "./token-trees.ts";
import type { Walk } from "./walk.ts";

const GIVEN_CFG = /#\[cfg(\([^$\]]*\))\](?:\s*#\[[^\]]*\])*\s*\$\w/;
const GIVEN_EXPORT = /#\[macro_export[^\]]*\](?:\s*#\[[^\]]*\])*\s*\$\w/;

/** Whether a macro that this file has defined exports what it is given, as one does that adds documentation. */
function exportsItsItems({ b }: Walk, name: string): boolean {
  const inScope = (scope: Decl): Decl | undefined => scope.members?.get(name)?.findLast(({ kind }) => kind === "macro");
  const scope = enclosing(b.scope, (each) => inScope(each) !== undefined);
  const definition = scope && b.symbols.get(inScope(scope)!)!;
  return definition !== undefined && GIVEN_EXPORT.test(b.text.slice(definition.start, definition.end));
}

/** A macro notes the builds that its `cfg` allows to the items that it is given. */
export function macroRules(outer: Walk, node: Node): void {
  const { b, tree } = outer;
  const signature = `macro_rules! ${tree.text(tree.field(node, "name"))}`;
  define(outer, "macro", node, { spaces: Space.Macro, signature }, (w, macro, { attributes, macros }) => {
    if (attributes.some((each) => each.startsWith("macro_export")) || macros.some((each) => exportsItsItems(w, each))) {
      macro.flags |= Flag.Exported;
      b.symbols.get(macro)!.visibility = "public";
    }
    const condition = GIVEN_CFG.exec(b.text.slice(tree.start(node), tree.end(node)))?.[1];
    if (condition) givenBuilds.set(macro, buildsWhere(`all${condition}`));
    b.publish(macroKey(macro.name), macro);
    for (const rule of tree.children(node)) {
      const argument = /^.\s*(\$\w+)\s*:\s*expr\b/.exec(tree.text(tree.field(rule, "left")))?.[1];
      b.assign(macro, tokenValues(w, tree.field(rule, "right"), argument).at(-1) ?? E.UNKNOWN);
    }
  });
}
