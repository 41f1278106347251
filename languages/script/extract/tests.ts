/** Makes symbols of the callbacks of `describe`, `it`, `test` and their hooks. */
import type { TestRole } from "../../../schema/vocabulary.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, has, type Expr } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { expression } from "./expressions.ts";
import { functionBody } from "./functions.ts";
import { docOf, isFunctionLiteral, outerOf, type Walk } from "./walk.ts";

const FRAMEWORK_MODULES: ReadonlyMap<string, string> = new Map([
  ["vitest", "vitest"],
  ["@jest/globals", "jest"],
  ["node:test", "node:test"],
  ["bun:test", "bun"],
  ["@playwright/test", "playwright"],
  ["ava", "ava"],
  ["mocha", "mocha"],
  ["tap", "tap"],
  ["tape", "tape"],
  ["uvu", "uvu"],
  ["@std/testing/bdd", "deno"],
  ["jsr:@std/testing/bdd", "deno"],
]);

/** Tests of other frameworks take Playwright's browser and assertions too, so it gives way to them. */
export function frameworkAfterImport(specifier: string, before: string | undefined): string | undefined {
  const framework = FRAMEWORK_MODULES.get(specifier);
  return framework === "playwright" ? (before ?? framework) : (framework ?? before);
}

const FRAMEWORK_GLOBALS: Readonly<Record<string, string>> = { vi: "vitest", jest: "jest", cy: "cypress", Deno: "deno" };
const USE_OF_GLOBAL = /\b(vi|jest|cy(?=\.(?:visit|get|mount|request|contains))|Deno(?=\.test))\.\w+\(/;

/** Where `describe` and `it` are globals, only the file's name or another global tells the framework. */
export function frameworkOfGlobals({ root, text, outline }: Builder): string | undefined {
  if (!has(root, Flag.Test)) return undefined;
  if (/(^|\/)cypress\/(e2e|integration|component)\/|\.cy\.\w+$/.test(outline.path)) return "cypress";
  return FRAMEWORK_GLOBALS[USE_OF_GLOBAL.exec(text)?.[1] ?? ""];
}

const wordsFor = (role: TestRole, words: string): [string, TestRole][] => words.split(" ").map((word) => [word, role]);

const ROLES: ReadonlyMap<string, TestRole> = new Map([
  ...wordsFor("hook", "before beforeEach beforeAll after afterEach afterAll"),
  ...wordsFor("suite", "describe fdescribe xdescribe suite context"),
  ...wordsFor("case", "it fit xit test xtest specify"),
]);
const MODIFIER =
  /^(each|for|only|skip|todo|concurrent|sequential|serial|parallel|shuffle|fail(s|ing)?|fixme|(skip|run)If)$/;

/** The name that a callee has before its modifiers: `it` for `it.skip.each(rows)`, and `test` for `t.test`. */
function wordOf(tree: Tree, callee: Node | undefined): Node | undefined {
  switch (tree.type(callee)) {
    case "identifier":
      return callee;
    case "call_expression": {
      const inner = tree.field(callee, "function");
      return MODIFIER.test(tree.text(tree.field(inner, "property"))) ? wordOf(tree, inner) : undefined;
    }
    case "member_expression": {
      const object = tree.field(callee, "object");
      const property = tree.field(callee, "property");
      if (MODIFIER.test(tree.text(property))) return wordOf(tree, object);
      return tree.type(object) === "identifier" ? property : undefined;
    }
    default:
      return undefined;
  }
}

const ESCAPED: Readonly<Record<string, string>> = { n: " ", t: " ", "\n": "" };

/** A title as the runner prints it, where it is a string; or else as it is written. */
function titleOf(tree: Tree, node: Node): string {
  const text = tree.text(node);
  if (tree.type(node) !== "string" && tree.type(node) !== "template_string") return headLine(text);
  const title = text.slice(1, -1);
  if (!/[\\\n]/.test(title)) return title;
  return title.replace(/\\([nt\n\\'"`$])/g, (_, letter: string) => ESCAPED[letter] ?? letter).replace(/\n\s*/g, " ");
}

/** A function, or one in a wrapper, as in `it("waits", fakeAsync(() => …))`. */
function isBody(tree: Tree, node: Node | undefined): boolean {
  const type = tree.type(node);
  return type === "call_expression"
    ? isBody(tree, tree.children(tree.field(node, "arguments")).at(-1))
    : isFunctionLiteral(type);
}

/** The symbol for an argument of a call, if the argument is the body of a test, a suite or a hook. */
export function testCallback(w: Walk, call: Node, arg: Node): Expr | undefined {
  const { b, tree } = w;
  if (!(w.testFramework ?? has(b.root, Flag.Test)) || !isBody(tree, arg)) return undefined;
  const word = wordOf(tree, tree.field(call, "function"));
  const role = ROLES.get(tree.text(word));
  if (!role) return undefined;
  const first = tree.first(tree.parent(arg))!;
  const isTitled = role !== "hook" && !isBody(tree, first) && tree.type(first) !== "object";
  const nameNode = isTitled ? first : role === "hook" ? word : tree.field(arg, "name");
  if (nameNode === undefined) return undefined;
  const fn = b.symbol("function", nameNode, call, {
    name: titleOf(tree, nameNode) || tree.text(word),
    unnamed: true,
    flags: Flag.Test,
    signature: `${headLine(b.text.slice(tree.start(call), tree.end(nameNode)))}${nameNode === word ? "()" : ")"}`,
    doc: docOf(w, outerOf(tree, call)),
    testRole: role,
    testFramework: w.testFramework,
  });
  if (isFunctionLiteral(tree.type(arg))) functionBody(w, fn, arg);
  else b.within(fn, () => expression(w, arg));
  return E.decl(fn);
}
