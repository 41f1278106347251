/** What a file imports, as an ES module or by `require`. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { IMPORT_MARK, MODULE, REQUIRE_MARK, op } from "../vocabulary.ts";
import { declaredFlags, exportDeclared } from "./exports.ts";
import { isDeferred, isTypeOnly, usedIn } from "./loading.ts";
import { frameworkAfterImport } from "./tests.ts";
import { bindPattern } from "./variables.ts";
import { keyOf, outerOf, stringIn, unwrap, type Walk } from "./walk.ts";

interface Source {
  readonly specifier: string;
  readonly module: Expr;
  readonly isTypeOnly?: boolean;
  readonly isDeferred?: boolean;
  readonly usedIn?: number;
}

/** `path.join(__dirname, "jobs", "mail.js")` as a relative specifier. */
function besideFile({ tree }: Walk, node: Node | undefined): string | undefined {
  if (tree.type(node) !== "call_expression") return undefined;
  const [base, ...rest] = tree.children(tree.field(node, "arguments"));
  const isJoined = /^(path\.)?(join|resolve)$/.test(tree.text(tree.field(node, "function")));
  const parts = isJoined && tree.text(base) === "__dirname" ? rest.map((part) => stringIn(tree, part)) : [];
  return parts.length > 0 && parts.every(Boolean) ? `./${parts.join("/")}`.replace(/\/+/g, "/") : undefined;
}

export function sourceAt(w: Walk, node: Node | undefined, mark: string = ""): Source | undefined {
  const specifier = stringIn(w.tree, node) ?? besideFile(w, node);
  if (!specifier) return undefined;
  w.testFramework = frameworkAfterImport(specifier, w.testFramework);
  return { specifier, module: E.module(mark + specifier, w.b.root) };
}

export const EVERYTHING = "*";

/** Records the import of one name, or of `*`, and returns what it stands for. */
export function importRow(
  w: Walk,
  at: Node,
  source: Source,
  name: string,
  alias: string | null,
  isReexport: boolean,
): Expr {
  const target = name === EVERYTHING ? undefined : E.member(source.module, name);
  const { specifier, module, isDeferred, usedIn } = source;
  const isOfTypes = source.isTypeOnly ?? isTypeOnly(w, at);
  w.b.import(at, { specifier, module, name, alias, isReexport, target, isTypeOnly: isOfTypes, isDeferred, usedIn });
  return target ?? op({ name: "whole", module: source.module });
}

function importAs(w: Walk, local: Node | undefined, source: Source, name: string): Decl | undefined {
  if (local === undefined) return undefined;
  const alias = w.tree.text(local);
  return w.b.declare("import", alias, { value: importRow(w, local, source, name, alias, false), flags: Flag.Hoisted });
}

export function importStatement(w: Walk, node: Node): void {
  const { b, tree } = w;
  const required = tree.child(node, "import_require_clause");
  const source = sourceAt(w, tree.field(required ?? node, "source"), required === undefined ? "" : REQUIRE_MARK);
  if (!source) return;
  b.scope.flags |= MODULE;
  const parts = tree.children(tree.child(node, "import_clause"));
  const bind = (local: Node | undefined, name: string): unknown =>
    importAs(w, local, { ...source, usedIn: usedIn(w, tree.text(local)) }, name);
  if (required !== undefined) bind(tree.first(required), EVERYTHING);
  else if (parts.every((part) => tree.type(part) === "named_imports" && tree.first(part) === undefined))
    b.import(node, {
      ...source,
      isTypeOnly: isTypeOnly(w, node),
      usedIn: parts.length > 0 ? usedIn(w, "") : Space.Any,
    });
  for (const part of parts) {
    if (tree.type(part) === "identifier") bind(part, "default");
    else if (tree.type(part) === "namespace_import") bind(tree.first(part), EVERYTHING);
    else for (const [name, alias] of specifiers(w, part)) bind(alias, keyOf(tree, name));
  }
}

/** The name and the alias, which may be the name again, of each entry between braces. */
export function specifiers({ tree }: Walk, list: Node | undefined): [Node, Node][] {
  return tree.children(list).flatMap((entry): [Node, Node][] => {
    const name = tree.field(entry, "name");
    return name === undefined ? [] : [[name, tree.field(entry, "alias") ?? name]];
  });
}

/** `import a = B.c`. */
export function importAlias(w: Walk, node: Node): void {
  const { b, tree } = w;
  const [name, path] = tree.children(node);
  const [first, ...rest] = tree.text(path).split(/\s*\.\s*/);
  const value = rest.reduce<Expr>((outer, each) => E.member(outer, each), b.lookUp(first!, Space.Any));
  exportDeclared(
    w,
    b.declare("import", tree.text(name), { value, flags: declaredFlags(w, outerOf(tree, node)) }),
    node,
  );
}

/** The module that a call of `require` or `import` names. */
function loadedBy(w: Walk, call: Node, mark: string): Source | undefined {
  const source = sourceAt(w, w.tree.first(w.tree.field(call, "arguments")), mark);
  return source && { ...source, isTypeOnly: false, isDeferred: mark === IMPORT_MARK || isDeferred(w, call) };
}

function requiredBy(w: Walk, call: Node): Source | undefined {
  const source = loadedBy(w, call, REQUIRE_MARK);
  if (source) w.b.root.flags |= MODULE;
  return source;
}

/** The module, if a part of a type is `import("m")`. The tree may show that as a name: see syntax.ts. */
export function importType(w: Walk, node: Node): Expr | undefined {
  const { b, tree } = w;
  if (!b.text.startsWith("import(", tree.start(node))) return undefined;
  const specifier = /^import\(\s*["']([^"']+)["'][^)]*\)$/.exec(b.text.slice(tree.start(node), tree.end(node)))?.[1];
  if (specifier === undefined) return undefined;
  return importRow(
    w,
    node,
    { specifier, module: E.module(specifier, b.root), isTypeOnly: true },
    EVERYTHING,
    null,
    false,
  );
}

export function dynamicImport(w: Walk, call: Node, callee: string): Expr | undefined {
  const source =
    callee === "require" ? requiredBy(w, call) : callee === "import" ? loadedBy(w, call, IMPORT_MARK) : undefined;
  if (!source) return undefined;
  const whole = importRow(w, call, source, EVERYTHING, null, false);
  const user = w.tree.parent(call)!;
  if (callee === "import" ? isLoader(w, user) : isHandedOn(w, user, source))
    w.b.refer("callback", E.member(source.module, "default", Space.Value), "default", w.tree.start(call));
  return callee === "import" ? op({ name: "promise", value: whole }) : whole;
}

/** In `{ before: require("./mock") }`, no name stands for what the script exports. */
const isHandedOn = ({ tree }: Walk, user: Node, { specifier }: Source): boolean =>
  /^(arguments|pair|array)$/.test(tree.type(user)) && /^\..*(\/[^.]*|\.[cm]?[jt]s)$/.test(specifier);

/** Whoever is handed `() => import("./Page")`, as `lazy` or a router is, takes the default export. */
const isLoader = ({ tree }: Walk, fn: Node): boolean =>
  tree.type(fn) === "arrow_function" && /^(arguments|pair|variable_declarator)$/.test(tree.type(tree.parent(fn)));

/** `new URL("./job.js", import.meta.url)` names a script that a worker or another process runs. */
export function scriptUrl(w: Walk, construction: Node): void {
  const { b, tree } = w;
  const [path, base] = tree.children(tree.field(construction, "arguments"));
  const specifier = tree.text(base) === "import.meta.url" ? stringIn(tree, path) : undefined;
  if (!specifier || /^(\w+:|\/)/.test(specifier)) return;
  const user = tree.text(tree.field(tree.parent(tree.parent(construction)!), "constructor"));
  if (!user.endsWith("Worker") && !/\.[cm]?[jt]sx?(\?|$)/.test(specifier)) return;
  const module = E.module(specifier.startsWith(".") ? specifier : `./${specifier}`, b.root);
  b.import(construction, { specifier, module, isDeferred: true });
}

/** Declares the names of `const … = require("m")`, or of `require("m").x`, as imports. False for any other value. */
export function requireBinding(w: Walk, pattern: Node, valueNode: Node | undefined, declaring: Node): boolean {
  const { b, tree } = w;
  const value = unwrap(tree, valueNode);
  const property = tree.type(value) === "member_expression" ? tree.field(value, "property") : undefined;
  if (property !== undefined && tree.type(pattern) !== "identifier") return false;
  const call = property === undefined ? value : tree.field(value, "object");
  const source = tree.text(tree.field(call, "function")) === "require" ? requiredBy(w, call!) : undefined;
  if (!source) return false;
  const name = property === undefined ? EVERYTHING : tree.text(property);
  bindPattern(w, pattern, source.module, (nameNode, part) => {
    const isExport = part.kind === "member" && part.object === source.module;
    if (part !== source.module && !isExport) b.import(nameNode, source);
    const decl =
      part === source.module || isExport
        ? importAs(w, nameNode, source, isExport ? part.name : name)!
        : b.declare("import", tree.text(nameNode), { value: part, flags: Flag.Hoisted });
    exportDeclared(w, decl, declaring);
  });
  return true;
}
