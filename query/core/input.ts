import { z } from "zod";
import { BrainError } from "../../schema/errors.ts";
import { isQuery, type Tool } from "./define.ts";
import { count, shortText } from "./shared-inputs.ts";

/** Inputs by which a caller chooses the size of an answer, in place of the default budget. */
export const SIZE_INPUTS = ["limit", "top_k", "max_items", "max_tokens", "max_bytes"];

export type Caller = "command" | "tool";

/** All that a tool accepts: its own inputs, then those that come with paging. */
function inputsOf(tool: Tool, caller: Caller): Record<string, z.ZodType> {
  const shape = { ...tool.input.shape } as Record<string, z.ZodType>;
  if (!isQuery(tool)) return shape;
  if (caller === "command") Object.assign(shape, tool.commandInput?.shape);
  if (tool.lists) {
    if (!SIZE_INPUTS.some((name) => name in shape)) {
      shape.limit = count(100_000).optional().describe("Items per list. Default: 10 KB in all.");
    }
    shape.cursor = shortText.optional().describe("The last answer's next_cursor.");
  }
  return shape;
}

/** What is known of one input, in the words of JSON Schema. */
export interface InputSchema {
  type: "string" | "integer" | "number" | "boolean" | "array";
  description?: string;
  enum?: string[];
  default?: unknown;
  items?: InputSchema;
}

export interface InputsSchema {
  type: "object";
  properties: Record<string, InputSchema>;
  required?: string[];
}

export function schemaOf(tool: Tool, caller: Caller): InputsSchema {
  const { properties = {}, required } = z.toJSONSchema(z.object(inputsOf(tool, caller)), { io: "input" });
  return { type: "object", properties, ...(required && { required }) } as InputsSchema;
}

/** Some hosts fill every field, and send these for the ones that the model left out. */
export const withoutAbsent = (input: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(input).filter(([, value]) => ![undefined, null, "", "null"].includes(value as string)),
  );

/** Models often quote a number or a flag, or give one string for a list. */
function asExpected(value: unknown, expected: string): unknown {
  if (typeof value !== "string") return expected === "string" && typeof value === "number" ? String(value) : value;
  if (expected === "number" && /^-?\d+$/.test(value)) return Number(value);
  if (expected === "boolean" && /^(true|false)$/.test(value)) return value === "true";
  return expected === "array" ? [value] : value;
}

function explain(issue: z.core.$ZodIssue, given: Record<string, unknown>, names: string[]): string {
  if (issue.code === "unrecognized_keys") return `There is no input "${issue.keys[0]}"; use ${names.join(", ")}.`;
  const name = String(issue.path[0]);
  return name in given ? `The input "${name}" is wrong: ${issue.message}.` : `The input "${name}" is missing; give it.`;
}

const validators = { command: new WeakMap<Tool, z.ZodObject>(), tool: new WeakMap<Tool, z.ZodObject>() };

export function parseInput(tool: Tool, caller: Caller, given: Record<string, unknown>): Record<string, unknown> {
  const validator = validators[caller].get(tool) ?? z.strictObject(inputsOf(tool, caller));
  validators[caller].set(tool, validator);
  // Compiling a validator costs more than the one use that a command makes of it.
  let result = validator.safeParse(given, { jitless: true });
  if (!result.success) {
    const mended = { ...given };
    for (const issue of result.error.issues) {
      const name = String(issue.path[0]);
      if (issue.code === "invalid_type") mended[name] = asExpected(given[name], issue.expected);
    }
    result = validator.safeParse(mended, { jitless: true });
  }
  if (result.success) return result.data;
  throw new BrainError("INVALID_ARGUMENT", explain(result.error.issues[0]!, given, Object.keys(validator.shape)));
}
