/** Matches arguments to parameters, and chooses among overloads. */
import { Flag, has, type Decl, type Expr } from "../facts/model.ts";
import type { Choice, Signature } from "./calls.ts";
import type { Linker } from "./policy.ts";

const isSpread = (arg: Expr): boolean => arg.kind === "spread";

export function parameterFor(params: readonly Decl[], args: readonly Expr[], index: number): Decl | undefined {
  const arg = args[index]!;
  if (arg.kind === "spread") return undefined;
  if (arg.kind === "named") return params.find((parameter) => parameter.name === arg.name);
  for (let i = 0; i < params.length; i++) if (i === index || has(params[i]!, Flag.Rest)) return params[i];
  return undefined;
}

/** How many arguments a call must give. */
export function fewestArguments(params: readonly Decl[]): number {
  let required = 0;
  for (let i = 0; i < params.length; i++) if (!has(params[i]!, Flag.Rest | Flag.Optional)) required++;
  return required;
}

const isRest = (parameter: Decl): boolean => has(parameter, Flag.Rest);

export const mostArguments = (params: readonly Decl[]): number => (params.some(isRest) ? Infinity : params.length);

export const fitsArity = ({ params }: Signature, args: readonly Expr[]): boolean =>
  (args.length >= fewestArguments(params) && args.length <= mostArguments(params)) || args.some(isSpread);

export function firstByArity(_cx: Linker, overloads: readonly Signature[], args: readonly Expr[]): Choice {
  return { signature: overloads.find((overload) => fitsArity(overload, args)) ?? overloads[0]!, isAmbiguous: false };
}

/**
 * The overload that fits the number of arguments at the least cost. `costOf` gives `Infinity` for one that cannot take
 * the arguments. Equal costs make the choice ambiguous.
 */
export function cheapest(
  overloads: readonly Signature[],
  args: readonly Expr[],
  costOf: (overload: Signature) => number,
): Choice | undefined {
  const fitting = overloads.filter((overload) => fitsArity(overload, args));
  if (fitting.length <= 1) return fitting[0] && { signature: fitting[0], isAmbiguous: false };
  const costs = fitting.map(costOf);
  const least = Math.min(...costs);
  return { signature: fitting[costs.indexOf(least)]!, isAmbiguous: costs.indexOf(least) !== costs.lastIndexOf(least) };
}
