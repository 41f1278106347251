/**
 * A Vue, Svelte or Astro file is a component: one function, named after the file, which is its default export.
 *
 * Its template is its body. So is the script that runs for each instance, though what that declares at its top level
 * are symbols as in any file: `label` in Price.vue is `Price.label`. A tag calls the function, with its props as the
 * one argument, and what the function returns is what a parent can reach through a `ref`.
 */
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, type Decl, type Expr } from "../../facts/model.ts";
import { dedent } from "../../facts/text.ts";
import { ROOT, type Node } from "../../syntax/tree.ts";
import { componentKeys, componentName } from "../source/component-names.ts";
import type { ComponentFile } from "../source/components.ts";
import { pascalCase } from "../source/translation.ts";
import { MODULE, NAMED_EXPORTS, THIS, exportName, op } from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import { hoistFunction } from "./functions.ts";
import { usedNames } from "./loading.ts";
import { referToFields } from "./objects.ts";
import { finish, newWalk, statement, statements } from "./statements.ts";
import { declaredAs, unwrap, type Walk } from "./walk.ts";

/** Neither a tool's directive nor markup that is commented out describes a component. */
const LEADING_COMMENT = /^\s*<!--(?!\s*(?:eslint|prettier|svelte-ignore|<))([^]*?)-->/;

function declareComponent(b: Builder): Decl {
  const name = componentName(b.outline.path);
  const comment = /<!--\s*@component\b([^]*?)-->/.exec(b.text) ?? LEADING_COMMENT.exec(b.text);
  const doc = dedent(comment?.[1] ?? "");
  const options = { name, unnamed: true, flags: Flag.Exported, signature: `<${name}>`, doc };
  const component = b.symbol("function", ROOT, ROOT, options);
  Object.assign(b.symbols.get(component)!, { nameAt: 0, start: 0, end: b.text.length });
  b.root.flags |= MODULE | NAMED_EXPORTS;
  addMember(b.root, component, exportName("default"));
  for (const key of componentKeys(b.outline.path)) b.publish(key, component);
  return component;
}

const RUNE = /^\$(\$.*|state|derived|effect|props|bindable|inspect|host|)$/;
const AFTER_RUNE = /^\s*[(<]|^\.(by|raw|pre|snapshot|id)\b/;

/** Svelte's `$count` is what the store `count` holds. A store may have the name of a rune. */
function storeValue(w: Walk, node: Node): Expr | undefined {
  const { b, tree } = w;
  const name = tree.text(node);
  if (name[0] !== "$" || declaredAs(w, name)) return undefined;
  const following = b.text.slice(tree.end(node), tree.end(node) + 12);
  if (RUNE.test(name) && (!declaredAs(w, name.slice(1)) || AFTER_RUNE.test(following))) return undefined;
  const store = b.lookUp(name.slice(1));
  return b.refer("value", op({ name: "stored", store }), store.name, tree.start(node) + 1);
}

/** Svelte's `$: total = a + b` declares `total`, unless something else does. */
function reactiveStatement(w: Walk, node: Node): boolean {
  const { b, tree } = w;
  const assignment = tree.text(tree.field(node, "label")) === "$" ? tree.first(tree.field(node, "body")) : undefined;
  const target = tree.type(assignment) === "assignment_expression" ? tree.field(assignment, "left") : undefined;
  const name = tree.type(target) === "identifier" ? tree.text(target) : "$";
  if (name[0] === "$" || declaredAs(w, name)) return false;
  const value = tree.field(assignment, "right");
  const variable = b.symbol("variable", target!, node, { spaces: Space.Value, body: value });
  b.within(variable, () => b.assign(variable, expression(w, value)));
  return true;
}

function propsType({ b, component }: Walk, { dialect }: ComponentFile): Expr | undefined {
  const callee = component!.calls.get("defineProps")?.callee;
  if (dialect === "vue") return callee?.kind === "generic" ? callee.args[0] : undefined;
  const written = dialect === "svelte" ? /:\s*(\w+)(<[^=]*>)?\s*=\s*\$props\(/.exec(b.text)?.[1] : undefined;
  const name = written ?? ["Props", "$$Props"].find((each) => b.root.members?.has(each));
  return name === undefined ? undefined : b.lookUp(name, Space.Type);
}

/** `Astro`, of which only `props` is the project's. */
function declareAstro(b: Builder, props: Expr): void {
  const astro = b.declare("object", "", { value: E.builtin("Astro") });
  b.declare("field", "props", { owner: astro, value: props });
  b.local("Astro", { value: E.decl(astro), flags: Flag.Hoisted });
}

/** What the option `components` has for a tag, in any of its spellings. */
function registered(options: Expr | undefined, tag: string): Expr | undefined {
  const literal = options?.kind === "call" ? options.args.at(-1) : options;
  const [list] = (literal?.kind === "decl" && literal.decl.members?.get("components")?.[0]?.values) || [];
  const keys = list?.kind === "decl" ? (list.decl.members?.keys() ?? []) : [];
  const key = [...keys].find((each) => pascalCase(each) === tag);
  return key === undefined ? undefined : E.member(list!, key, Space.Value);
}

interface VueScope {
  readonly component: Decl;
  readonly options: Expr | undefined;
  readonly instance: Expr;
  readonly hasSetup: boolean;
}

/** Vue's templates see what `<script setup>` declares, and otherwise the props or the members of the instance. */
function vueName(w: Walk, node: Node, { component, options, instance, hasSetup }: VueScope): Expr | undefined {
  const { b, tree } = w;
  const name = tree.text(node);
  const isVisible = (each: string): boolean => {
    const decl = declaredAs(w, each);
    return decl !== undefined && (hasSetup || decl.parent !== b.root);
  };
  if (tree.type(tree.parent(node)) === "jsx_self_closing_element") {
    const declared = [name, name[0]!.toLowerCase() + name.slice(1)].find(isVisible);
    const known = declared ? b.lookUp(declared) : registered(options, name);
    const own = name === component.name ? E.decl(component) : undefined;
    return b.use(known ?? own ?? op({ name: "component", tag: name, scope: b.root }), node);
  }
  if (isVisible(name)) return undefined;
  const fallback = declaredAs(w, name) ? E.UNKNOWN : b.lookUp(name);
  return b.use(op({ name: "scoped", object: instance, member: name, fallback }), node);
}

/** Walks the statements of the scripts. Gives the value of Vue's `export default`, which is the component's options. */
function scripts(w: Walk, { setup, dialect }: ComponentFile, component: Decl): Expr | undefined {
  const { b, tree } = w;
  const isSetup = (at: number): boolean => setup !== undefined && at >= setup.start && at < setup.end;
  const all = tree.children(ROOT);
  let options: Expr | undefined;
  if (w.isJavaScript) for (const node of all) hoistFunction(w, node);
  for (const node of all) {
    const exported = tree.has(node, "default") ? unwrap(tree, tree.field(node, "value")) : undefined;
    w.component!.exported = exported;
    if (exported !== undefined) options = b.within(component, () => expression(w, exported));
    else if (!isSetup(tree.start(node))) statement(w, node);
    else if (dialect !== "svelte" || !reactiveStatement(w, node)) b.crediting(component, () => statement(w, node));
  }
  for (const draft of b.symbols.values())
    if (draft.decl.parent === b.root && draft.decl !== component && isSetup(draft.nameAt))
      draft.qualifier ??= component.name;
  return options;
}

export function extractComponent(b: Builder, file: ComponentFile): void {
  const { dialect, script, template } = file;
  const name = dialect === "svelte" ? storeValue : undefined;
  const w = newWalk(b, file.isJavaScript, { calls: new Map(), name });
  const component = declareComponent(b);
  w.usedNames = new Map([...usedNames(script), ...usedNames(template)]);
  const options = scripts(w, file, component);

  const type = propsType(w, file);
  const parameter = b.within(component, () => b.parameter("", { type }));
  const props = type ? E.decl(parameter) : E.UNKNOWN;
  if (dialect === "astro") declareAstro(b, props);
  // The compilers of Astro and Svelte find the type of the props by its name.
  const declared = dialect === "vue" ? undefined : b.symbols.get(b.root.members!.get(E.nameOf(type))?.[0] ?? b.root);
  if (declared) b.crediting(component, () => b.refer("type", type!, declared.decl.name, declared.nameAt));
  // A component that is written as a class is a second default export.
  const written = b.root.members!.get(exportName("default"))![1];
  const self = options ? E.member(options, THIS, Space.Value) : E.instance(written ? E.decl(written) : E.UNKNOWN);
  b.assign(component, w.component!.calls.get("defineExpose")?.args[0] ?? self);

  const scope = { component, options, instance: E.union([props, self]), hasSetup: file.setup !== undefined };
  const ofVue = (walk: Walk, node: Node): Expr | undefined => vueName(walk, node, scope);
  b.tree = template;
  const inTemplate = newWalk(b, file.isJavaScript, { calls: new Map(), name: dialect === "vue" ? ofVue : name });
  b.within(component, () => statements(inTemplate, ROOT));
  referToFields(inTemplate);
  b.tree = script;
  finish(w);
}
