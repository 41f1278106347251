/** The namespaces that a file sees, and what its using-directives and namespace aliases say of them. */
import { firstOf } from "../../evaluator/values.ts";
import { NONE, addTo, type Decl } from "../../facts/model.ts";
import { joinPath, namespaceOf, namespacePath, outerPath } from "../vocabulary.ts";

/** All by their paths. */
export interface Namespaces {
  readonly declared: Set<string>;
  /** Those that the using-directives in each one bring in. */
  readonly brought: Map<string, string[]>;
  /** What each alias stands for. */
  readonly aliases: Map<string, string>;
}

/** The namespace that a path is, or is an alias of. */
export const namespaceAt = ({ aliases, declared }: Namespaces, path: string): string | undefined =>
  aliases.get(path) ?? (declared.has(path) ? path : undefined);

/** A namespace and all that its using-directives bring in. */
export function withBrought({ brought }: Namespaces, path: string): string[] {
  const paths = [path];
  for (let i = 0; i < paths.length && brought.size > 0; i++)
    for (const other of brought.get(paths[i]!) ?? NONE) if (!paths.includes(other)) paths.push(other);
  return paths;
}

/** The namespace that a directive names. It reads the text, since a look-up of names would need the directives. */
export function namedBy(namespaces: Namespaces, using: Decl): string {
  const inner = (outer: string, name: string): string | undefined =>
    firstOf(withBrought(namespaces, outer), (each) => namespaceAt(namespaces, joinPath(each, name)));
  const [first = "", ...rest] = namespacePath.of(using).split("::");
  let start = first === "" ? "" : undefined;
  for (let outer = namespaceOf(using); start === undefined; outer = outerPath(outer))
    start = inner(outer, first) ?? (outer === "" ? first : undefined);
  return rest.reduce((outer, name) => (name === "" ? outer : (inner(outer, name) ?? joinPath(outer, name))), start);
}

export function applyUsing(namespaces: Namespaces, using: Decl): void {
  const path = namedBy(namespaces, using);
  if (using.name === "") addTo(namespaces.brought, namespaceOf(using), path);
  else namespaces.aliases.set(joinPath(namespaceOf(using), using.name), path);
}
