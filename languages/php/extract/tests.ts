/** The tests of PHPUnit, which are methods, and those of Pest, which are calls. */
import type { TestRole } from "../../../schema/vocabulary.ts";
import { fromFolder } from "../../evaluator/paths.ts";
import * as E from "../../facts/expr.ts";
import { folderOf } from "../../facts/keys.ts";
import { Flag, has, type Decl, type Expr } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import {
  FUNCTIONS,
  PROJECT_FOLDER,
  RUN_BY_TESTS,
  TEST_CASES_KEY,
  op,
  providers,
  simpleName,
  testedPaths,
} from "../vocabulary.ts";
import { tagged, type Doc } from "./doc-comments.ts";
import { expression } from "./expressions.ts";
import { wholeText } from "./strings.ts";
import { className, type Walk } from "./walk.ts";

const HOOK = /^((setUp|tearDown)(BeforeClass|AfterClass)?|assert(Pre|Post)Conditions)$/;

const attributeName = (attribute: Expr): string =>
  simpleName(attribute.kind === "call" ? E.nameOf(attribute.callee) : "");

/** A test refers to the methods that give it its data, and to the tests that it depends on. */
function referToProviders(w: Walk, test: Decl, doc: Doc): void {
  const { b } = w;
  const self = E.self(test.parent!);
  const refer = (by: string, owner: Expr, name: string | undefined, offset: number): void => {
    if (!name) return;
    b.refer("callback", E.member(owner, name, FUNCTIONS), name, offset);
    if (owner === self && /^dataProvider$/i.test(by)) providers.set(test, [...(providers.of(test) ?? []), name]);
  };
  for (const { name: tag, text, start } of tagged(doc, /^(dataProvider|depends)$/)) {
    const [whole = "", owner, name] = /^\s+(?:([\w\\]+)::)?(\w+)/.exec(text) ?? [];
    const type = owner && className(w, owner.includes("\\") ? owner.replace(/^\\?/, "\\") : owner);
    refer(tag, type || self, name, start + whole.length - (name?.length ?? 0));
  }
  for (const attribute of test.decorators) {
    if (attribute.kind !== "call" || !/^(DataProvider|Depends)/.test(attributeName(attribute))) continue;
    const [first, second] = attribute.args.map((arg) => (arg.kind === "named" ? arg.value : arg));
    const owner = second ? op({ name: "class", of: first! }) : self;
    refer(attributeName(attribute), owner, wholeText(second ?? first), attribute.callee.use!.offset + 1);
  }
}

export function markTest(w: Walk, method: Decl, doc: Doc): void {
  const { b } = w;
  const owner = method.parent!;
  const isInSuite = owner.kind === "trait" || owner.bases.length > 0;
  if (!isInSuite || owner.kind === "object" || !(has(b.root, Flag.Test) || has(owner, Flag.Test))) return;
  const marks = [...doc.tags.map(({ name }) => name), ...method.decorators.map(attributeName)];
  const isMarked = (pattern: RegExp): boolean => marks.some((mark) => pattern.test(mark));
  const symbol = b.symbols.get(method)!;
  const isCase = symbol.visibility === "public" && (method.name.startsWith("test") || isMarked(/^test$/i));
  if (!isCase && !HOOK.test(method.name) && !isMarked(/^(before|after)(Class)?$/i)) return;
  method.flags |= RUN_BY_TESTS;
  Object.assign(symbol, { testRole: isCase ? "case" : "hook", testFramework: "phpunit" });
  if (!isCase) return;
  Object.assign(b.symbols.get(owner) ?? {}, { testRole: "suite", testFramework: "phpunit" });
  b.crediting(method, () => referToProviders(w, method, doc));
}

const PEST_ROLES: ReadonlyMap<string, TestRole> = new Map([
  ...["test", "it", "arch"].map((name) => [name, "case"] as const),
  ...["beforeEach", "afterEach", "beforeAll", "afterAll"].map((name) => [name, "hook"] as const),
  ["describe", "suite"],
  ["dataset", "fixture"],
]);

/** `uses(TestCase::class)->in('Feature')`, or `pest()->extend(…)`. Without `in` it is for its own file, or for all below `Pest.php`. */
function publishTestCase(w: Walk, chain: Expr): void {
  const { b } = w;
  const { path } = b.outline;
  const [bases, paths] = [new Array<Expr>(), new Array<string>()];
  for (
    let link: Expr = chain;
    link.kind === "call";
    link = link.callee.kind === "member" ? link.callee.object : E.UNKNOWN
  ) {
    for (const arg of link.args) {
      const place = E.nameOf(link.callee) === "in" ? wholeText(arg) : undefined;
      if (arg.kind === "instance") bases.push(op({ name: "class", of: arg }));
      else if (place?.startsWith(PROJECT_FOLDER)) paths.push(fromFolder("", `.${place.slice(1)}`));
      else if (place !== undefined) paths.push(fromFolder(folderOf(path), place));
    }
  }
  const testCase = b.declare("object", "", { owner: b.root });
  testCase.bases = bases;
  testedPaths.set(testCase, paths.length > 0 ? paths : [path.endsWith("/Pest.php") ? folderOf(path) : path]);
  b.publish(TEST_CASES_KEY, testCase);
}

/** Reads a statement if it is one of Pest's, and tells whether it was. All of its chain belongs to the test. */
export function pestStatement(w: Walk, statement: Node): boolean {
  const { b, tree } = w;
  if (!has(b.root, Flag.Test) || w.owner) return false;
  let call = tree.first(statement);
  while (/^member_(call|access)_expression$/.test(tree.type(call))) call = tree.first(call);
  if (tree.type(call) !== "function_call_expression") return false;
  const callee = tree.text(tree.first(call));
  if (b.scope === b.root && (callee === "uses" || callee === "pest")) {
    publishTestCase(w, expression(w, tree.first(statement)));
    return true;
  }
  const testRole = PEST_ROLES.get(callee);
  const first = tree.first(tree.first(tree.field(call, "arguments")));
  const title = tree.type(first).endsWith("string")
    ? tree
        .text(first)
        .slice(1, -1)
        .replace(/\\(['"])/g, "$1")
    : undefined;
  if (!testRole || (title === undefined && testRole !== "hook" && callee !== "arch")) return false;
  const test = b.symbol("function", call!, statement, {
    ...{ name: headLine(title ?? "") || callee, unnamed: true, flags: Flag.Test | RUN_BY_TESTS },
    ...{
      testRole,
      testFramework: "pest",
      signature: headLine(`${callee}(${title === undefined ? "" : tree.text(first)})`),
    },
  });
  b.within(test, () => expression(w, tree.first(statement)));
  return true;
}
