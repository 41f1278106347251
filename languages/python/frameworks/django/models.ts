/**
 * The types of the ORM. Django adds to a model what its class does not show: `objects`, and an accessor for each relation
 * that points to it, such as `author.book_set`.
 *
 * A manager or a query set has its model as its first type argument. That holds for a class of the project too, though it
 * declares no type parameter: `Book.objects` is a `BookQuerySet[Book]`, and so its `get()` gives a `Book`.
 */
import { groupBy, preferring } from "../../../../schema/group.ts";
import { invoke, type Call } from "../../../evaluator/calls.ts";
import { declaredOrInferred, evaluate, typeFrom, valueOf } from "../../../evaluator/evaluate.ts";
import { nearestTo } from "../../../evaluator/foreign.ts";
import { stub } from "../../../evaluator/framework.ts";
import { inheritedMember, lineageOf, selfOf } from "../../../evaluator/members.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { isOwnType } from "../../../evaluator/slots.ts";
import { symbolOf } from "../../../evaluator/targets.ts";
import { argumentOf, isFrom, termOf, textOf, valuesOf } from "../../../evaluator/terms.ts";
import { anyOf, asInstance, asStatic, chain, external, firstOf, found } from "../../../evaluator/values.ts";
import { instanceOf, isTyped, optionsOf, unionOf } from "../../../evaluator/values.ts";
import type { Maybe, Meaning, Typed, Value } from "../../../evaluator/values.ts";
import * as E from "../../../facts/expr.ts";
import { baseNameOf, folderOf } from "../../../facts/keys.ts";
import { HOLE, Space, type CallExpr, type Decl } from "../../../facts/model.ts";
import { packageKey } from "../../vocabulary.ts";
import { ownLineage } from "../../../common/members.ts";
import { derivesFrom, isInTests, memberNamed, optionOfClass, outsideBases, ownMembers } from "./classes.ts";
import { MODEL_METHOD, fromDjango, inheritedFromDjango } from "./inherited.ts";
import { SETTINGS, setting, textsOfSetting } from "./settings.ts";
import { stubs } from "./stubs.ts";

/** Other packages have bases for models too, such as `model_utils.models.TimeStampedModel`. */
const MODEL =
  /^django\.(db\.models|contrib\.gis\.db\.models)\.(base\.)?Model$|^django\.contrib\.\w+\.\w+\.Abstract\w+$|\.models\.\w+Model$/;
const CONTRIB_MODEL = /^django\.contrib\.\w+\.models\.[A-Z]\w+$/;
const DEFAULT_USER = external("django.contrib.auth.models.User");
const RELATION = /(ForeignKey|OneToOneField|ManyToManyField)$/;
const MANAGERS = /^(objects|_default_manager|_base_manager)$/;
const REQUEST =
  /^django\.(http\.(request\.)?HttpRequest|core\.handlers\.\w+\.\wSGIRequest)$|^rest_framework\.request\.Request$/;
const CLIENT_REQUEST = /^(django|rest_framework)\.test\.\w*Client\.(get|post|put|patch|delete|head|options)$/;
const ANY_REQUEST = external("django.http.HttpRequest");
export const VIEW = /^(django\.(contrib\.\w+\.)?views|rest_framework\.(views|generics|viewsets))\./;
/** The classes that name a model in `model`, `queryset` or their `Meta`. */
export const ABOUT_MODEL = new RegExp(`${VIEW.source}|^(django|rest_framework)\\..*Model(Form|Serializer)$`);

export const isModel = (cx: Linker, type: Decl): boolean =>
  type.kind === "class" && cx.memo.cached(type, "is model", () => derivesFrom(cx, type, MODEL)) === true;

const stubbed = (cx: Linker, name: string): Decl => symbolOf(stub(cx, stubs.file, name))!;

const isRows = (cx: Linker, value: Maybe): boolean =>
  isTyped(value) && lineageOf(cx, value).some((each) => isTyped(each) && each.decl === stubbed(cx, "Rows"));

/** Tells each manager or query set among some types which model it holds. */
const holding = (cx: Linker, rows: Maybe, model: Maybe): Maybe =>
  anyOf(
    optionsOf(rows).map((each) =>
      each.kind === "instance" && isRows(cx, each) ? instanceOf(each.decl, [model]) : each,
    ),
  );

/** The classes in the places where Django looks for models, by their names in lower case. */
const classesOfModels = (cx: Linker): ReadonlyMap<string, Decl[]> =>
  cx.memo.cached(cx.project, "django models", () => {
    const packages = cx.index.published(packageKey("models")).map(({ file }) => folderOf(file.path));
    const paths = [...cx.index.filesNamed("models.py"), ...packages.flatMap((folder) => cx.index.filesIn(folder))];
    const members = paths.flatMap((path) => [...cx.index.allMembers(cx.index.file(path)!).values()].flat());
    return groupBy(
      members.filter(({ kind, bases }) => kind === "class" && bases.length > 0),
      ({ name }) => name.toLowerCase(),
    );
  }) ?? new Map();

/** The label of the application that declares a model, which is the name of its folder unless it is configured. */
export const labelOf = ({ file }: Decl): string => baseNameOf(folderOf(file.path).replace(/\/models$/, ""));

/** The model that `"Book"` or `"shop.Book"` means. */
function modelNamed(cx: Linker, from: string, written: string): Maybe {
  const [name, label] = written.toLowerCase().split(".").reverse();
  if (label === "auth" && name === "user") return DEFAULT_USER;
  const namesakes = preferring(classesOfModels(cx).get(name!) ?? [], (type) => labelOf(type) === label);
  const model = nearestTo(
    from,
    preferring(namesakes, (type) => !isInTests(type)),
  );
  return model && instanceOf(model);
}

function userModel(cx: Linker): Maybe {
  const [name] = textsOfSetting(cx, "AUTH_USER_MODEL");
  return name === undefined ? DEFAULT_USER : name.includes(HOLE) ? undefined : modelNamed(cx, "", name);
}

function relationOf(field: Decl): CallExpr | undefined {
  const [value] = field.kind === "field" ? valuesOf(field) : [];
  return value?.kind === "call" && RELATION.test(E.nameOf(value.callee)) ? value : undefined;
}

function relatedModel(cx: Linker, field: Decl, relation: CallExpr): Maybe {
  const to = argumentOf(termOf(relation), 0, "to");
  const name = textOf(cx, to);
  if (name === "self") return selfOf(cx, field.parent!);
  if (name !== undefined) return modelNamed(cx, field.file.path, name);
  const value = evaluate(cx, to?.expr);
  if (value?.kind === "external" && value.name === `${SETTINGS}.AUTH_USER_MODEL`) return userModel(cx);
  return value?.kind === "static" || value?.kind === "external" ? asInstance(value) : undefined;
}

/** The manager that a model declares under a name, or else the one that Django gives it. */
function managerOf(cx: Linker, model: Maybe): Maybe {
  const own = isOwnType(model) ? inheritedMember(cx, model, "objects", Space.Value) : undefined;
  return model && holding(cx, own ? valueOf(cx, own) : instanceOf(stubbed(cx, "Manager")), model);
}

interface Accessor {
  readonly name: string;
  readonly owner: Decl;
  readonly field: Decl;
  readonly relation: CallExpr;
}

const isToOne = ({ callee }: CallExpr): boolean => E.nameOf(callee).endsWith("OneToOneField");

/** The far ends of all relations, by the names under which the models there have them. */
const accessors = (cx: Linker): ReadonlyMap<string, Accessor[]> =>
  cx.memo.cached(cx.project, "django accessors", () => {
    const models = [...classesOfModels(cx).values()].flat().filter((type) => isModel(cx, type));
    const all = models.flatMap((owner) =>
      ownMembers(cx, owner).flatMap((field): Accessor[] => {
        const relation = relationOf(field);
        if (!relation) return [];
        const given = argumentOf(termOf(relation), undefined, "related_name")?.expr;
        const lower = owner.name.toLowerCase();
        const name = given?.kind === "named" && given.value.kind === "text" ? given.value.text : undefined;
        const spelled = name?.replace("%(class)s", lower).replace("%(app_label)s", labelOf(owner));
        return [{ name: spelled ?? (isToOne(relation) ? lower : `${lower}_set`), owner, field, relation }];
      }),
    );
    return groupBy(all, ({ name }) => name);
  }) ?? new Map();

function reverseRelation(cx: Linker, model: Value, name: string): Maybe {
  const isThis = (target: Maybe): boolean =>
    target?.kind === "external"
      ? model.kind === "external" && model.name === target.name
      : isTyped(target) &&
        isTyped(model) &&
        (ownLineage(cx, model.decl).includes(target.decl) ||
          (model.isSelf && ownLineage(cx, target.decl).includes(model.decl)));
  const pointing = (accessors(cx).get(name) ?? []).filter(({ field, relation }) =>
    isThis(relatedModel(cx, field, relation)),
  );
  // A field of a base comes once for each class that has it. The base is what they all are, unless it has only one heir.
  const end = pointing.length === 2 ? pointing.find(({ owner, field }) => owner !== field.parent) : undefined;
  const { owner, relation } = end ?? pointing[0] ?? {};
  return owner && (isToOne(relation!) ? instanceOf(owner) : managerOf(cx, instanceOf(owner)));
}

function memberOfModel(cx: Linker, model: Typed, name: string): Meaning {
  const declared = inheritedMember(cx, model, name, Space.Value);
  const instance = instanceOf(model.decl);
  if (!declared && MODEL_METHOD.test(name)) return fromDjango(cx, model, name);
  if (!declared) return MANAGERS.test(name) ? managerOf(cx, instance) : reverseRelation(cx, model, name);
  if (model.kind !== "static" || declared.kind !== "found" || declared.decls[0]!.kind !== "field") return undefined;
  const value = valueOf(cx, declared);
  const isManager = optionsOf(value).some((each) => isRows(cx, each)) && !relationOf(declared.decls[0]!);
  return isManager ? found(declared.decls, declared.env, model, holding(cx, value, instance)) : undefined;
}

function memberOfRows(cx: Linker, rows: Typed, name: string): Meaning {
  const member = inheritedMember(cx, rows, name, Space.Value);
  if (member?.kind !== "found") return undefined;
  const params = ["Rows", "QuerySet", "Manager"].map((each) => stubbed(cx, each).typeParams[0]!);
  return found(member.decls, chain(member.env, { params, args: params.map(() => rows.args[0]) }), rows);
}

/** The model that a view, a form or a serializer is about. */
export function modelOfClass(cx: Linker, type: Decl): Maybe {
  const model = evaluate(cx, optionOfClass(cx, type, "model")?.expr);
  return model?.kind === "static" || model?.kind === "external"
    ? asInstance(model)
    : modelIn(cx, evaluate(cx, optionOfClass(cx, type, "queryset")?.expr));
}

/** The model of a manager or of a query set, or that model itself. */
export const modelIn = (cx: Linker, value: Maybe): Maybe =>
  firstOf(optionsOf(value), (each) => {
    if (each.kind === "external") return CONTRIB_MODEL.test(each.name) ? each : undefined;
    if (!isTyped(each)) return undefined;
    return isRows(cx, each) ? each.args[0] : isModel(cx, each.decl) ? instanceOf(each.decl) : undefined;
  });

/** The methods of those classes that give the model. Each is an outside function with the result as its argument. */
const GIVES = "django.gives";

function memberAboutModel(cx: Linker, object: Typed, name: string): Meaning {
  if (!/^(request|object|instance|get_object|get_queryset|save)$/.test(name)) return undefined;
  if (!derivesFrom(cx, object.decl, ABOUT_MODEL) || memberNamed(cx, object.decl, name)) return undefined;
  const isView = outsideBases(cx, object.decl).some((base) => VIEW.test(base));
  if (name === "request") return isView ? ANY_REQUEST : undefined;
  const model = isView !== /^(instance|save)$/.test(name) ? modelOfClass(cx, object.decl) : undefined;
  if (!model || name === "object" || name === "instance") return model;
  return external(GIVES, [name === "get_queryset" ? managerOf(cx, model) : model]);
}

export function member(cx: Linker, object: Value, name: string): Meaning {
  if (object.kind === "external") {
    if (object.name === SETTINGS) return setting(cx, name);
    if (name === "user" && REQUEST.test(object.name)) return userModel(cx);
    if (!CONTRIB_MODEL.test(object.name)) return undefined;
    return MANAGERS.test(name) ? managerOf(cx, object) : reverseRelation(cx, object, name);
  }
  if (!isOwnType(object) || object.decl.kind !== "class" || object.decl.bases.length === 0) return undefined;
  if (isModel(cx, object.decl)) return memberOfModel(cx, object, name);
  if (object.args[0] && isRows(cx, object)) return memberOfRows(cx, object, name);
  return memberAboutModel(cx, object, name) ?? inheritedFromDjango(cx, object, name);
}

/** A manager's `filter` starts from its `get_queryset`. */
function resultOfStub(cx: Linker, method: Decl, receiver: Typed, { args }: Call): Maybe {
  if (method.name === "from_queryset") return unionOf([evaluate(cx, args[0]), receiver]);
  const narrows = method.parent === stubbed(cx, "Manager") && method.name !== "get_queryset";
  const own = narrows && memberNamed(cx, receiver.decl, "get_queryset") && invoke(cx, receiver, "get_queryset");
  return own && isRows(cx, own) ? holding(cx, own, receiver.args[0]) : undefined;
}

export function result(cx: Linker, call: Call): Maybe {
  const { callee, args } = call;
  if (callee?.kind === "function") {
    const { receiver, decls } = callee;
    if (!isTyped(receiver) || receiver.decl.kind !== "class" || !isRows(cx, receiver)) return undefined;
    if (decls[0]!.file.isPrelude) return resultOfStub(cx, decls[0]!, receiver, call);
    const own = receiver.args[0] && cx.policy.result!(cx, call);
    return own && !modelIn(cx, own) ? holding(cx, own, receiver.args[0]) : own;
  }
  const written = call.expr.callee;
  // The base of the query set is another package's.
  if (!callee && written.kind === "member" && written.name === "as_manager") return typeFrom(cx, written.object);
  if (callee?.kind !== "external") return undefined;
  if (CLIENT_REQUEST.test(callee.name)) return external("django.http.HttpResponse");
  if (callee.name === GIVES) return callee.args[0];
  if (callee.name === "django.contrib.auth.get_user_model") return asStatic(userModel(cx));
  if (/^django\.contrib\.auth\.(a?authenticate|a?get_user)$/.test(callee.name)) return userModel(cx);
  const fetched = /^(?:django\.shortcuts|rest_framework\.generics)\.a?get_(object|list)_or_404$/.exec(callee.name)?.[1];
  const model = fetched && modelIn(cx, evaluate(cx, args[0]));
  return !model ? undefined : fetched === "object" ? model : instanceOf(stubbed(cx, "QuerySet"), [model]);
}

export function typeOf(cx: Linker, decl: Decl): Maybe {
  // No code of the project calls a view, so nothing else tells what it is given.
  if (decl.kind === "parameter" && decl.name === "request" && !decl.type && !isInTests(decl))
    return declaredOrInferred(cx, decl) ?? ANY_REQUEST;
  const relation = relationOf(decl);
  if (!relation || !isFrom(cx, relation.callee, RELATION) || !isModel(cx, decl.parent!)) return undefined;
  const model = relatedModel(cx, decl, relation);
  return E.nameOf(relation.callee).endsWith("ManyToManyField") ? managerOf(cx, model) : model;
}
