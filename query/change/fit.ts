/** Whether the arguments of a call fit a list of parameters, by their number and their names. */
import type { CallShape, Parameter } from "../../schema/call-shapes.ts";
import { counted } from "../core/text.ts";

export interface Mismatch {
  /** Reads on after "The call". */
  readonly problem: string;
  /** False where the language may let it pass. */
  readonly isCertain: boolean;
}

export function mismatchOf(
  parameters: readonly Parameter[],
  call: Pick<CallShape, "args" | "endsInFunction" | "mayGiveFewer" | "mayGiveMore">,
): Mismatch | undefined {
  const { args, endsInFunction } = call;
  const last = parameters.at(-1);
  const isTrailing = endsInFunction && last !== undefined && !last.isRest && !args.includes(last.name || " ");
  const given = new Set<Parameter>(isTrailing ? [last] : []);
  const byPosition = parameters.filter((parameter) => parameter.only !== "by name" && !given.has(parameter));
  const certain = (problem: string): Mismatch => ({ problem, isCertain: true });
  let next = 0;
  for (const name of isTrailing ? args.slice(0, -1) : args) {
    const isNamed = (each: Parameter): boolean => each.name === name && each.only !== "by position";
    const parameter = name
      ? (parameters.find(isNamed) ?? parameters.find(({ isRest, only }) => isRest && only === "by name"))
      : byPosition[next];
    if (!parameter && name) return certain(`gives ${name}, which is no parameter`);
    if (!parameter) {
      const most = byPosition.length + Number(isTrailing);
      const how = parameters.some(({ only }) => only === "by name") ? " by position" : "";
      const count = how ? args.filter((each) => !each).length : args.length;
      return {
        problem: `gives ${counted(count, "argument")}${how}, and it takes ${most}`,
        isCertain: !call.mayGiveMore,
      };
    }
    if (given.has(parameter) && !parameter.isRest) return certain(`gives ${parameter.name} twice`);
    given.add(parameter);
    // A named argument in its own place may have others after it that are not named.
    if (parameter === byPosition[next] && !parameter.isRest) next++;
  }
  const missing = parameters.filter((each) => !given.has(each) && !each.isOptional && !each.isRest);
  if (missing.length === 0) return undefined;
  const names = missing.map((each) => each.name || `argument ${parameters.indexOf(each) + 1}`);
  return { problem: `lacks ${names.join(", ")}`, isCertain: !call.mayGiveFewer };
}

/** Whether some call that fitted one of the old overloads fits none of the new: the shortest, or the longest. */
export function takesLess(
  before: readonly (readonly Parameter[])[],
  after: readonly (readonly Parameter[])[],
): boolean {
  const given = (parameters: readonly Parameter[]): Parameter[] => parameters.filter(({ receives }) => !receives);
  return before.map(given).some((old) =>
    [old.filter(({ isOptional, isRest }) => !isOptional && !isRest), old.filter(({ isRest }) => !isRest)].some(
      (used) => {
        const args = used.map(({ name, only }) => (only === "by name" ? name : ""));
        const call = { args, endsInFunction: false, mayGiveFewer: false, mayGiveMore: false };
        return after.every((now) => mismatchOf(given(now), call));
      },
    ),
  );
}
