/**
 * The options of a Vue component or of a Pinia store. Their functions lie in several literals, such as `methods` and
 * `computed`, yet share one `this` that has the members of all. That is an object into which each group is spread. The
 * options keep it as their member `THIS`.
 */
import * as E from "../../facts/expr.ts";
import { Flag, NONE, Space, addMember, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { INSTANCE_MEMBERS, THIS } from "../vocabulary.ts";
import { declaredAs, keyOf, unwrap, type Walk } from "./walk.ts";

const TAKES_OPTIONS = /^(define(Nuxt)?Component|defineStore|createApp|Vue(\.(extend|component|mixin))?)$/;
const PROVIDER = /^(require )?(vue|pinia|@vue\/.*|vue-demi|#imports|#app)$/;

const GROUPS = ["methods", "computed", "filters", "actions", "getters"];
const MAKERS = ["data", "state", "setup"];

/** Whether a name is imported from Vue or Pinia, or is left to the tools that import it by themselves. */
function isProvided(w: Walk, name: string): boolean {
  const decl = declaredAs(w, name);
  const module = decl?.kind === "import" && decl.values[0] ? E.operandsOf(decl.values[0])[0] : undefined;
  return !decl || (module?.kind === "module" && PROVIDER.test(module.specifier));
}

export function isOptions(w: Walk, literal: Node): boolean {
  const { tree } = w;
  const parent = tree.parent(literal)!;
  if (tree.type(parent) !== "arguments") return w.component?.exported === literal;
  const callee = tree.first(tree.parent(parent))!;
  const name = tree.end(callee) - tree.start(callee) < 20 ? tree.text(callee) : "";
  return TAKES_OPTIONS.test(name) && isProvided(w, name.split(".")[0]!);
}

const partsOf = (options: Expr): Expr[] => [
  ...GROUPS.map((group) => E.member(options, group, Space.Value)),
  ...MAKERS.map((maker) => E.bareCall(E.member(options, maker, Space.Value), NONE, false)),
];

/** What `mixins` and `extends` bring in. Each may be options, or the component of a file. */
function inherited(w: Walk, literal: Node): Expr[] {
  const { b, tree } = w;
  return tree.children(literal).flatMap((pair) => {
    if (tree.type(pair) !== "pair" || !/^(mixins|extends)$/.test(keyOf(tree, tree.first(pair)!))) return [];
    const value = tree.field(pair, "value");
    const names = (tree.type(value) === "array" ? tree.children(value) : [value]).reverse();
    return names.flatMap((name) => {
      const base = tree.type(name) === "identifier" ? b.lookUp(tree.text(name)) : undefined;
      return base ? [E.member(base, THIS, Space.Value), ...partsOf(base), E.bareCall(base, NONE, false)] : [];
    });
  });
}

/** Gives `this` to the functions of the options and of the literals in them, before they are walked. */
export function openOptions(w: Walk, literal: Node, options: Decl): void {
  const { b, tree } = w;
  const instance = b.declare("object", "");
  instance.values = [...partsOf(E.decl(options)), ...inherited(w, literal)];
  addMember(options, b.declare("field", "", { owner: options, value: E.decl(instance), spaces: Space.Value }), THIS);
  const share = (node: Node | undefined, depth: number): void => {
    if (tree.type(node) !== "object" || depth > 2) return;
    w.selves.set(node!, E.decl(instance));
    for (const pair of tree.children(node)) share(unwrap(tree, tree.field(pair, "value")), depth + 1);
  };
  share(literal, 0);
  const watched = tree.children(literal).find((pair) => tree.text(tree.field(pair, "key")) === "watch");
  for (const watcher of tree.children(tree.field(watched, "value"))) {
    const key = tree.field(watcher, "key") ?? tree.field(watcher, "name");
    if (tree.type(key) === "property_identifier") b.member(E.decl(instance), key);
  }
}

/** A computed property or a getter is read like a field, and is passed the instance. */
export function closeOptions({ b }: Walk, options: Decl): void {
  const self = options.members!.get(THIS)![0]!;
  for (const name of GROUPS) {
    const [group] = options.members!.get(name)?.[0]?.values ?? NONE;
    if (group?.kind !== "decl") continue;
    group.decl.flags |= INSTANCE_MEMBERS;
    for (const fn of [...(group.decl.members?.values() ?? NONE)].flat().filter(isFunction)) {
      const draft = b.symbols.get(fn);
      if (draft?.qualifier === name) draft.qualifier = undefined;
      if (name !== "computed" && name !== "getters") continue;
      fn.flags |= Flag.Property;
      if (fn.params[0]) b.assign(fn.params[0], E.decl(self));
    }
  }
}
