/** Looks a name up from a scope outward, and a member in a class or a namespace. */
import { Flag, Space, has, isModule, isTypeBody, type Decl } from "../../facts/model.ts";
import { ancestorsOf, basesOf, inheritedMember, memberByLineage, memberOf, selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Maybe, Meaning, Typed, Value } from "../../evaluator/values.ts";
import { declOf, external, firstOf, found, isTyped, staticOf } from "../../evaluator/values.ts";
import { POINTER, TEMPLATE_NAME, USINGS, definitionKey, namespaceOf, outerPath } from "../vocabulary.ts";
import { remoteness, viewOf, type View } from "./view.ts";
import { declaredInView, isSureMacro, meaningAmong, namespaceIn, namespaceMember } from "./namespaces.ts";
import { memberOfGivenBase, specializationFor, withDefaultArguments } from "./templates.ts";
import { publishedInReach } from "./reach.ts";
import { undeclared } from "./undeclared.ts";
import { namedBy, withBrought } from "./usings.ts";

/** Where the names of a scope come from, in the order of look-up. */
interface Surroundings {
  readonly view: View;
  readonly classes: Typed[];
  /** Using-directives and namespace aliases inside functions. */
  readonly usings: Decl[];
  namespace: string;
  /** A class around it, or a base of one, is not known, so any name may be a member. */
  hasUnknownClass: boolean;
}

function surroundingsOf(cx: Linker, view: View, start: Decl): Surroundings {
  const around: Surroundings = { view, classes: [], usings: [], namespace: "", hasUnknownClass: false };
  let scope: Decl | undefined = start;
  for (; scope && !isModule(scope); scope = scope.parent) {
    if (!has(scope, Flag.Lexical)) continue;
    if (!isTypeBody(scope)) {
      around.usings.push(...cx.index.members(scope, USINGS));
      continue;
    }
    const written = selfOf(cx, scope);
    const self: Maybe = isTyped(written) && scope.kind === "impl" ? specializationFor(cx, written) : written;
    if (self?.kind === "package") {
      around.namespace = self.name;
      return around;
    }
    if (isTyped(self)) around.classes.push(self);
    else around.hasUnknownClass = true;
    // A member that is defined outside its class sees what surrounds the class.
    if (isTyped(self) && around.classes.length < MOST_CLASSES) scope = self.decl;
  }
  around.namespace = namespaceOf(scope);
  return around;
}

const MOST_CLASSES = 32;

/** Inside a class its own name, and those of its bases, stand for them with their template arguments. */
function classMember(cx: Linker, self: Typed, name: string, space: number): Meaning {
  const isBare = (space & (Space.Type | TEMPLATE_NAME)) === Space.Type;
  if (isBare && self.decl.name === name) return staticOf(self.decl, self.args, self.env);
  const member = inheritedMember(cx, self, name, space);
  if (member || !isBare) return member;
  const base = ancestorsOf(cx, self.decl).find((each) => isTyped(each) && each.decl.name === name);
  return isTyped(base) ? staticOf(base.decl, base.args, base.env) : undefined;
}

function inNamespaces(cx: Linker, around: Surroundings, name: string, space: number, beyondView: boolean): Meaning {
  const { view } = around;
  const { namespaces } = view;
  let opened = withBrought(namespaces, around.namespace);
  for (const using of around.usings) {
    if (using.name === name) return namespaceIn(view, namedBy(namespaces, using));
    if (using.name === "") opened.push(...withBrought(namespaces, namedBy(namespaces, using)));
  }
  for (let path = around.namespace; ; opened = withBrought(namespaces, (path = outerPath(path)))) {
    const meaning = namespaceMember(cx, view, opened, name, space, beyondView);
    if (meaning || path === "") return meaning;
  }
}

export function nameFrom(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  const view = viewOf(cx, scope.file);
  if (space & Space.Macro && space & Space.Value) {
    const macro = declaredInView(cx, view, name).find(isSureMacro);
    if (macro) return found([macro]);
  }
  const around = surroundingsOf(cx, view, scope);
  const member = firstOf(around.classes, (self) => classMember(cx, self, name, space));
  const declared = member ?? inNamespaces(cx, around, name, space, false);
  if (declared) return declared;
  const outside = firstOf(around.classes, (self) => definedOutside(cx, self, name, space));
  if (outside) return outside;
  const hasUnknownBase = ({ decl }: Typed): boolean => basesOf(cx, decl).length < decl.bases.length;
  if (around.hasUnknownClass || around.classes.some(hasUnknownBase)) return undefined;
  return (view.isOpen ? inNamespaces(cx, around, name, space, true) : undefined) ?? undeclared(cx, view, name, space);
}

export function member(cx: Linker, object: Value, name: string, space: number): Meaning {
  if (object.kind === "package") {
    const view = viewOf(cx, object.file!.file);
    const opened = withBrought(view.namespaces, object.name);
    const meaning = namespaceMember(cx, view, opened, name, space & ~Space.Macro);
    if (meaning) return meaning;
    if (object.name === "") return undeclared(cx, view, name, space);
    if (/^std\b/.test(object.name) || !view.namespaces.declared.has(object.name))
      return external(`${object.name}.${name}`);
    return view.isOpen ? namespaceMember(cx, view, opened, name, space, true) : undefined;
  }
  if (object.kind === "external" && object.name === POINTER) return memberOf(cx, object.args[0], name, space);
  if (!isTyped(object)) return memberByLineage(cx, object, name, space);
  const specialized = specializationFor(cx, object);
  if (!specialized) return undefined;
  const type = withDefaultArguments(cx, specialized);
  const wanted = space & ~Space.Macro;
  const inherited = memberByLineage(cx, type, name, wanted) ?? memberOfGivenBase(cx, type, name, wanted);
  return inherited?.kind === "found" ? inherited : (definedOutside(cx, type, name, wanted) ?? inherited);
}

/** A member that a header's macro declares is not seen in its class, but its definition names that class. */
function definedOutside(cx: Linker, type: Typed, name: string, space: number): Meaning {
  if (type.decl.file.isPrelude || type.decl.file.language !== "cpp" || !(space & Space.Value)) return undefined;
  const decls = publishedInReach(cx, type.decl.file, definitionKey(type.decl.name, name)).filter(
    ({ parent, spaces }) => spaces & space && parent!.kind === "impl" && declOf(selfOf(cx, parent!)) === type.decl,
  );
  return decls.length > 0 ? found(decls, undefined, type) : undefined;
}

export function ownMember(cx: Linker, scope: Decl, name: string, space: number): Meaning {
  const members = cx.index.members(scope, name);
  const surestFirst = members.length > 1 ? members.toSorted((a, b) => remoteness(a) - remoteness(b)) : members;
  return meaningAmong(cx, surestFirst, space);
}
