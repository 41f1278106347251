/**
 * Reads what the grammar leaves as tokens: a macro's definition, and arguments in a syntax of the macro's own.
 * It knows chains such as `a::b(…).c?.d(…)`, `let`, and the `match` that unwraps a value.
 */
import * as E from "../../facts/expr.ts";
import { Space, type Expr } from "../../facts/model.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { associatedCallee, macroResult, methodCallee } from "./calls.ts";
import { FIELD, op } from "../vocabulary.ts";
import { fieldOf } from "./patterns.ts";
import { QUOTING } from "../source/rewrites.ts";
import { nameOf, type Walk } from "./walk.ts";

const NAME = /^(identifier|self|super|crate|primitive_type|default)$/;
const KEYWORD = /^(in|else|move|ref|dyn|Fn(Mut|Once)?)$/;
/** After these a name is declared, or is a variable of a template. */
const BEFORE_NO_USE = /^(fn|struct|#|\$|')$/;
const UNWRAPPING_ARM = /\b(Ok|Some|Ready|Err)\((\w+)\)\s*=>\s*\2\s*[,}]/;
const ENUM_OF: Readonly<Record<string, string>> = { Ok: "Result", Err: "Result", Some: "Option", Ready: "Poll" };

const isGroup = (tree: Tree, node: Node | undefined): boolean =>
  tree.type(node) === "token_tree" || tree.type(node) === "token_repetition";

const MOST_NESTING = 100;

const depthOf = (tree: Tree, node: Node | undefined): number =>
  isGroup(tree, node) ? 1 + depthOf(tree, tree.parent(node!)) : 0;

/** A token's text; a group's opening bracket. */
const wordOf = (tree: Tree, node: Node | undefined): string => nameOf(tree, isGroup(tree, node) ? node! + 1 : node);

const isUse = (type: string, word: string, before: string): boolean =>
  (NAME.test(type) || word === "$crate") && !KEYWORD.test(word) && !BEFORE_NO_USE.test(before);

/** What the name at `i` means, after the chain so far. */
function link(w: Walk, tokens: readonly Node[], words: readonly string[], i: number, chain: Expr): Expr {
  const { b, tree } = w;
  const before = words[i - 1];
  const name = words[i] === "$crate" ? "crate" : words[i]!;
  const after = words[i + 1];
  const isMacro = after === "!" && isGroup(tree, tokens[i + 2]);
  const isCalled = after === "(";
  const space = isMacro ? Space.Macro : after === "::" || after === "{" ? Space.Type : Space.Value;
  let named: Expr;
  if (before === ".") named = isCalled ? methodCallee(w, chain, name) : E.member(chain, name, FIELD);
  else if (before !== "::") named = b.lookUp(name, before === "match" && after === "{" ? Space.Value : space);
  else named = isCalled ? associatedCallee(w, E.member(chain, name, space)) : E.member(chain, name, space);
  if (!isMacro && !isCalled && before !== "::") return named;
  return b.refer(isMacro ? "macro_call" : "value", named, name, tree.start(tokens[i]!));
}

/** Records the calls among some tokens, and returns their value if they are one chain. */
function chainOf(w: Walk, tokens: readonly Node[], argument: string | undefined): Expr {
  const { b, tree } = w;
  const words = tokens.map((token) => wordOf(tree, token));
  let chain = E.UNKNOWN;
  let nameAt = NaN;
  let isWhole = true;
  for (const [i, token] of tokens.entries()) {
    const word = words[i]!;
    const before = i > 0 ? words[i - 1]! : "";
    if (isGroup(tree, token)) {
      const isMacro = before === "!" && nameAt === i - 2;
      const isQuoted = before === "#" || (isMacro && QUOTING.test(words[nameAt]!));
      const values = isQuoted ? [] : tokenValues(w, token, argument);
      if (isMacro) chain = macroResult(w, chain, words[nameAt]!, values);
      else if (word === "(" && nameAt === i - 1) chain = b.call(chain, values, token);
      else if (word === "{" && words[0] === "match" && words.indexOf("{") === i) {
        chain = unwrapped(tree.text(token), chain);
        isWhole = true;
      } else if (word === "{" && nameAt === i - 1) chain = E.instance(chain);
      else chain = word === "{" || (word === "(" && values.length === 1) ? (values.at(-1) ?? E.UNKNOWN) : E.UNKNOWN;
    } else if (word === "?") {
      chain = op({ name: "try", operand: chain });
    } else if (word === argument) {
      chain = op({ name: "macro argument" });
    } else if (isUse(tree.type(token), word, before)) {
      chain = link(w, tokens, words, (nameAt = i), chain);
    } else if (!/^(\.|::)$/.test(word) && !(word === "!" && nameAt === i - 1)) {
      isWhole &&= i <= 1 && /^(&|mut|unsafe)$/.test(word);
      chain = E.UNKNOWN;
    }
  }
  return isWhole ? chain : E.UNKNOWN;
}

/** The value of `match subject { Ok(v) => v, … }`. */
function unwrapped(arms: string, subject: Expr): Expr {
  const variant = UNWRAPPING_ARM.exec(arms)?.[1];
  return variant ? fieldOf(E.member(E.builtin(ENUM_OF[variant]!), variant), "0", subject) : E.UNKNOWN;
}

/** Makes `f::<T>` into `f`, and `Type<T>::f` into `Type::f`. */
function withoutTypeArguments(tree: Tree, tokens: readonly Node[]): Node[] {
  const kept: Node[] = [];
  const opened: number[] = [];
  for (const [i, token] of tokens.entries()) {
    const type = tree.type(token);
    if (type === "<") opened.push(kept.length);
    kept.push(token);
    const start = type === ">" || type === ">>" ? opened.splice(-type.length)[0] : undefined;
    if (!start) continue;
    if (tree.type(kept[start - 1]) === "::") kept.length = start - 1;
    else if (tree.type(kept[start - 1]) === "identifier" && tree.type(tokens[i + 1]) === "::") kept.length = start;
  }
  return kept;
}

function statement(w: Walk, tokens: readonly Node[], argument: string | undefined): Expr {
  const head = tokens.slice(0, 4).map((token) => wordOf(w.tree, token));
  const name = /^let (?:mut )?(\w+) =/.exec(head.join(" "))?.[1];
  if (!name) return chainOf(w, withoutTypeArguments(w.tree, tokens), argument);
  w.b.local(name, { value: chainOf(w, withoutTypeArguments(w.tree, tokens.slice(head.indexOf("=") + 1)), argument) });
  return E.UNKNOWN;
}

/** The value of each part of a group between commas or semicolons. `argument` is a macro's first metavariable. */
export function tokenValues(w: Walk, group: Node | undefined, argument?: string): Expr[] {
  if (group === undefined || depthOf(w.tree, group) > MOST_NESTING) return [];
  const { b, tree } = w;
  const parts: Node[][] = [[]];
  for (const token of tree.tokens(group).slice(1, -1)) {
    const type = tree.type(token);
    if (type === "," || type === ";") parts.push([]);
    else if (type !== "block_comment") parts.at(-1)!.push(token);
  }
  if (parts.at(-1)!.length === 0 && tree.type(group + 1) !== "{") parts.pop();
  return b.block(() => parts.map((part) => statement(w, part, argument)));
}
