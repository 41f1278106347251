/** A query's inputs as the flags and words of its command. The first input is given as words, without a flag. */
import type { Argv, Options } from "yargs";
import type { Query } from "../query/core/define.ts";
import { schemaOf, type InputSchema } from "../query/core/input.ts";
import { GENERATION_OPTION, type GlobalFlags } from "./command.ts";
import { usageError } from "./failure.ts";
import { unshielded } from "./words.ts";

interface Flag extends InputSchema {
  /** The input's name in kebab case. */
  readonly name: string;
  readonly input: string;
  readonly isRequired: boolean;
  readonly isPositional: boolean;
}

export function flagsOf(query: Query): Flag[] {
  const { properties, required = [] } = schemaOf(query, "command");
  if (query.formats) {
    const formats = [query.shownAs ?? "table", ...Object.keys(query.formats)];
    properties.format = { type: "string", description: "How to print the answer.", enum: formats };
  }
  const [first] = Object.keys(query.input.shape);
  return Object.entries(properties).map(([input, schema]) => ({
    ...schema,
    name: input.replaceAll("_", "-"),
    input,
    isRequired: required.includes(input),
    isPositional: input === first,
  }));
}

/** The words of a search need no quotes. */
const takesWords = ({ type, input }: Flag): boolean => type === "array" || input === "query";

export function placeholder(flag: Flag): string {
  const word = takesWords(flag) ? `${flag.name}..` : flag.name;
  return flag.isRequired ? `<${word}>` : `[${word}]`;
}

/** A default is only shown: the query applies it, since it must know which sizes its caller chose. */
const optionOf = (flag: Flag): Pick<Options, "describe" | "choices"> & { type: "string" | "number" | "boolean" } => ({
  type: flag.type === "integer" ? "number" : flag.type === "array" ? "string" : flag.type,
  describe: flag.description,
  ...(flag.enum && { choices: flag.enum }),
  ...(flag.default !== undefined && { defaultDescription: JSON.stringify(flag.default) }),
});

export function declareFlags(parser: Argv<GlobalFlags>, query: Query, flags: readonly Flag[]): Argv<GlobalFlags> {
  for (const flag of flags) {
    // Help would show an empty list as the default of words.
    if (flag.isPositional) parser.positional(flag.name, { ...optionOf(flag), default: undefined });
    else parser.option(flag.name, { ...optionOf(flag), requiresArg: flag.type !== "boolean" });
  }
  return parser.options(GENERATION_OPTION).fail((message: string | null) => {
    if (!message?.startsWith("Not enough non-option")) return;
    throw usageError(`The argument <${flags[0]!.name}> is missing`, query.command);
  });
}

/** Of a flag that is given twice, the last counts, unless it takes a list. */
function valueOf(flag: Flag, given: unknown): unknown {
  // yargs gives an absent list of words as a list of its default.
  const present = [given].flat().filter((value) => value !== undefined);
  const values = present.map((value) => (typeof value === "string" ? unshielded(value) : value));
  if (values.length === 0) return undefined;
  if (flag.type === "array") return values;
  return flag.isPositional ? values.join(" ") : values.at(-1);
}

export const inputOf = (flags: readonly Flag[], given: Readonly<Record<string, unknown>>): Record<string, unknown> =>
  Object.fromEntries(flags.map((flag) => [flag.input, valueOf(flag, given[flag.name])]));
