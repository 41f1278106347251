/** Eloquent: what a model passes on to its query, and the scopes, relations, accessors and factories behind its names. */
import type { Call } from "../../../evaluator/calls.ts";
import { evaluate, typeFrom, typeOf, valueOf } from "../../../evaluator/evaluate.ts";
import { inheritedMember, lineageOf } from "../../../evaluator/members.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import {
  anyOf,
  asInstance,
  declOf,
  firstDecl,
  firstOf,
  found,
  instanceOf,
  isTyped,
  optionsOf,
} from "../../../evaluator/values.ts";
import type { Maybe, Meaning, Typed } from "../../../evaluator/values.ts";
import { Space, has, type Decl } from "../../../facts/model.ts";
import { filled } from "../../link/arrays.ts";
import { globalNamed } from "../../link/names.ts";
import { ANYTHING, isOfClass, isSubtype, nameOfType } from "../../link/types.ts";
import { DOCUMENTED, FUNCTIONS, VIRTUAL, fullName, simpleName } from "../../vocabulary.ts";
import {
  attributesOf,
  classCalled,
  classNamedBy,
  entryOf,
  isBelow,
  methodOf,
  returnedFrom,
  settingOf,
  studly,
} from "../reading.ts";

const ELOQUENT = "Illuminate\\Database\\Eloquent\\";
export const MODEL = /^Illuminate\\Database\\Eloquent\\Model$/;
export const FACTORY = /^Illuminate\\Database\\Eloquent\\Factories\\Factory$/;
const BUILDER = /^Illuminate\\Database\\Eloquent\\Builder$/;
const RELATION = /^Illuminate\\Database\\Eloquent\\Relations\\Relation$/;
const TO_MANY = /^Illuminate\\Database\\Eloquent\\Relations\\\w*Many/;
const ATTRIBUTE = /^Illuminate\\Database\\Eloquent\\Casts\\Attribute$/;

function eloquentType(cx: Linker, { decl }: Typed, name: string, args: readonly Maybe[]): Typed | undefined {
  const type = firstDecl(globalNamed(cx, decl.file, ELOQUENT + name, Space.Type));
  return type && instanceOf(type, args);
}

const collectionOf = (cx: Linker, model: Typed): Maybe => eloquentType(cx, model, "Collection", [undefined, model]);

/** The model that a query, a relation or a factory is told to be for. */
function toldModel(cx: Linker, value: Typed, base: RegExp): Typed | undefined {
  const model = lineageOf(cx, value)
    .filter(isTyped)
    .find((type) => base.test(nameOfType(type)))?.args[0];
  return isTyped(model) && !model.decl.file.isPrelude ? model : undefined;
}

function queryOf(cx: Linker, model: Typed): Typed | undefined {
  const maker = methodOf(cx, model.decl, "newEloquentBuilder");
  const own = maker && typeOf(cx, maker);
  return isTyped(own) && !own.decl.file.isPrelude ? own : eloquentType(cx, model, "Builder", [asInstance(model)]);
}

const isMarkedScope = (method: Decl): boolean =>
  attributesOf(method, /^Illuminate\\Database\\Eloquent\\Attributes\\Scope$/).length > 0;

const isScope = (method: Decl): boolean => /^scope[A-Z]/.test(method.name) || isMarkedScope(method);

function scopeOf(cx: Linker, model: Typed | undefined, name: string): Decl | undefined {
  const namesake = methodOf(cx, model?.decl, name);
  return methodOf(cx, model?.decl, `scope${name}`) ?? (namesake && isMarkedScope(namesake) ? namesake : undefined);
}

function queryMethod(cx: Linker, query: Typed, model: Typed | undefined, name: string): Meaning {
  const known = inheritedMember(cx, query, name, FUNCTIONS);
  const scope = known ? undefined : scopeOf(cx, model, name);
  if (known || scope) return known ?? found([scope!], undefined, query);
  return /^(where|orWhere)[A-Z]/.test(name) ? inheritedMember(cx, query, "where", FUNCTIONS) : undefined;
}

/** What reading a relation as a property gives. */
function related(cx: Linker, relation: Maybe): Maybe {
  const model = isTyped(relation) ? toldModel(cx, relation, BUILDER) : undefined;
  return model && isOfClass(cx, relation, TO_MANY) ? collectionOf(cx, model) : model;
}

/** A property that no code declares is read through an accessor or a relation. A comment may give its type. */
function attribute(cx: Linker, model: Typed, name: string): Meaning {
  const declared = inheritedMember(cx, model, name, Space.Value);
  if (declared && !has(firstDecl(declared)!, VIRTUAL)) return undefined;
  const through = (method: Decl, type: Maybe): Meaning =>
    found([method], undefined, model, valueOf(cx, declared) ?? type ?? ANYTHING);
  const getter = methodOf(cx, model.decl, `get${studly(name)}Attribute`);
  if (getter) return through(getter, typeOf(cx, getter));
  const method = methodOf(cx, model.decl, name) ?? methodOf(cx, model.decl, studly(name));
  const type = method && typeOf(cx, method);
  if (isOfClass(cx, type, ATTRIBUTE)) return through(method!, undefined);
  return isOfClass(cx, type, RELATION)
    ? through(method!, related(cx, type))
    : declared
      ? undefined
      : cast(cx, model, name);
}

/** An attribute that `$casts` makes an enum of the project. */
function cast(cx: Linker, { decl }: Typed, name: string): Maybe {
  const casts = [settingOf(cx, decl, "casts"), returnedFrom(cx, decl, "casts")];
  const type = firstOf(casts, (each) => classNamedBy(cx, decl.file, entryOf(cx, each, name)));
  return type?.kind === "enum" ? instanceOf(type) : undefined;
}

export function eloquentMember(cx: Linker, object: Typed, name: string, space: number): Meaning {
  if (object.decl.bases.length === 0 && !object.decl.file.isPrelude) return undefined;
  if (space === FUNCTIONS && isOfClass(cx, object, BUILDER)) {
    const model = toldModel(cx, object, BUILDER);
    // A relation passes on what it lacks to the query of its model.
    const query = model && isOfClass(cx, object, RELATION) ? queryOf(cx, model) : undefined;
    return queryMethod(cx, object, model, name) ?? (query && inheritedMember(cx, query, name, FUNCTIONS));
  }
  if (!isOfClass(cx, object, MODEL)) return undefined;
  if (space === Space.Value) return attribute(cx, object, name);
  const own = space === FUNCTIONS ? firstDecl(inheritedMember(cx, object, name, FUNCTIONS)) : undefined;
  if (space !== FUNCTIONS || (own && !isMarkedScope(own) && !(has(own, VIRTUAL) && scopeOf(cx, object, name))))
    return undefined;
  const query = queryOf(cx, object);
  return query && queryMethod(cx, query, object, name);
}

/** `App\Models\Shop\Item` has `Database\Factories\Shop\ItemFactory`, unless it names another. */
export function factoryOf(cx: Linker, model: Decl): Decl | undefined {
  const maker = methodOf(cx, model, "newFactory");
  const made = maker && firstOf([...maker.values, ...maker.initials], (value) => declOf(evaluate(cx, value)));
  const name = fullName.of(model).replace(/^[^\\]+\\(Models\\)?/, "");
  return made ?? classCalled(cx, model.file, `Database\\Factories\\${name}Factory`);
}

function modelOfFactory(cx: Linker, factory: Typed): Typed | undefined {
  const { decl } = factory;
  const name = fullName.of(decl).replace(/^Database\\Factories\\|Factory$/g, "");
  const model =
    classNamedBy(cx, decl.file, settingOf(cx, decl, "model")) ??
    declOf(toldModel(cx, factory, FACTORY)) ??
    firstOf([`App\\Models\\${name}`, `App\\${simpleName(name)}`], (each) => classCalled(cx, decl.file, each));
  return model && instanceOf(model);
}

export function eloquentResult(cx: Linker, { expr: { callee }, named, choice }: Call): Maybe {
  if (callee.kind !== "member") return undefined;
  const fn = choice?.signature.decl;
  if (fn && named?.kind === "found" && isScope(fn) && isOfClass(cx, named.receiver, BUILDER)) return named.receiver;
  if ((fn && !fn.file.isPrelude) || !/^(factory|query|newQuery|(create|make)(One|Many)?(Quietly)?)$/.test(callee.name))
    return undefined;
  const receiver = optionsOf(evaluate(cx, callee.object)).find(isTyped);
  if (receiver && isOfClass(cx, receiver, FACTORY)) {
    const model = modelOfFactory(cx, receiver);
    // Which of the two it is depends on whether the factory was given a count.
    return model && anyOf([model, collectionOf(cx, model)]);
  }
  if (!receiver || !isOfClass(cx, receiver, MODEL)) return undefined;
  const factory = callee.name === "factory" ? factoryOf(cx, receiver.decl) : undefined;
  return factory ? instanceOf(factory) : /query$/i.test(callee.name) ? queryOf(cx, receiver) : undefined;
}

/** A scope takes the query of its model. And `: HasMany` does not say of what, but the method's code does. */
export function eloquentTypeOf(cx: Linker, decl: Decl): Maybe {
  if (decl.file.isPrelude || (decl.kind !== "method" && has(decl, DOCUMENTED))) return undefined;
  const method = decl.parent;
  if (decl.kind === "parameter" && method?.params[0] === decl && isScope(method) && isBelow(cx, method.parent, MODEL))
    return declOf(typeFrom(cx, decl.type))?.file.isPrelude === false
      ? undefined
      : queryOf(cx, instanceOf(method.parent!));
  const declared = decl.kind === "method" && decl.initials.length > 0 ? typeFrom(cx, decl.type) : undefined;
  if (!isTyped(declared) || !declared.decl.file.isPrelude || declared.decl.typeParams.length === 0) return undefined;
  if (declared.args.some((each) => filled(each))) return undefined;
  const returned = evaluate(cx, decl.initials[0]);
  return isTyped(returned) && isSubtype(cx, returned, declared) ? returned : undefined;
}
