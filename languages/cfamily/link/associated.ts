/** Argument-dependent look-up: `swap(a, b)` finds `geo::swap` with no `using`, if `a` is of a type in `geo`. */
import { Space, isFunction } from "../../facts/model.ts";
import { joined } from "../../evaluator/lists.ts";
import { ancestorsOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { found, isTyped, type Maybe, type Meaning } from "../../evaluator/values.ts";
import { namespaceOf } from "../vocabulary.ts";
import { namespaceMember } from "./namespaces.ts";
import { withBrought } from "./usings.ts";
import type { View } from "./view.ts";

/** The namespaces of a value's type, its bases and its template arguments. */
function associatedNamespaces(cx: Linker, value: Maybe, into: Set<string>): void {
  if (value?.kind !== "instance" && value?.kind !== "external") return;
  for (const arg of value.args) associatedNamespaces(cx, arg, into);
  if (value.kind === "external" || value.decl.kind === "type_parameter") return;
  into.add(namespaceOf(value.decl));
  for (const each of ancestorsOf(cx, value.decl)) if (isTyped(each)) into.add(namespaceOf(each.decl));
}

/** What a bare name finds, together with the functions of that name in the namespaces of the arguments. */
export function withArgumentLookUp(
  cx: Linker,
  view: View,
  name: string,
  named: Meaning,
  args: readonly Maybe[],
): Meaning {
  const namespaces = new Set<string>();
  for (let i = 0; i < args.length; i++) associatedNamespaces(cx, args[i], namespaces);
  if (namespaces.size === 0) return named;
  const paths = [...namespaces];
  const others = cx.memo.cachedIn(view.root, `#associated ${paths.join()}`, name, () => {
    const opened = paths.flatMap((path) => withBrought(view.namespaces, path));
    return namespaceMember(cx, view, opened, name, Space.Value);
  });
  if (others?.kind !== "found" || !isFunction(others.decls[0]!)) return named;
  return named?.kind === "found" ? found(joined(cx, named.decls, others.decls)) : others;
}
