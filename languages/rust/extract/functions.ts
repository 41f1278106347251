/** Functions, constants and statics, and their linkage with C. */
import { standardType } from "../../common/syntax.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, type Decl } from "../../facts/model.ts";
import { cAbiKey } from "../../evaluator/foreign.ts";
import type { Node } from "../../syntax/tree.ts";
import { valuesOf, type Head } from "./attributes.ts";
import { define } from "./define.ts";
import { expression } from "./expressions.ts";
import { DELEGATES, WRAPPED, linkName, traitMethodKey } from "../vocabulary.ts";
import { parameter } from "./patterns.ts";
import { generics, optionalType, type } from "./types.ts";
import type { Walk } from "./walk.ts";

/** A declaration in an `extern` block notes its link name; a definition that has one is published under it. */
function linkWithC({ b, tree }: Walk, node: Node, decl: Decl, head: Head): void {
  if (tree.type(tree.parent(tree.parent(node)!)) === "foreign_mod_item") {
    decl.flags = (decl.flags & ~Flag.Abstract) | Flag.Declaration;
    linkName.set(decl, valuesOf(head, "link_name")[0]?.value ?? decl.name);
  }
  const isUnmangled = head.attributes.some((attribute) => /^(cfg_attr\(.*)?\bno_mangle\b/.test(attribute));
  const exported = valuesOf(head, "export_name")[0]?.value ?? (isUnmangled ? decl.name : undefined);
  if (exported) b.publish(cAbiKey(exported), decl);
}

function receiver(w: Walk, node: Node, owner: Decl): void {
  const written = optionalType(w, w.tree.field(node, "type"));
  const flags = Flag.Receiver | (written?.kind === "generic" ? WRAPPED : 0);
  w.b.parameter("self", { flags, type: written ?? E.self(owner) });
}

/** Whether a body holds `self.name(…)` or `Type::name(self, …)`. */
function callsItsNamesake(body: string, name: string): boolean {
  return body.includes(`self.${name}(`) || body.includes(`::${name}(self`);
}

/** What is returned is in the outline, so it is kept only for the results that may be part of a route or a request. */
const WANTED_RESULT = /Rout|Scope|Resource|Factory|App|Rocket|Request|Builder|Client|Server|Layer|Fn|[sS]tr/;

export function functionItem(outer: Walk, node: Node): void {
  const { b, tree } = outer;
  const owner = b.scope;
  const body = tree.field(node, "body");
  const isAsync = tree.has(tree.child(node, "function_modifiers"), "async");
  const flags = (isAsync ? Flag.Async : 0) | (body === undefined ? Flag.Abstract : 0);
  const kind = owner.kind === "impl" || owner.kind === "trait" ? "method" : "function";
  define(outer, kind, node, { body, flags, spaces: Space.Value }, (w, fn, head) => {
    if (owner.kind === "trait") b.publish(traitMethodKey(fn.name), fn);
    linkWithC(w, node, fn, head);
    if (owner.kind === "impl" && owner.bases.length > 0 && callsItsNamesake(tree.text(body), fn.name))
      fn.flags |= DELEGATES;
    generics(w, node);
    for (const each of tree.children(tree.field(node, "parameters"))) {
      if (tree.has(each, "self")) receiver(w, each, owner);
      else if (tree.type(each) === "parameter") parameter(w, each);
    }
    const result = optionalType(w, tree.field(node, "return_type"));
    fn.type = isAsync ? standardType("Async", result ?? E.tuple([])) : result;
    const value = expression(w, body, result);
    const isWanted = b.importsFramework && WANTED_RESULT.test(tree.text(tree.field(node, "return_type")));
    if (result && (isWanted || value.kind === "text")) b.assign(fn, value);
  });
}

export function variable(outer: Walk, node: Node): void {
  const { tree } = outer;
  const kind = tree.type(node) === "const_item" ? "constant" : "variable";
  const value = tree.field(node, "value");
  define(outer, kind, node, { spaces: Space.Value, body: value }, (w, decl, head) => {
    const declared = type(w, tree.field(node, "type"));
    decl.type = /(thread|task)_local$/.test(head.macros.at(-1) ?? "") ? standardType("LocalKey", declared) : declared;
    linkWithC(w, node, decl, head);
    const given = w.b.block(() => w.b.passed(expression(w, value, declared)));
    if (given.kind === "text") w.b.assign(decl, given);
  });
}
