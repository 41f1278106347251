import * as z from "zod";
import { NODE_TYPES } from "../schema/vocabulary.ts";
import { isKnownEncoding } from "./decode.ts";
import { patternProblem } from "./patterns.ts";

// Each message completes "<key> …".
const text = z.string("must be text");
const flag = z.boolean("must be true or false");
const seconds = z.number("must be a number of seconds").min(0, "must not be negative").max(2e6, "is too long a time");
const count = (least: number): z.ZodInt => z.int("must be a whole number").min(least, `must be at least ${least}`);
const list = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item, "must be a list, such as [a, b]");
const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `has no key ${issue.keys[0]}, only ${Object.keys(shape).join(", ")}`
        : `must hold keys, such as ${Object.keys(shape)[0]}`,
  });

function choice<const Word extends string>(...words: Word[]): z.ZodType<Word> {
  const message = `must be one of ${words.join(", ")}`;
  return z.string(message).toLowerCase().pipe(z.enum(words, message));
}

const pattern = text.superRefine((written, context) => {
  const message = patternProblem(written);
  if (message) context.addIssue({ code: "custom", message });
});
const patterns = list(pattern);

const ENDING = /^\*?\.?([\w+-]+(\.[\w+-]+)*)$/;

/** `inc` and `*.INC` mean `.inc`. */
const extensions = z
  .record(
    z.string(),
    z.string("must name a language").toLowerCase(),
    "must give endings their languages, as in { .ending: language }",
  )
  .superRefine((map, context) => {
    for (const key of Object.keys(map).filter((key) => !ENDING.test(key)))
      context.addIssue({ code: "custom", input: key, message: "must have endings of names as its keys, such as .inc" });
  })
  .transform((map) =>
    Object.fromEntries(Object.entries(map).map(([key, word]) => [key.replace(ENDING, ".$1").toLowerCase(), word])),
  );

const somePatterns = z.preprocess(
  (value) => (typeof value === "string" ? [value] : value),
  z.array(pattern, 'must be a pattern, such as "src/web/**", or a list of them').min(1, "must have a pattern"),
);

const RULE_KINDS = ["forbid", "layers", "acyclic", "sql"] as const;

const rule = section({
  name: text.trim().regex(/^[^\p{Cc}]+$/u, "must be one line of text"),
  message: text.optional(),
  forbid: section({ from: somePatterns, to: somePatterns }).optional(),
  layers: list(somePatterns).min(2, "must have two layers or more").optional(),
  acyclic: somePatterns.optional(),
  sql: text.optional(),
  except: somePatterns.optional(),
  direct: flag.optional(),
  between: choice("modules", "folders").optional(),
})
  .refine((one) => RULE_KINDS.filter((kind) => one[kind]).length === 1, `must have one of ${RULE_KINDS.join(", ")}`)
  .refine((one) => !one.direct || one.forbid || one.layers, "may have direct only with forbid or layers")
  .refine((one) => !one.between || one.acyclic, "may have between only with acyclic");

const rules = list(rule).superRefine((all, context) => {
  const twin = all.findIndex(({ name }, index) => all.findIndex((other) => other.name === name) < index);
  if (twin >= 0)
    context.addIssue({ code: "custom", path: [twin], input: all[twin]!.name, message: "must have a name of its own" });
});

/** Checks a configuration after the defaults have been filled in. */
export const configSchema = section({
  project: section({
    name: text,
    // The scan checks the names, since only `languages/` knows them.
    languages: list(text.toLowerCase()),
    extensions,
    include: patterns,
    exclude: patterns,
    max_file_bytes: count(1).max(256 * 1024 * 1024, "must be at most 268435456"),
    encoding: text.refine(
      (name) => name === "" || isKnownEncoding(name),
      "must name an encoding that extends ASCII, such as gbk, shift_jis or windows-1252",
    ),
  }),
  parsing: section({ semantic_backend: choice("off", "auto", "required") }),
  search: section({
    strategy: choice("keyword", "semantic", "hybrid"),
    index_body: flag,
    model: text,
    model_precision: choice("int8", "full"),
  }),
  graph: section({
    profile: choice("full", "mini", "custom"),
    node_types: list(choice(...NODE_TYPES)),
    public_api: section({
      include_public_methods: flag,
      include_tests: flag,
      include_support_types: flag,
      include_module_dependencies: flag,
    }),
  }).refine(({ profile, node_types }) => profile !== "custom" || node_types.length > 0, {
    path: ["node_types"],
    message: "must name a kind under the custom profile, such as [class, function]",
  }),
  documents: section({
    stored_content: section({
      include: patterns,
      exclude: patterns,
      max_file_bytes: count(1),
      max_total_bytes: count(1),
      on_limit: choice("error", "omit"),
    }),
  }),
  history: section({ max_commits: count(0) }),
  tests: section({
    // It is shown to be pasted into a shell, where nothing of it may be hidden from the eye.
    command: text
      .trim()
      .regex(/^[^\p{Cc}\p{Cf}]*$/u, 'must be one line of plain text, such as "make test FILES={files}"'),
  }),
  rules,
  watcher: section({
    enabled: flag,
    debounce_seconds: seconds,
    observer_type: choice("auto", "native", "polling"),
    reconcile_interval_seconds: seconds,
  }),
  generations: section({ keep: count(1) }),
  wiki: section({
    enabled: flag,
    cookie_file: text,
    output_dir: text,
    include_refs: flag,
    include_children: flag,
    hosts: list(text),
  }),
});

export type Config = z.output<typeof configSchema>;
export type Rule = Config["rules"][number];
