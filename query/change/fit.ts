/** Whether the arguments of a call fit a list of parameters, by their number and their names. */
import type { CallShape, Parameter } from "../../schema/call-shapes.ts";
import { counted } from "../core/text.ts";

export interface Mismatch {
  /** Reads on after "The call". */
  readonly problem: string;
  /** False where the language may let it pass. */
  readonly isCertain: boolean;
}

type Call = Pick<CallShape, "args" | "endsInFunction" | "mayGiveFewer" | "mayGiveMore">;

export function mismatchOf(parameters: readonly Parameter[], call: Call): Mismatch | undefined {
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

const withoutReceiver = (parameters: readonly Parameter[]): Parameter[] =>
  parameters.filter(({ receives }) => !receives);

/** The shortest call that some parameters take, or the longest. */
const callOf = (parameters: readonly Parameter[], length: "shortest" | "longest"): Call => ({
  args: withoutReceiver(parameters)
    .filter(({ isOptional, isRest }) => !isRest && !(length === "shortest" && isOptional))
    .map(({ name, only }) => (only === "by name" ? name : "")),
  ...{ endsInFunction: false, mayGiveFewer: false, mayGiveMore: false },
});

/** Whether some call that fitted one of the old overloads fits none of the new. */
export const takesLess = (
  before: readonly (readonly Parameter[])[],
  after: readonly (readonly Parameter[])[],
): boolean =>
  before
    .flatMap((old) => [callOf(old, "shortest"), callOf(old, "longest")])
    .some((call) => after.every((now) => mismatchOf(withoutReceiver(now), call)));

/** The problem that an override has with the longest call of its base. In a shorter one, it may get the base's defaults. */
export function refusalOf(
  base: readonly Parameter[],
  heir: readonly Parameter[],
  mayTakeFewer: boolean,
): string | undefined {
  if (base.some(({ isRest }) => isRest)) return undefined;
  const mismatch = mismatchOf(withoutReceiver(heir), { ...callOf(base, "longest"), mayGiveMore: mayTakeFewer });
  return mismatch?.isCertain ? mismatch.problem : undefined;
}

/** The problem of a call that fits both lists, if an argument without a name goes to another parameter than it did. */
export function shiftOf(old: readonly Parameter[], now: readonly Parameter[], call: Call): string | undefined {
  const takerOf = (parameters: readonly Parameter[], index: number): string | undefined => {
    const byPosition = parameters.filter(({ only }) => only !== "by name");
    return (byPosition.slice(0, index).find(({ isRest }) => isRest) ?? byPosition[index])?.name;
  };
  const count = call.args.filter((name) => !name).length - Number(call.endsInFunction && !call.args.at(-1));
  for (let index = 0; index < count; index++) {
    const [was, is] = [takerOf(old, index), takerOf(now, index)];
    // One that only has a new name takes the same.
    if (was && is && was !== is && now.some(({ name }) => name === was)) return `gives to ${is} what it gave to ${was}`;
  }
  return undefined;
}
