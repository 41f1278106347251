/**
 * What attributes say to the macros of other crates. The grammar does not see attributes, so they are read as text.
 *
 * A derive macro writes code that calls what its attribute names: `#[serde(default = "port")]` runs `port`. That is
 * recorded as a reference at the name's own place, as if the code had passed the function on.
 */
import { textOf } from "../../common/texts.ts";
import * as E from "../../facts/expr.ts";
import { Space, enclosing, isTypeBody, type Decl, type Expr } from "../../facts/model.ts";
import type { Head } from "./attributes.ts";
import type { Walk } from "./walk.ts";

/** For the attributes of each name, the keys whose value is the path of a function or a constant. */
const HOOKS: readonly (readonly [attribute: RegExp, keys: RegExp])[] = [
  [
    /\b(serde|schemars)\s*\(/,
    /^(default|getter|skip_serializing_if|((de)?serialize_|schema_)?with|example|transform)$/,
  ],
  [
    /\b(arg|clap|command|structopt|argh)\s*\(/,
    /^(value_parser|validator|new|(try_)?map|default_\w+|(try_)?from_(os_)?str(_fn)?|(long_|after_|before_)?(about|help|version)|styles)$/,
  ],
  [/\b(validate|garde)\s*\(/, /^(custom|function|regex|path|min|max)$/],
  [/\b(builder|default|derivative|educe)\s*\(/, /^(default|validate|\w+_with|method)$/],
];

/** `key = path`, `key = "path"` and `key(path)`. In `custom(function = …)`, `function` is a key and no path. */
const KEY_AND_PATH = /\b(\w+)\s*[=(]\s*[*&]?("?)(?=((?:\w+::)*[A-Za-z_]\w*)\b(?!\s*[=:!](?!:<)))/g;

function pathOf({ b }: Walk, written: string, space: number): Expr {
  const names = written.split("::");
  const spaceAt = (i: number): number => (i === names.length - 1 ? space : Space.Type);
  const owner = names[0] === "Self" ? enclosing(b.scope, isTypeBody) : undefined;
  const first = owner ? E.selfClass(owner) : b.lookUp(names[0]!, spaceAt(0));
  return names.slice(1).reduce<Expr>((outer, name, i) => E.member(outer, name, spaceAt(i + 1)), first);
}

export function referToHooks(w: Walk, { remarks }: Head): void {
  for (const { start, end } of remarks.spans) {
    const text = w.b.text.slice(start, end);
    const keys = HOOKS.find(([attribute]) => attribute.test(text))?.[1];
    for (const { 0: lead, 1: key, 2: quote, 3: path, index } of keys ? text.matchAll(KEY_AND_PATH) : []) {
      // To clap a string is a text, and never code.
      if (!keys!.test(key!) || (quote && keys === HOOKS[1]![1])) continue;
      const name = path!.slice(path!.lastIndexOf(":") + 1);
      const offset = start + index + lead.length + path!.length - name.length;
      for (const member of key === "with" ? ["serialize", "deserialize"] : [undefined])
        w.b.refer("callback", pathOf(w, member ? `${path}::${member}` : path!, Space.Value), member ?? name, offset);
    }
  }
}

const WITH_STRING = /^([\w:]+)\s*\((?:\s*\w+,)?\s*(?:\w+\s*=\s*)?r?#*"/;
const ARGUMENT = /(?:(\w+)\s*=\s*)?r?#*"([^"]*)"|(?<=\(\s*)(\w+)(?=,)/g;

/** Of a function's or a module's attributes, those that begin with a string, as `get("/users", wrap = "Log")` does. */
export function decoratorsIn(w: Walk, { attributes }: Head): Decl["decorators"] {
  return attributes.flatMap((attribute) => {
    const path = WITH_STRING.exec(attribute)?.[1];
    if (path === undefined || /^(cfg|cfg_attr|deprecated|doc|should_panic|(un)?stable)$/.test(path)) return [];
    const args = [...attribute.matchAll(ARGUMENT)].map(([, key, text, word]) => {
      const value = textOf(text ?? word!, E.literal("str"));
      return key ? E.named(key, value) : value;
    });
    return E.bareCall(pathOf(w, path, Space.Macro), args, false);
  });
}
