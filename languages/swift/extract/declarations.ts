/** A file, its imports, and the declarations of types and extensions. */
import type { SymbolKind } from "../../../schema/vocabulary.ts";
import { bisect } from "../../../schema/bisect.ts";
import { walkChildren } from "../../common/syntax.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { Flag, Space, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import { implHeader } from "../../facts/notes.ts";
import { ROOT, type Node } from "../../syntax/tree.ts";
import { branchesOf } from "../source/conditions.ts";
import { ASSOCIATED, MANIFEST, conditionOf, importsOf, op, primaryTypes, testableImportsOf } from "../vocabulary.ts";
import { aliasKey, conformanceKey, folderKey, reexportKey } from "../vocabulary.ts";
import { expression } from "./expressions.ts";
import { functionDeclaration } from "./functions.ts";
import { annotate, define, headOf } from "./heads.ts";
import { readPackage } from "./package.ts";
import { addMemberwiseInit, enumEntry, propertyDeclaration } from "./properties.ts";
import { markHooks, markTest } from "./tests.ts";
import { constraints, nameAt, typeAfter, typeExpr, typeParameters } from "./types.ts";

function noteConditions(b: Builder): void {
  const branches = branchesOf(b.text);
  for (const { decl, nameAt } of branches.length > 0 ? b.symbols.values() : []) {
    let at = bisect(branches.length, (i) => branches[i]!.start <= nameAt) - 1;
    while (at >= 0 && branches[at]!.end < nameAt) at--;
    if (at >= 0) conditionOf.set(decl, branches[at]!.condition);
  }
}

export function extract(b: Builder): void {
  const { path, isPrelude } = b.outline;
  if (baseNameOf(path) === MANIFEST) readPackage(b);
  else if (!isPrelude) for (const name of new Set(folderOf(path).split("/"))) b.publish(folderKey(name), b.root);
  walkChildren(b, ROOT, expression);
  noteConditions(b);
}

function importDeclaration(b: Builder, node: Node): void {
  const { tree, root } = b;
  const [specifier, ...rest] = tree.children(tree.child(node, "identifier")).map((part) => nameAt(b, part));
  if (specifier === undefined) return;
  const modifiers = tree.text(tree.child(node, "modifiers"));
  const module = E.module(specifier, root);
  const name = rest.at(-1) ?? null;
  const isReexport = modifiers.includes("@_exported");
  b.import(node, { specifier, module, name, isReexport, target: name === null ? undefined : E.member(module, name) });
  importsOf.set(root, [...importsOf.of(root), specifier]);
  if (modifiers.includes("@testable")) testableImportsOf.set(root, [...testableImportsOf.of(root), specifier]);
  if (isReexport) b.publish(reexportKey(specifier), root);
}

const basesIn = (b: Builder, node: Node): Expr[] =>
  b.tree
    .children(node)
    .flatMap((part) => (b.tree.type(part) === "inheritance_specifier" ? typeExpr(b, b.tree.first(part)) : []))
    .filter((base) => base !== E.UNKNOWN);

const KINDS: Readonly<Record<string, SymbolKind>> = { struct: "struct", enum: "enum", protocol: "interface" };

function typeDeclaration(b: Builder, node: Node, keyword: string): void {
  const { tree } = b;
  const [name, body] = [tree.field(node, "name"), tree.field(node, "body")];
  if (name === undefined) return;
  const head = headOf(b, node, body, Space.Type);
  const options = { ...head, flags: head.flags | Flag.Lexical, name: nameAt(b, name) };
  const type = define(b, KINDS[keyword] ?? "class", name, node, options);
  annotate(b, type, head);
  markTest(b, type, head.decorators);
  const primary = keyword === "protocol" ? tree.children(tree.child(node, "type_parameters")) : undefined;
  if (primary?.length)
    primaryTypes.set(
      type,
      primary.map((each) => tree.text(each)),
    );
  else b.within(type, () => typeParameters(b, node));
  type.bases = b.header(type, () => basesIn(b, node));
  b.within(type, () => {
    constraints(b, node);
    expression(b, body);
  });
  if (keyword === "struct") addMemberwiseInit(b, type);
  markHooks(b, type);
}

const SUGAR: Readonly<Record<string, string>> = {
  array_type: "Array",
  dictionary_type: "Dictionary",
  optional_type: "Optional",
};

const extendedName = ({ tree }: Builder, type: Node): string =>
  SUGAR[tree.type(type)] ?? tree.text(type).replace(/<.*>|[\s`]/gs, "");

function extension(b: Builder, node: Node): void {
  const { tree } = b;
  const [written, body] = [tree.field(node, "name"), tree.field(node, "body")];
  if (written === undefined) return;
  const head = headOf(b, node, body, Space.Type);
  const name = extendedName(b, written);
  const impl: Decl = b.declare("impl", name, { unnamed: true, flags: head.flags | Flag.Lexical });
  impl.type = op({ name: "extended", type: typeExpr(b, written) });
  impl.bases = basesIn(b, node);
  implHeader.set(impl, head.signature!);
  b.relate(impl, written);
  if (impl.bases.length > 0) b.publish(conformanceKey(name.split(".").at(-1)!), impl);
  b.within(impl, () => {
    constraints(b, node);
    expression(b, body);
  });
}

/** Aliases that many types have, to meet a protocol. Nobody extends a type under such a name. */
const WITNESS = /^(Element|Index|Indices|SubSequence|Iterator|Stride|RawValue|ID|Key|Value|Input|Output|Failure|Body)$/;

function aliasDeclaration(b: Builder, node: Node, isAssociated: boolean): void {
  const name = b.tree.child(node, "type_identifier");
  if (name === undefined) return;
  const head = headOf(b, node, undefined, Space.Type);
  const flags = head.flags | (isAssociated ? ASSOCIATED : 0);
  const alias = define(b, "type", name, node, { ...head, flags, name: nameAt(b, name) });
  // What an associated type demands of others, its protocol demands.
  if (isAssociated) constraints(b, node);
  b.within(alias, () => {
    typeParameters(b, node);
    const [bound, value] = [":", "="].map((token) => typeAfter(b, node, token));
    if (bound !== undefined) alias.bases = [typeExpr(b, bound)];
    if (value !== undefined && isAssociated) alias.values = [typeExpr(b, value)];
    else if (value !== undefined) alias.type = typeExpr(b, value);
    const mayBeExtended = alias.parent === b.root || (isTypeBody(alias.parent!) && !WITNESS.test(alias.name));
    if (mayBeExtended && !isAssociated && b.tree.type(value) === "user_type")
      b.publish(aliasKey(extendedName(b, value!).split(".").at(-1)!), alias);
  });
}

/** Reads a node if it is a declaration, and tells whether it is. */
export function declaration(b: Builder, node: Node, type: string): boolean {
  const keyword = b.tree.text(b.tree.field(node, "declaration_kind"));
  if (keyword === "extension") extension(b, node);
  else if (keyword !== "") typeDeclaration(b, node, keyword);
  else if (type === "import_declaration") importDeclaration(b, node);
  else if (type === "enum_entry") enumEntry(b, node);
  else if (/^(typealias|associatedtype)_declaration$/.test(type))
    aliasDeclaration(b, node, type !== "typealias_declaration");
  else if (type.endsWith("property_declaration")) propertyDeclaration(b, node);
  else if (/(function|init|subscript|macro)_declaration$/.test(type)) functionDeclaration(b, node);
  else return type.endsWith("_declaration") || type === "modifiers";
  return true;
}
