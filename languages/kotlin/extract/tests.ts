/** Tests of JUnit and kotlin.test, which are annotated methods, and of Kotest and Spek, which are calls with a lambda. */
import type { TestRole } from "../../../schema/vocabulary.ts";
import * as E from "../../facts/expr.ts";
import { Flag, has, type Decl, type Expr } from "../../facts/model.ts";
import { headLine } from "../../facts/text.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Walk } from "./walk.ts";

const SPEC = /^(Fun|String|Should|Describe|Behavior|Word|Free|Feature|Expect|Annotation)Spec$/;

/** The framework of a class whose tests are calls. A base of the project's own is known by the imports of its heir. */
export function specOf({ b }: Walk, bases: readonly Expr[]): string | undefined {
  const names = bases.map((base) => E.nameOf(E.withoutArguments(base)));
  if (names.includes("Spek") && b.text.includes("org.spekframework")) return "spek";
  const isOwn = has(b.root, Flag.Test) && names.some((name) => /(Spec|Test)$/.test(name));
  return (isOwn || names.some((name) => SPEC.test(name))) && b.text.includes("io.kotest") ? "kotest" : undefined;
}

export function markSuite({ b }: Walk, type: Decl | undefined, testFramework: string): void {
  const suite = type && b.symbols.get(type);
  if (suite && !suite.testRole) Object.assign(suite, { testRole: "suite", testFramework });
}

const CASE = /^[xf]?(test|it|should|then|scenario|expect)$/i;
const GROUP = /^[xf]?(context|describe|given|when|and|feature|group)$/i;
const HOOK = /^(before|after)(Test|Each|Any|Spec|Container|EachTest|Group)$/;

/** `word` is the function that takes the lambda: "" for `"title" {}`, or the infix name after a title. */
export function roleOfCall(word: string, hasTitle: boolean, isInfix: boolean): TestRole | undefined {
  if (!hasTitle) return HOOK.test(word) ? "hook" : undefined;
  if (GROUP.test(word) || (isInfix && word === "should")) return "suite";
  return word === "" || CASE.test(word) ? "case" : undefined;
}

/** Reads the lambda of a test inside a symbol of its own. */
export function inTest(w: Walk, testRole: TestRole, title: Node, call: Node, body: Node, read: () => Expr): Expr {
  const { b } = w;
  const { tree } = b;
  const name = headLine(tree.text(title).replace(/^"+|"+$/g, ""));
  const test = b.symbol("function", title, call, {
    ...{ name: name || "test", body, unnamed: true, flags: Flag.Test, testRole, testFramework: w.spec },
  });
  return b.within(test, read);
}
