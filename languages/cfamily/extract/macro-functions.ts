/** Functions whose head is a macro, such as GoogleTest's `TEST_F(Fixture, Name) { … }`. */
import * as E from "../../facts/expr.ts";
import { Flag, Space } from "../../facts/model.ts";
import type { Node } from "../../syntax/tree.ts";
import { functionWithHead } from "./expansions.ts";
import { statement } from "./statements.ts";
import { define, noteNamePart, type Walk } from "./walk.ts";

const GOOGLE_TEST = /^(GTEST_)?(TEST(_[FP])?|TYPED_TEST(_P)?)$/;
const HAS_FIXTURE = /_[FP]$|^TYPED_TEST|^TEST_CASE_METHOD$|(^|_)FIXTURE(_|$)/;
const ANY_TEST = /(^|_)(TEST|SCENARIO)(_|$)|^Test$|TEST_FIXTURE/;

const HEAD_CHARACTERS = 4000;

/** Catch2 and doctest have the same macros, and differ in the header that a file includes at its head. */
function otherFramework(macro: string, text: string): string | undefined {
  if (macro.startsWith("BOOST_")) return "boost";
  const header = /#\s*include\s*[<"](?:[\w.]+\/)*(catch|doctest)\w*\.h/.exec(text.slice(0, HEAD_CHARACTERS))?.[1];
  return header === "catch" ? "catch2" : header;
}

/** `at` is the node that stands for the macro's name. */
export function macroFunction(w: Walk, node: Node, at: Node): void {
  const { b, tree } = w;
  const body = tree.field(node, "body");
  const start = tree.start(at);
  const head = b.text.slice(start, body === undefined ? tree.end(node) : tree.start(body));
  const [macro = "", ...args] = head.match(/"(?:[^"\\]|\\.)*"|[\w:]+/g) ?? [];
  const isTest = ANY_TEST.test(macro);
  const named = isTest || body === undefined ? undefined : functionWithHead(w, start, body);
  if (named) return b.within(named, () => statement(w, body));
  const title = (isTest && args.find((arg) => arg.startsWith('"'))?.slice(1, -1)) || undefined;
  const isGoogleTest = GOOGLE_TEST.test(macro) && args.length === 2 && title === undefined;
  const hasFixture = HAS_FIXTURE.test(macro) && args.length > 1;
  const isBoost = macro.startsWith("BOOST_");
  const suite = isGoogleTest || hasFixture || macro === "Test" ? args[Number(isBoost)] : undefined;
  const name = title ?? (args[suite === undefined || isBoost ? 0 : 1]?.replaceAll('"', "") || macro);

  const owner = hasFixture ? b.declare("impl", suite!, { unnamed: true, flags: Flag.Lexical }) : b.scope;
  const decl = define(w, "function", at, node, {
    name,
    owner,
    qualifier: suite,
    body,
    type: E.builtin("void"),
    flags: isTest ? Flag.Test : 0,
    testRole: isTest ? "case" : undefined,
    testFramework: isGoogleTest ? "gtest" : isTest ? otherFramework(macro, b.text) : undefined,
  });
  decl.flags &= ~Flag.Exported;
  if (!isTest) noteNamePart(w, name);
  b.crediting(decl, () => {
    b.refer("macro_call", b.lookUp(macro, Space.Macro), macro, start);
    if (hasFixture)
      owner.type = b.refer("type", b.lookUp(suite!, Space.Type), suite!, start + head.indexOf(suite!, macro.length));
  });
  b.within(decl, () => statement(w, body));
}
