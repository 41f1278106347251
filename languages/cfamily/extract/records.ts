/** Classes, structs, unions and enums. */
import type { SymbolKind } from "../../../schema/vocabulary.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, addMember, enclosing, isClassLike, isModule, type Decl, type Expr } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { SCOPED_ENUM, definitionKey } from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import { ownerName, ownerOf, templateHead, writtenName } from "./owners.ts";
import { statements } from "./statements.ts";
import { reference } from "./types.ts";
import { define, enter, isInternal, type Templates, type Walk } from "./walk.ts";

const KINDS: Readonly<Record<string, SymbolKind>> = { class_specifier: "class", enum_specifier: "enum" };

const RECORDS = new Set(["struct_specifier", "union_specifier", "class_specifier", "enum_specifier"]);

export const isRecord = (type: string): boolean => RECORDS.has(type);

/** The name that `typedef struct { … } Name;` gives to a type that has none of its own. */
export function typedefNameOf({ tree }: Walk, node: Node | undefined): Node | undefined {
  if (!isRecord(tree.type(node)) || tree.field(node, "name") !== undefined) return undefined;
  const parent = tree.parent(node!);
  if (tree.type(parent) !== "type_definition") return undefined;
  return tree.fields(parent, "declarator").find((each) => tree.type(each) === "type_identifier");
}

/** In C a type or an enumerator that is declared inside a struct belongs to the scope around it. */
const homeOf = (w: Walk, scope: Decl): Decl =>
  w.isCpp ? scope : enclosing(scope, (each) => !isClassLike(each) && each.kind !== "object")!;

/** Reads `struct Name`, with its body if it has one. `standsAlone` is for `struct Name;`. Returns the type. */
export function record(w: Walk, node: Node, templates: Templates, standsAlone: boolean = false): Expr {
  const { b, tree } = w;
  const [tag, body] = [tree.field(node, "name"), tree.field(node, "body")];
  if (body === undefined && !standsAlone) return reference(w, tag, Space.Other | (w.isCpp ? Space.Type : 0));
  const whole = tag ?? typedefNameOf(w, node);
  if (whole === undefined) return unnamedRecord(w, node, body);

  const written = writtenName(tree, whole);
  const { scope, qualifier, ownList } = ownerOf(w, written, templates);
  const parent = tree.parent(node)!;
  const isScoped = tree.type(node) === "enum_specifier" && (tree.has(node, "class") || tree.has(node, "struct"));
  const decl = define(w, KINDS[tree.type(node)] ?? "struct", written.name, node, {
    owner: scope,
    qualifier,
    body,
    outer: templates.outer ?? (tree.type(parent) === "type_definition" ? parent : undefined),
    overload: tree.text(written.specialized).replace(/\s/g, ""),
    spaces: tag === undefined ? Space.Type : Space.Type | Space.Other,
    flags: (body === undefined ? Flag.Declaration : 0) | (w.isCpp ? Flag.Lexical : 0) | (isScoped ? SCOPED_ENUM : 0),
  });
  if (tag === undefined) b.symbols.get(decl)!.end = tree.end(parent);
  templateHead(w, decl, ownList, written);
  const home = homeOf(w, scope);
  if (qualifier === undefined) enter(w, decl, home);
  const isLocal = !isModule(home) && !isClassLike(home) && qualifier === undefined;
  if (body !== undefined && !isLocal && (qualifier !== undefined || !isInternal(scope)))
    b.publish(definitionKey(ownerName(home), decl.name), decl);

  const bases = tree
    .children(tree.child(node, "base_class_clause"))
    .filter((each) => tree.type(each) !== "access_specifier");
  if (bases.length > 0) decl.bases = b.header(decl, () => bases.map((base) => reference(w, base, Space.Type)));
  if (bases.some((base) => /^(::)?testing::Test(WithParam\b|$)/.test(tree.text(base)))) {
    decl.flags |= Flag.Test;
    Object.assign(b.symbols.get(decl)!, { testRole: "suite", testFramework: "gtest" });
  }
  if (body !== undefined) members(w, decl, node, body);
  return E.decl(decl);
}

function unnamedRecord(w: Walk, node: Node, body: Node | undefined): Expr {
  const { b, tree } = w;
  if (body === undefined) return E.UNKNOWN;
  // With no variable to name it, its members are those of the scope around it.
  if (tree.type(node) !== "enum_specifier" && tree.field(tree.parent(node), "declarator") === undefined) {
    statements(w, body);
    return E.UNKNOWN;
  }
  const decl = b.declare("object", "", { flags: w.isCpp ? Flag.Lexical : 0 });
  members(w, decl, node, body);
  return E.decl(decl);
}

function members(w: Walk, decl: Decl, node: Node, body: Node): void {
  const { b, tree, access } = w;
  if (tree.type(node) === "enum_specifier") return enumerators(w, decl, body);
  w.access = decl.kind === "class" ? "private" : "public";
  b.within(decl, () => statements(w, body));
  w.access = access;
}

function enumerators(w: Walk, owner: Decl, body: Node): void {
  const { b, tree } = w;
  const type = E.decl(owner);
  for (const node of tree.children(body)) {
    const name = tree.field(node, "name");
    if (name === undefined) continue;
    const decl = define(w, "constant", name, node, { owner, type, spaces: Space.Value });
    if (owner.kind === "enum") addMember(owner, decl);
    if (!(owner.flags & SCOPED_ENUM)) enter(w, decl, homeOf(w, b.scope));
    b.within(owner, () => b.crediting(decl, () => expression(w, tree.field(node, "value"))));
  }
}
