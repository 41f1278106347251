/** Reads the parameters and the calls of one file, for a review to compare. */
import type { CallShape, CallShapes, MadeConstructor, Parameter, SourceText } from "../schema/call-shapes.ts";
import type { Extensions } from "../schema/extensions.ts";
import { groupBy } from "../schema/group.ts";
import type { Language } from "./common/language.ts";
import { extractAs, languageFor } from "./extract.ts";
import { decodeBodies, decodeOutline } from "./facts/decode.ts";
import { isConstant } from "./facts/expr.ts";
import { Flag, has, isClassLike, isFunction, type Decl, type Reference } from "./facts/model.ts";
import { passing, takesAnyArguments } from "./facts/notes.ts";
import { languageOf } from "./registry.ts";

const ANY_MORE: Parameter = { name: "", isOptional: true, isRest: true, only: "by position", receives: undefined };
const FIELD: Parameter = { ...ANY_MORE, isOptional: false, isRest: false };

function parametersOf(fn: Decl): Parameter[] {
  const declared = fn.params.map((decl): Parameter => {
    const way = passing.of(decl);
    return {
      name: decl.name,
      isOptional: has(decl, Flag.Optional),
      isRest: has(decl, Flag.Rest) || way === "one by one",
      only: way === "by name" || way === "by position" ? way : undefined,
      receives: !has(decl, Flag.Receiver) ? undefined : has(decl, Flag.Static) ? "always" : "instance",
    };
  });
  return takesAnyArguments.of(fn) && !declared.some(({ isRest }) => isRest) ? [...declared, ANY_MORE] : declared;
}

function shapeOf({ line, col, name, source, expr, kind }: Reference, language: Language): CallShape | undefined {
  const args = kind === "call" && expr.kind === "call" ? expr.args : language.constructsWith?.(expr);
  if (!args || args.some((arg) => arg.kind === "spread")) return undefined;
  const last = args.at(-1);
  const forgiven = language.forgives?.(args) ?? [];
  return {
    ...{ line, col, name, source_id: source?.id },
    args: args.map((arg) => (arg.kind === "named" ? arg.name : "")),
    endsInFunction: language.hasTrailingFunctions === true && last?.kind === "decl" && last.decl.kind === "lambda",
    mayGiveFewer: forgiven.includes("fewer"),
    mayGiveMore: forgiven.includes("more"),
    mayCopy:
      language.constructsWith !== undefined && args.length === 1 && (last!.kind === "unknown" || !isConstant(last!)),
  };
}

export async function callShapesOf(path: string, text: string, assumed: string): Promise<CallShapes> {
  const language = languageFor(path, text, assumed);
  const { facts } = await extractAs(language, path, text);
  const { decls, nextReference } = decodeBodies(decodeOutline(path, facts.outline), facts.bodies);
  const calls: CallShape[] = [];
  for (let reference; (reference = nextReference());) {
    const shape = shapeOf(reference, language);
    if (shape) calls.push(shape);
  }
  const parameters = new Map<string, Parameter[]>();
  const defaults = new Map<string, Parameter[]>();
  const [implementations, abstracts] = [new Set<string>(), new Set<string>()];
  for (const decl of decls) {
    const size = decl && language.tupleSize?.(decl);
    if (size && decl.id)
      parameters.set(
        decl.id,
        Array.from({ length: size }, () => ({ ...FIELD })),
      );
    if (decl?.id && language.isImplementation?.(decl)) implementations.add(decl.id);
    if (decl?.id && has(decl, Flag.Abstract)) abstracts.add(decl.id);
    const takes = decl && isClassLike(decl) && !has(decl, Flag.Declaration) && language.defaultConstructor?.(decl);
    if (takes && decl.id)
      defaults.set(decl.id, takes === "nothing" ? [] : [ANY_MORE, { ...ANY_MORE, only: "by name" }]);
    const id = decl?.id ?? (decl?.kind === "constructor" ? decl.parent?.id : undefined);
    if (id !== undefined && isFunction(decl!) && !parameters.has(id)) parameters.set(id, parametersOf(decl!));
  }
  return {
    parameters,
    defaults,
    implementations,
    abstracts,
    overridesMayTakeFewer: language.overridesMayTakeFewer ?? false,
    calls,
  };
}

export async function madeConstructorsIn(
  files: readonly SourceText[],
  extensions: Extensions | undefined,
): Promise<MadeConstructor[]> {
  const made: MadeConstructor[] = [];
  for (const [name, own] of groupBy(files, ({ path, text }) => languageOf(path, extensions, text.split("\n", 1)[0])))
    if (name) made.push(...((await languageFor(own[0]!.path, own[0]!.text, name).madeConstructors?.(own)) ?? []));
  return made;
}
