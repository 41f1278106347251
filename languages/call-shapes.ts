/** Reads the parameters and the calls of one file, for a review to compare. */
import type { CallShape, CallShapes, Parameter } from "../schema/call-shapes.ts";
import type { Language } from "./common/language.ts";
import { extractAs, languageFor } from "./extract.ts";
import { decodeBodies, decodeOutline } from "./facts/decode.ts";
import { Flag, has, isFunction, type Decl, type Reference } from "./facts/model.ts";
import { passing, takesAnyArguments } from "./facts/notes.ts";

const ANY_MORE: Parameter = { name: "", isOptional: true, isRest: true, only: "by position", receives: undefined };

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

function shapeOf({ line, col, name, source, expr }: Reference, language: Language): CallShape | undefined {
  if (expr.kind !== "call" || expr.args.some(({ kind }) => kind === "spread")) return undefined;
  const last = expr.args.at(-1);
  const forgiven = language.forgives?.(expr.args) ?? [];
  return {
    ...{ line, col, name, source_id: source?.id },
    args: expr.args.map((arg) => (arg.kind === "named" ? arg.name : "")),
    endsInFunction: language.hasTrailingFunctions === true && last?.kind === "decl" && last.decl.kind === "lambda",
    mayGiveFewer: forgiven.includes("fewer"),
    mayGiveMore: forgiven.includes("more"),
  };
}

export async function callShapesOf(path: string, text: string, assumed: string): Promise<CallShapes> {
  const language = languageFor(path, text, assumed);
  const { facts } = await extractAs(language, path, text);
  const { decls, nextReference } = decodeBodies(decodeOutline(path, facts.outline), facts.bodies);
  const calls: CallShape[] = [];
  for (let reference; (reference = nextReference());) {
    const shape = reference.kind === "call" && shapeOf(reference, language);
    if (shape) calls.push(shape);
  }
  const parameters = new Map<string, Parameter[]>();
  for (const decl of decls) {
    const id = decl?.id ?? (decl?.kind === "constructor" ? decl.parent?.id : undefined);
    if (id !== undefined && isFunction(decl!) && !parameters.has(id)) parameters.set(id, parametersOf(decl!));
  }
  return { parameters, calls };
}
