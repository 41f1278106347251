/** Reads a type that is written in a comment, in TypeScript's notation or Closure's. What it cannot read is unknown. */
import * as E from "../../facts/expr.ts";
import { Flag, Space, type Expr } from "../../facts/model.ts";
import { CONSTRUCTS, op, stringLiteral } from "../vocabulary.ts";
import { PRIMITIVES, arrayOf, computed, guardOf } from "./types.ts";
import type { Walk } from "./walk.ts";

const TOKEN = /[\p{ID_Continue}$]+|"[^"]*"|'[^']*'|=>|\.\.\.|\.<|\S/gu;
const MOST_TOKENS = 300;
const NO_MEMBERS = /^(any|unknown|void|null|undefined|never|object|Object|symbol|bigint|true|false|\d.*)$/;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "<": ">", ".<": ">" };

/** The tokens that are left, the next one last. */
type Tokens = string[];

export function readType(w: Walk, text: string): Expr {
  const tokens = text.match(TOKEN) ?? [];
  return tokens.length > MOST_TOKENS ? E.UNKNOWN : union(w, tokens.reverse());
}

const peek = (tokens: Tokens, ahead: number = 0): string =>
  ahead < tokens.length ? tokens[tokens.length - 1 - ahead]! : "";

function take(tokens: Tokens, token: string): boolean {
  if (peek(tokens) !== token) return false;
  tokens.pop();
  return true;
}

/** Reads the entries between the bracket that comes next and its partner. */
function list<Item>(tokens: Tokens, read: () => Item): Item[] {
  const closer = CLOSERS[tokens.pop()!]!;
  const items: Item[] = [];
  while (tokens.length > 0 && !take(tokens, closer)) {
    items.push(read());
    if (peek(tokens) !== closer) tokens.pop();
  }
  return items;
}

function union(w: Walk, tokens: Tokens): Expr {
  take(tokens, "|");
  const options = [suffixed(w, tokens)];
  while (take(tokens, "|") || take(tokens, "&")) options.push(suffixed(w, tokens));
  return E.union(options);
}

function suffixed(w: Walk, tokens: Tokens): Expr {
  if (take(tokens, "...")) return arrayOf(suffixed(w, tokens));
  while (/^([?!]|readonly)$/.test(peek(tokens))) tokens.pop();
  let type = primary(w, tokens);
  while (/^[[?!=]$/.test(peek(tokens))) {
    if (peek(tokens) !== "[") tokens.pop();
    else {
      const [object, [key]] = [type, list(tokens, () => union(w, tokens))];
      type = key ? computed(w, "lookup", () => [object, key]) : arrayOf(object);
    }
  }
  return type;
}

function primary(w: Walk, tokens: Tokens): Expr {
  const token = peek(tokens);
  if (token === "(")
    return isArrow(tokens) ? functionType(w, tokens, 0) : E.union(list(tokens, () => union(w, tokens)));
  if (token === "[") return E.tuple(list(tokens, () => union(w, tokens)));
  if (token === "{") return objectType(w, tokens);
  if (/^[)\]}>,]?$/.test(token)) return E.UNKNOWN;
  if (/^["']./.test(token)) return stringLiteral(tokens.pop()!.slice(1, -1));
  if (/^(function|new)$/.test(token) && peek(tokens, 1) === "(")
    return functionType(w, tokens, tokens.pop() === "new" ? CONSTRUCTS : 0);
  if (take(tokens, "typeof")) return computed(w, "typeof", () => [path(w, tokens, Space.Value)]);
  if (take(tokens, "keyof")) {
    suffixed(w, tokens);
    return E.UNKNOWN;
  }
  if (take(tokens, "this")) return w.receiver.value;
  if (peek(tokens, 1) !== "is") return namedType(w, tokens);
  tokens.length -= 2;
  return guardOf(union(w, tokens));
}

function namedType(w: Walk, tokens: Tokens): Expr {
  const name = peek(tokens);
  const isPlain = PRIMITIVES.has(name) || NO_MEMBERS.test(name) || !/^[\p{ID_Start}$_]/u.test(name);
  const named = isPlain ? (PRIMITIVES.get(tokens.pop()!) ?? E.UNKNOWN) : path(w, tokens, Space.Any);
  const args = /^\.?<$/.test(peek(tokens)) ? list(tokens, () => union(w, tokens)) : [];
  if (name === "Object" && args.length === 2) return E.generic(E.builtin("Record"), args);
  return isPlain ? named : op({ name: "instance", maker: E.generic(named, args) });
}

/** `a.b.C` or `import("m").C`. */
function path(w: Walk, tokens: Tokens, space: number): Expr {
  const first = tokens.pop() ?? "";
  const specifier = first === "import" && peek(tokens) === "(" ? list(tokens, () => tokens.pop())[0] : undefined;
  const module = specifier === undefined ? undefined : E.module(specifier.slice(1, -1), w.b.root);
  let expr = module ? (peek(tokens) === "." ? module : op({ name: "whole", module })) : w.b.lookUp(first, space);
  while (take(tokens, ".")) expr = E.member(expr, tokens.pop() ?? "", space);
  return expr;
}

/** Whether the parenthesis that comes next opens the parameters of a function. */
function isArrow(tokens: Tokens): boolean {
  for (let ahead = 0, depth = 0; ahead < tokens.length; ahead++) {
    depth += Number(peek(tokens, ahead) === "(") - Number(peek(tokens, ahead) === ")");
    if (depth === 0) return peek(tokens, ahead + 1) === "=>";
  }
  return false;
}

/** Reads `name:` or `name?:`, if that comes next. */
function label(tokens: Tokens): string | undefined {
  const length = peek(tokens, 1) === ":" ? 2 : peek(tokens, 1) === "?" && peek(tokens, 2) === ":" ? 3 : 0;
  return length === 0 ? undefined : tokens.splice(-length).at(-1);
}

function functionType(w: Walk, tokens: Tokens, flags: number): Expr {
  const { b } = w;
  const fn = b.declare("lambda", "", { flags });
  b.within(fn, () =>
    list(tokens, () => {
      const isRest = take(tokens, "...");
      const [name, type] = [label(tokens), union(w, tokens)];
      if (name !== "this") b.parameter("", { flags: Flag.Optional, type: isRest ? E.UNKNOWN : type });
    }),
  );
  if (take(tokens, "=>") || take(tokens, ":")) fn.type = union(w, tokens);
  return E.decl(fn);
}

function objectType(w: Walk, tokens: Tokens): Expr {
  const owner = w.b.declare("object", "");
  list(tokens, () => {
    const [name, type] = [label(tokens), union(w, tokens)];
    if (name !== undefined) w.b.declare("field", name, { owner, type, spaces: Space.Value });
  });
  return E.decl(owner);
}
