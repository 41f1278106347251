/** Names that are written with their owner, as in `void Table::Builder::add()`. */
import { Flag, Space, isClassLike, type Decl, type Expr } from "../../facts/model.ts";
import * as E from "../../facts/expr.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { SPECIALIZATION, namespaceOf } from "../vocabulary.ts";
import { reference, templateArguments, templateParameters } from "./types.ts";
import type { Templates, Walk } from "./walk.ts";

interface WrittenName {
  readonly qualifiers: readonly Node[];
  readonly name: Node;
  /** The node that gives the name template arguments, as a specialisation does. */
  readonly specialized: Node | undefined;
}

export function writtenName(tree: Tree, whole: Node): WrittenName {
  const qualifiers: Node[] = [];
  let node = whole;
  while (tree.type(node) === "qualified_identifier" && tree.field(node, "name") !== undefined) {
    const scope = tree.field(node, "scope");
    if (scope !== undefined) qualifiers.push(scope);
    node = tree.field(node, "name")!;
  }
  const inner = tree.type(node).startsWith("template_") ? tree.field(node, "name") : undefined;
  return { qualifiers, name: inner ?? node, specialized: inner === undefined ? undefined : node };
}

interface Owner {
  /** The scope to declare the name in: the current one, or an impl of what the qualifiers name. */
  readonly scope: Decl;
  readonly qualifier: string | undefined;
  /** The `template <…>` list that belongs to the name itself. */
  readonly ownList: Node | undefined;
}

export function ownerOf(w: Walk, { qualifiers }: WrittenName, { lists }: Templates): Owner {
  const { b, tree } = w;
  if (qualifiers.length === 0) return { scope: b.scope, qualifier: undefined, ownList: lists.at(-1) };
  const qualifier = qualifiers.map((each) => tree.text(tree.field(each, "name") ?? each)).join("::");
  const scope = b.declare("impl", qualifier, { unnamed: true, flags: Flag.Lexical });
  const count = qualifiers.filter((each) => tree.type(each) === "template_type").length;
  for (const list of lists.slice(0, count)) templateParameters(w, scope, list);
  // After `template <>`, a member of one instance of a class template is specialised itself.
  const specializing = scope.typeParams.length === 0 ? lists.at(-1) : undefined;
  scope.type = b.header(scope, () =>
    qualifiers.reduce<Expr | undefined>((outer, each) => reference(w, each, Space.Type, outer), undefined),
  );
  return { scope, qualifier, ownList: lists[count] ?? specializing };
}

/** The name of the class or namespace that a scope stands for, as far as this file tells. */
export const ownerName = (scope: Decl): string =>
  scope.kind === "impl" || isClassLike(scope) ? scope.name : namespaceOf(scope);

/** Gives a declaration its template parameters, and marks it if it specialises another. */
export function templateHead(w: Walk, decl: Decl, list: Node | undefined, { specialized }: WrittenName): void {
  templateParameters(w, decl, list);
  if (specialized === undefined && (list === undefined || decl.typeParams.length > 0)) return;
  decl.flags |= SPECIALIZATION;
  decl.context = E.tuple(specialized === undefined ? [] : w.b.header(decl, () => templateArguments(w, specialized)));
}
