/** Getters and setters that a framework calls by reflection, as it turns objects into JSON, rows or settings and back. */
import { everyMember } from "../../common/members.ts";
import { typeOf } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { selfOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Maybe } from "../../evaluator/values.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import { Flag, has, type Decl } from "../../facts/model.ts";
import { annotationsOf, ownLineage } from "./annotations.ts";

const MOST_TYPES = 200;

const isAccessor = ({ kind, name, params, id }: Decl): boolean =>
  kind === "method" &&
  id !== undefined &&
  (params.length === 1 ? /^set[A-Z]/ : /^(get|is)[A-Z]/).test(name) &&
  params.length < 2;

/** What some methods take and give. */
export const typesOf = (cx: Linker, methods: readonly Decl[]): Maybe[] =>
  methods.flatMap((method) => [method, ...method.params]).map((decl) => typeOf(cx, decl));

/** Makes entry points of the accessors of some types, and of the types that those hold. */
export function exposeProperties(w: Wiring, types: readonly Maybe[], reason: string): void {
  const { cx } = w;
  const seen = new Set<Decl>();
  function add(type: Maybe): void {
    if (!type || !("args" in type)) return;
    for (const decl of ownLineage(cx, type)) if (decl.kind === "class" && seen.size < MOST_TYPES) seen.add(decl);
    type.args.forEach(add);
  }
  types.forEach(add);
  for (const type of seen)
    for (const member of everyMember(cx, type).filter((each) => !has(each, Flag.Static))) {
      if (isAccessor(member)) w.entry(member, reason);
      if (isAccessor(member) || member.kind === "field") add(typeOf(cx, member));
    }
}

const STORED =
  /^((javax|jakarta)\.persistence\.(Entity|Embeddable|MappedSuperclass)|org\.springframework\.data\.[\w.]+\.(Document|Table))$/;
const SETTINGS = /^org\.springframework\.[\w.]+\.ConfigurationProperties$/;
const CONSTRAINT = /^(javax|jakarta)\.validation\.Constraint$/;
const MAPPER = /^org\.mapstruct\.Mapper$/;

function readType(type: Decl, w: Wiring): void {
  const { cx } = w;
  const is = (names: RegExp): boolean => annotationsOf(cx, type, names).length > 0;
  if (type.decorators.length === 0) return;
  if (is(STORED)) exposeProperties(w, [selfOf(cx, type)], "a property that is stored");
  if (is(SETTINGS))
    exposeProperties(
      w,
      [type.kind === "method" ? typeOf(cx, type) : selfOf(cx, type)],
      "a property that settings fill",
    );
  if (type.kind === "interface" && is(CONSTRAINT))
    for (const element of everyMember(cx, type))
      if (/^(message|groups|payload)$/.test(element.name)) w.entry(element, "read by the validator");
  if (!is(MAPPER)) return;
  const methods = everyMember(cx, type).filter((each) => each.kind === "method" && !has(each, Flag.Private));
  for (const method of methods) w.entry(method, "MapStruct's generated code may call it");
  exposeProperties(w, typesOf(cx, methods), "a property that MapStruct copies");
}

export const properties: Framework = {
  name: "java-beans",
  signs: { imports: /^((javax|jakarta)\.(persistence|validation)|org\.(springframework|mapstruct))\b/ },
  definition: readType,
};
