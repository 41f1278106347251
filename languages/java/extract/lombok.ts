/**
 * Declares what Lombok adds to a class as it is compiled. All of that follows from the class's own file.
 *
 * A generated member is no symbol, since it has no text. It stands for what it is made from: `order.getTotal()` and
 * `Order.builder().total(3)` refer to the field `total`, and `build()` to the class, or to the constructor that it runs.
 */
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, Space, WILDCARD, has, isFunction, type Decl, type Expr } from "../../facts/model.ts";
import { CONSTRUCTOR, FINAL, INITIALIZED, METHODS } from "../vocabulary.ts";
import { annotationName, annotationType, attributeOf, opOf } from "../vocabulary.ts";

const LOGGERS = ["Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "JBossLog", "Flogger", "CustomLog"];

/** Whether a dotted name begins with `lombok`. */
function isInLombok(expr: Expr | undefined): boolean {
  if (expr?.kind === "member" && expr.object.kind !== "module") return isInLombok(expr.object);
  const op = opOf(expr);
  return op?.name === "contents" ? isInLombok(op.container) : E.nameOf(expr) === "lombok";
}

function isLombok({ file: { root } }: Decl, type: Expr): boolean {
  const imports = type.kind === "name" ? (root.members?.get(type.name) ?? root.members?.get(WILDCARD)) : undefined;
  return imports ? imports.some(({ values }) => isInLombok(values[0])) : isInLombok(type);
}

const marked = (decl: Decl, ...names: string[]): Expr | undefined =>
  decl.decorators.find((each) => names.includes(annotationName(each)) && isLombok(decl, annotationType(each)));

function option(annotation: Expr | undefined, ...names: string[]): string | undefined {
  const value = attributeOf(annotation, ...names);
  return value?.kind === "text" ? value.text : undefined;
}

const capitalized = (name: string): string => name.replace(/^./, (first) => first.toUpperCase());

/** A method that is written by hand, with as many parameters, keeps Lombok from adding its own. */
function generate(
  b: Builder,
  owner: Decl,
  name: string,
  from: Decl,
  type: Expr | undefined,
  params: readonly Param[] = [],
  flags: number = 0,
): void {
  const isWritten = (other: Decl): boolean => other.kind === "method" && other.params.length === params.length;
  if (owner.members?.get(name)?.some(isWritten)) return;
  const method = b.declare(name === CONSTRUCTOR ? "constructor" : "method", name, {
    owner,
    type,
    flags,
    spaces: METHODS,
  });
  method.context = E.decl(from);
  for (const { type } of params) b.parameter("", { owner: method, type });
}

type Param = Pick<Decl, "type">;

/** A field's name without the prefix that `@Accessors` names. */
function bareName({ name }: Decl, accessors: Expr | undefined): string {
  const prefixes = attributeOf(accessors, "prefix");
  for (const prefix of prefixes?.kind === "tuple" ? prefixes.items : [prefixes])
    if (prefix?.kind === "text" && name.startsWith(prefix.text))
      return name.slice(prefix.text.length).replace(/^./, (first) => first.toLowerCase());
  return name;
}

function addAccessors(b: Builder, type: Decl, field: Decl): void {
  const isWanted = (own: string, ...bundles: string[]): boolean => {
    const annotation =
      marked(field, own) ?? (has(field, Flag.Static) ? undefined : (marked(type, own) ?? marked(type, ...bundles)));
    return annotation !== undefined && E.nameOf(attributeOf(annotation, "value")) !== "NONE";
  };
  const accessors = marked(field, "Accessors") ?? marked(type, "Accessors");
  const isFluent = option(accessors, "fluent") === "true";
  const isFlag = field.type?.kind === "builtin" && field.type.name === "boolean";
  const name = bareName(field, accessors);
  const stem = capitalized(isFlag ? name.replace(/^is(?=\p{Lu})/u, "") : name);
  const flags = field.flags & Flag.Static;
  if (isWanted("Getter", "Data", "Value"))
    generate(b, type, isFluent ? name : (isFlag ? "is" : "get") + stem, field, field.type, [], flags);
  // A `lombok.config` can make setters chain. Where they do not, nothing is called on their result.
  if (isWanted("Setter", "Data") && !has(field, FINAL))
    generate(b, type, isFluent ? name : `set${stem}`, field, E.self(type), [field], flags);
  if (isWanted("With", "Wither")) generate(b, type, `with${stem}`, field, E.self(type), [field]);
}

function addConstructors(b: Builder, type: Decl, fields: readonly Decl[]): void {
  const areFinal = marked(type, "Value") || option(marked(type, "FieldDefaults"), "makeFinal") === "true";
  const isFinal = (field: Decl): boolean => has(field, FINAL) || (!!areFinal && !marked(field, "NonFinal"));
  const all = fields.filter((field) => !(isFinal(field) && has(field, INITIALIZED)) || marked(field, "Default"));
  const required = fields.filter((field) => !has(field, INITIALIZED) && (isFinal(field) || marked(field, "NonNull")));
  const add = (annotation: Expr | undefined, params: readonly Decl[]): void => {
    if (annotation) generate(b, type, CONSTRUCTOR, type, undefined, params);
    const factory = option(annotation, "staticName", "staticConstructor");
    if (factory) generate(b, type, factory, type, E.decl(type), params, Flag.Static);
  };
  add(marked(type, "NoArgsConstructor"), []);
  add(marked(type, "AllArgsConstructor"), all);
  add(marked(type, "RequiredArgsConstructor"), required);
  if (!type.members?.has(CONSTRUCTOR)) add(marked(type, "Value", "Data"), marked(type, "Value") ? all : required);
}

const singularOf = (plural: string): string =>
  plural.replace(/ies$/, "y").replace(/(?<=ss|[cs]h|x|tus)es$|(?<!s)s$/, "");

/** `maker` is the class, or the constructor or method that has the annotation, and `parts` its fields or parameters. */
function addBuilder(b: Builder, type: Decl, maker: Decl, parts: readonly Decl[]): void {
  const annotation = marked(maker, "Builder", "SuperBuilder");
  if (!annotation) return;
  const made = maker.kind === "method" ? maker.type : E.decl(type);
  const name =
    option(annotation, "builderClassName") ?? `${E.nameOf(made && E.withoutArguments(made)) || type.name}Builder`;
  const builder =
    type.members?.get(name)?.find(({ kind }) => kind === "class") ??
    b.declare("class", name, { owner: type, spaces: Space.Type, flags: Flag.Static });
  const base = annotationName(annotation) === "SuperBuilder" && type.bases[0] && E.withoutArguments(type.bases[0]);
  if (base && builder.bases.length === 0) builder.bases = [E.member(base, `${E.nameOf(base)}Builder`, Space.Type)];

  const prefix = option(annotation, "setterPrefix");
  const self = E.self(builder);
  for (const part of parts) {
    const add = (name: string, params: readonly Param[]): void =>
      generate(b, builder, prefix ? prefix + capitalized(name) : name, maker === type ? part : maker, self, params);
    const own = bareName(part, marked(type, "Accessors"));
    add(own, [part]);
    const singular = marked(part, "Singular");
    if (!singular || part.type?.kind !== "generic") continue;
    add(
      option(singular, "value") ?? singularOf(own),
      part.type.args.map((type) => ({ type })),
    );
    generate(b, builder, `clear${capitalized(own)}`, maker === type ? part : maker, self);
  }
  generate(b, builder, option(annotation, "buildMethodName") ?? "build", maker, made);
  generate(b, type, option(annotation, "builderMethodName") ?? "builder", type, E.decl(builder), [], Flag.Static);
  if (option(annotation, "toBuilder") === "true") generate(b, type, "toBuilder", type, E.decl(builder));
}

export function addGeneratedMembers(b: Builder, type: Decl): void {
  const members = [...(type.members?.values() ?? [])].flat();
  const fields = members.filter(({ kind }) => kind === "field" || kind === "constant");
  const ofInstances = fields.filter((field) => field.kind === "field" && !has(field, Flag.Static));
  for (const field of fields) if (field.kind === "field" || has(field, Flag.Static)) addAccessors(b, type, field);
  addConstructors(b, type, ofInstances);
  addBuilder(b, type, type, ofInstances);
  for (const member of members.filter(isFunction)) addBuilder(b, type, member, member.params);
  if (marked(type, ...LOGGERS))
    b.declare("field", "log", { owner: type, type: E.builtin("Logger"), spaces: Space.Value });
}
