/** The members that the compiler adds, and the names by which Java knows Kotlin's declarations. */
import { standardType } from "../../common/syntax.ts";
import * as E from "../../facts/expr.ts";
import { baseNameOf } from "../../facts/keys.ts";
import { Flag, Space, addMember, enclosing, has, isClassLike, isTypeBody, type Decl } from "../../facts/model.ts";
import { METHODS, packageName, typeKey } from "../../java/vocabulary.ts";
import {
  DATA,
  JVM_ONLY,
  OBJECT,
  OVERRIDE,
  companionName,
  facadeName,
  memberKey,
  receiverParameter,
  topLevelKey,
} from "../vocabulary.ts";
import type { Walk } from "./walk.ts";

/** The name that `@JvmName` gives, at a site such as `get:`. */
function jvmName(annotations: readonly string[], site: string): string | undefined {
  const pattern = new RegExp(`^@${site}(?:kotlin\\.jvm\\.)?JvmName\\((?:name ?= ?)?"(.+)"`);
  return annotations.map((text) => pattern.exec(text)?.[1]).find(Boolean);
}

const capitalized = (name: string): string => name.replace(/^./, (first) => first.toUpperCase());

export function nameFacade({ b }: Walk, annotations: readonly string[]): void {
  const stem = baseNameOf(b.outline.path).replace(/\.kts?$/, "");
  facadeName.set(b.root, jvmName(annotations, "file:") ?? `${capitalized(stem).replace(/\W/g, "_")}Kt`);
}

/** Lets other files find a function or a property, or Java a name that it has for one. */
export function publish({ b }: Walk, decl: Decl, name: string = decl.name): void {
  if (b.outline.isPrelude || has(decl, Flag.Private)) return;
  const isMember = b.symbols.has(decl) && !enclosing(decl.parent, (scope) => scope !== b.root && !isClassLike(scope));
  if (decl.parent !== b.root) {
    const isNew = isMember && !receiverParameter(decl) && !b.outline.published.has(memberKey(name));
    return isNew ? b.publish(memberKey(name), b.root) : undefined;
  }
  const facade = typeKey(packageName.of(b.root), facadeName.of(b.root));
  if (!b.outline.published.has(facade)) b.publish(facade, b.root);
  b.publish(topLevelKey(packageName.of(b.root), name), decl);
}

/** Java finds a static member of a companion in the class around that. */
function makeStatic(decl: Decl, name: string): void {
  const owner = decl.parent!;
  if (owner.parent && companionName.of(owner.parent) === owner.name) addMember(owner.parent, decl, name);
}

const isMarked = (annotations: readonly string[], name: string): boolean =>
  annotations.some((text) => text.endsWith(name));

export function exposeFunction(w: Walk, fn: Decl, annotations: readonly string[]): void {
  const name = jvmName(annotations, "") ?? fn.name;
  if (name !== fn.name) {
    addMember(fn.parent!, fn, name);
    publish(w, fn, name);
  }
  if (isMarked(annotations, "JvmStatic")) makeStatic(fn, name);
}

/** A method that is no symbol, and whose calls lead to what it is made from. */
function generated({ b }: Walk, owner: Decl, name: string, from: Decl, flags: number): Decl {
  const method = b.declare("method", name, { owner, flags, spaces: METHODS });
  method.context = E.decl(from);
  return method;
}

export function exposeProperty(w: Walk, property: Decl, isMutable: boolean, annotations: readonly string[]): void {
  const { b } = w;
  const { name, params, parent } = property;
  if (has(property, Flag.Private) || b.outline.isPrelude || !(parent === b.root || isTypeBody(parent!))) return;
  if (property.kind === "constant" || isMarked(annotations, "JvmField")) return makeStatic(property, name);
  const stem = /^is\P{Ll}/u.test(name) ? name.slice(2) : undefined;
  const accessor = (site: string, usual: string): Decl => {
    const flags = JVM_ONLY | (property.flags & (Flag.Abstract | OVERRIDE));
    const method = generated(w, parent!, jvmName(annotations, site) ?? usual, property, flags);
    method.params = params;
    publish(w, method);
    if (isMarked(annotations, "JvmStatic")) makeStatic(method, method.name);
    return method;
  };
  accessor("get:", stem ? name : `get${capitalized(name)}`).values = [E.decl(property)];
  if (!isMutable) return;
  const setter = accessor("set:", `set${stem ?? capitalized(name)}`);
  b.within(setter, () => b.parameter("", { type: property.type }));
}

export function addGeneratedMembers(w: Walk, type: Decl, primary: Decl): void {
  const { b } = w;
  const self = E.generic(
    E.decl(type),
    type.typeParams.map((each) => E.decl(each)),
  );
  if (has(type, OBJECT))
    b.declare("field", "INSTANCE", { owner: type, type: self, flags: JVM_ONLY, spaces: Space.Value });
  if (type.kind === "enum")
    b.declare("field", "entries", {
      owner: type,
      type: standardType("List", self),
      flags: Flag.Static,
      spaces: Space.Value,
    });
  if (!has(type, DATA) || has(type, OBJECT)) return;
  const copy = generated(w, type, "copy", type, 0);
  copy.type = self;
  b.within(copy, () => {
    for (const { name, type, flags } of primary.params) b.parameter(name, { type, flags: flags | Flag.Optional });
  });
}
