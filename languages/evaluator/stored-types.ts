/**
 * A type as plain data, which can be kept in a table and read back by another worker or a later run.
 *
 * A `Value` points at declarations in memory. Its stored form names each by its file and its id instead, so it means the
 * same for as long as that symbol keeps its id. `Box<Item>` becomes `{ kind: "instance", symbol: [path, id], args: [{…}] }`.
 * What has no id, such as a lambda or a type parameter, cannot be named so, and is stored as not known.
 */
import type { Decl } from "../facts/model.ts";
import type { Linker } from "./policy.ts";
import { callable, external, instanceOf, staticOf, unionOf, type Maybe } from "./values.ts";

type Address = readonly [path: string, id: string];

export type StoredType =
  | null
  | { readonly kind: "instance" | "static"; readonly symbol: Address; readonly args: readonly StoredType[] }
  | { readonly kind: "function"; readonly symbol: Address; readonly receiver: StoredType }
  | { readonly kind: "external"; readonly name: string; readonly args: readonly StoredType[] }
  | { readonly kind: "tuple" | "union"; readonly items: readonly StoredType[] };

const addressOf = ({ file, id, kind }: Decl): Address | undefined =>
  id !== undefined || kind === "file" ? [file.path, id ?? ""] : undefined;

export function storeType(value: Maybe): StoredType {
  switch (value?.kind) {
    case "instance":
    case "static": {
      const symbol = addressOf(value.decl);
      return symbol ? { kind: value.kind, symbol, args: value.args.map(storeType) } : null;
    }
    case "function": {
      const symbol = addressOf(value.decls[0]!);
      return symbol ? { kind: value.kind, symbol, receiver: storeType(value.receiver) } : null;
    }
    case "external":
      return { kind: value.kind, name: value.name, args: value.args.map(storeType) };
    case "tuple":
    case "union":
      return { kind: value.kind, items: value.items.map(storeType) };
    case "package":
    case undefined:
      return null;
  }
}

/** A symbol that is gone, or that is in no outline, is not known. */
export function loadType(cx: Linker, stored: StoredType): Maybe {
  if (!stored) return undefined;
  const loadAll = (types: readonly StoredType[]): Maybe[] => types.map((type) => loadType(cx, type));
  if (stored.kind === "external") return external(stored.name, loadAll(stored.args));
  if ("items" in stored) {
    const items = loadAll(stored.items);
    return stored.kind === "union" ? unionOf(items) : { kind: "tuple", items };
  }
  const decl = cx.index.symbol(...stored.symbol);
  if (!decl) return undefined;
  if (stored.kind === "function") return callable([decl], undefined, loadType(cx, stored.receiver));
  return (stored.kind === "static" ? staticOf : instanceOf)(decl, loadAll(stored.args));
}
