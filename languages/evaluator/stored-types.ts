/**
 * A type as plain data, which another worker or a later run can read back.
 *
 * A `Value` points at declarations in memory. Its stored form names each by its file and its address instead, so it
 * means the same for as long as that declaration keeps its name. `Box<Item>` becomes
 * `{ kind: "instance", at: [path, id], args: [{ … }] }`.
 *
 * A lambda or an object literal inside a function is in no outline, so no other file could load it. Its stored form
 * therefore says all that others may ask of it, and comes back as a stand-in with just those parameters or members.
 */
import {
  Flag,
  NONE,
  PRELUDE_FOLDER,
  Space,
  addMember,
  has,
  newDecl,
  type Decl,
  type DeclKind,
} from "../facts/model.ts";
import { note, takesAnyArguments } from "../facts/notes.ts";
import { evaluate, typeOf, valueOf } from "./evaluate.ts";
import { memberOf } from "./members.ts";
import type { Linker } from "./policy.ts";
import {
  callable,
  external,
  instanceOf,
  isTyped,
  optionsOf,
  staticOf,
  unionOf,
  type Maybe,
  type Typed,
} from "./values.ts";

export type Location = readonly [path: string, address: string];

/** A function that is in no outline. */
interface Sketch {
  readonly kind: DeclKind;
  readonly isSymbol: boolean;
  readonly isVariadic: boolean;
  readonly params: readonly (readonly [name: string, flags: number])[];
  readonly result: StoredType;
}

export type StoredType =
  | null
  | { readonly kind: "instance" | "static"; readonly at: Location; readonly args: readonly StoredType[] }
  | { readonly kind: "function"; readonly at: Location; readonly receiver: StoredType; readonly sketch?: Sketch }
  | { readonly kind: "object"; readonly path: string; readonly members: readonly (readonly [string, StoredType])[] }
  | { readonly kind: "external"; readonly name: string; readonly args: readonly StoredType[] }
  | { readonly kind: "tuple" | "union"; readonly items: readonly StoredType[] };

/** What lies deeper in a type than this is not stored, so that no type can grow from round to round. */
const MOST_DEPTH = 3;
const MOST_MEMBERS = 24;

/** Of a stand-in, or of one of its members: its type, or a function's result, as JSON. */
const sketchedType = note<string | undefined>("sketch", undefined);

export function storeType(cx: Linker, value: Maybe, depth: number = 0): StoredType {
  if (!value || value.kind === "package" || depth > MOST_DEPTH) return null;
  const storeAll = (values: readonly Maybe[], at: number = depth + 1): StoredType[] =>
    values.map((each) => storeType(cx, each, at));
  if (value.kind === "external") return { kind: "external", name: value.name, args: storeAll(value.args) };
  if ("items" in value)
    return { kind: value.kind, items: storeAll(value.items, value.kind === "union" ? depth : depth + 1) };
  const decl = value.kind === "function" ? value.decls.at(-1)! : value.decl;
  if (decl.kind === "type_parameter") return null;
  const isLoadable = cx.index.isInOutline(decl);
  if (value.kind !== "function" && !isLoadable) return decl.kind === "object" ? storeObject(cx, value, depth) : null;
  const at = [decl.file.path, cx.index.addressOf(decl)] as const;
  if (value.kind !== "function") return { kind: value.kind, at, args: storeAll(value.args) };
  const isBound = decl.params[0] !== undefined && has(decl.params[0], Flag.Receiver);
  const receiver = isBound ? storeType(cx, value.receiver, MOST_DEPTH) : null;
  return { kind: "function", at, receiver, ...(!isLoadable && { sketch: sketchOf(cx, decl, depth) }) };
}

const sketchOf = (cx: Linker, fn: Decl, depth: number): Sketch => ({
  kind: fn.kind,
  isSymbol: fn.id !== undefined,
  isVariadic: takesAnyArguments.of(fn),
  params: fn.params.map(({ name, flags }) => [name, flags]),
  result: ofProject(storeType(cx, typeOf(cx, fn), depth + 2)),
});

function storeObject(cx: Linker, object: Typed, depth: number): StoredType {
  const names = namesIn(cx, object).slice(0, MOST_MEMBERS);
  const typeOfMember = (name: string): Maybe => valueOf(cx, memberOf(cx, object, name, Space.Value));
  const members = names.map((name) => [name, storeType(cx, typeOfMember(name), depth + 1)] as const);
  return { kind: "object", path: object.decl.file.path, members };
}

/** The names of a literal's members, and of those that are spread into it. */
function namesIn(cx: Linker, { decl }: Typed): string[] {
  const spread = decl.values.flatMap((value) => optionsOf(evaluate(cx, value))).filter(isTyped);
  const owners = [decl, ...spread.map((each) => each.decl).filter(({ kind }) => kind === "object")];
  return [...new Set(owners.flatMap((owner) => [...cx.index.allMembers(owner).keys()]))];
}

/** A type without the parts that lead to nothing of the project's; null if that is all of it. */
export function ofProject(type: StoredType): StoredType {
  if (!type || type.kind === "external") return null;
  if (type.kind === "function") return type.at[0].startsWith(PRELUDE_FOLDER) ? null : type;
  if (type.kind === "object") {
    const members = type.members.map(([name, member]) => [name, ofProject(member)] as const).filter(([, each]) => each);
    return members.length > 0 ? { ...type, members } : null;
  }
  if ("items" in type) {
    const items = type.items.map(ofProject);
    return items.some(Boolean) ? { kind: type.kind, items } : null;
  }
  const args = type.args.map(ofProject);
  if (args.some(Boolean)) return { ...type, args };
  return type.at[0].startsWith(PRELUDE_FOLDER) ? null : { ...type, args: NONE };
}

/** A declaration that is gone is not known. */
export function loadType(cx: Linker, stored: StoredType): Maybe {
  if (!stored) return undefined;
  const loadAll = (types: readonly StoredType[]): Maybe[] => types.map((type) => loadType(cx, type));
  switch (stored.kind) {
    case "external":
      return external(stored.name, loadAll(stored.args));
    case "tuple":
      return { kind: "tuple", items: loadAll(stored.items) };
    case "union":
      return unionOf(loadAll(stored.items));
    case "object": {
      const object = standIn(cx, "object", stored.path, "", null);
      for (const [name, type] of object ? stored.members : NONE)
        addMember(object!, partOf(object!, "field", name, type));
      return object && instanceOf(object);
    }
    case "function": {
      const fn = stored.sketch ? sketched(cx, stored.at, stored.sketch) : cx.index.declarationAt(...stored.at);
      return fn && callable([fn], undefined, loadType(cx, stored.receiver));
    }
    default: {
      const decl = cx.index.declarationAt(...stored.at);
      return decl && (stored.kind === "static" ? staticOf : instanceOf)(decl, loadAll(stored.args));
    }
  }
}

function partOf(parent: Decl, kind: DeclKind, name: string, type: StoredType): Decl {
  const decl = newDecl(kind, name, parent.file, parent);
  sketchedType.set(decl, JSON.stringify(type));
  return decl;
}

function standIn(cx: Linker, kind: DeclKind, path: string, address: string, type: StoredType): Decl | undefined {
  const root = cx.index.file(path);
  const decl = root && partOf(root, kind, "", type);
  if (decl) cx.index.standIn(decl, address);
  return decl;
}

function sketched(cx: Linker, [path, address]: Location, sketch: Sketch): Decl | undefined {
  const fn = standIn(cx, sketch.kind, path, address, sketch.result);
  if (!fn) return undefined;
  fn.id = sketch.isSymbol ? address : undefined;
  fn.params = sketch.params.map(([name, flags]) => ({ ...partOf(fn, "parameter", name, null), flags }));
  takesAnyArguments.set(fn, sketch.isVariadic);
  return fn;
}

export const isStandIn = (decl: Decl): boolean => sketchedType.of(decl) !== undefined;

export const typeOfStandIn = (cx: Linker, decl: Decl): Maybe =>
  loadType(cx, JSON.parse(sketchedType.of(decl)!) as StoredType);
