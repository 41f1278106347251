/** The tests of XCTest and of Swift Testing. */
import type { TestRole } from "../../../schema/vocabulary.ts";
import type { Builder } from "../../facts/builder.ts";
import * as E from "../../facts/expr.ts";
import { Flag, has, isTypeBody, type Decl } from "../../facts/model.ts";
import { importsOf } from "../vocabulary.ts";

const HOOK = /^(setUp|tearDown)(WithError)?$/;

function mark(b: Builder, decl: Decl, testRole: TestRole, testFramework: string): void {
  const symbol = b.symbols.get(decl);
  if (symbol) Object.assign(symbol, { testRole, testFramework });
  decl.flags |= Flag.Test;
}

/** A class of XCTest may have `XCTestCase` far above it, and its tests in extensions. So its file tells. */
function isOfXCTest(b: Builder, owner: Decl): boolean {
  if (owner.bases.some((base) => E.nameOf(base) === "XCTestCase")) return true;
  const mayDerive = owner.kind === "impl" || (owner.kind === "class" && owner.bases.length > 0);
  return mayDerive && has(b.root, Flag.Test) && importsOf.of(b.root).includes("XCTest");
}

export function markTest(b: Builder, decl: Decl, attributes: readonly string[]): void {
  const owner = decl.parent!;
  const isMarked = (name: RegExp): boolean => attributes.some((text) => name.test(text));
  if (isMarked(/^@(Testing\.)?Suite\b/)) return mark(b, decl, "suite", "swift-testing");
  const isMethod = decl.kind === "method" && isOfXCTest(b, owner);
  if (isMethod && HOOK.test(decl.name)) return mark(b, decl, "hook", "xctest");
  const isFound = decl.name.startsWith("test") && decl.params.length === 0 && !has(decl, Flag.Static | Flag.Private);
  const framework = isMarked(/^@(Testing\.)?Test\b/)
    ? "swift-testing"
    : isMethod && isFound && !decl.type
      ? "xctest"
      : undefined;
  if (!framework) return;
  mark(b, decl, "case", framework);
  if (isTypeBody(owner)) mark(b, owner, "suite", framework);
}

/** Swift Testing makes a suite anew for each of its tests. */
export function markHooks(b: Builder, type: Decl): void {
  if (b.symbols.get(type)?.testFramework !== "swift-testing") return;
  for (const name of ["init", "deinit"])
    for (const hook of type.members?.get(name) ?? []) mark(b, hook, "hook", "swift-testing");
}
