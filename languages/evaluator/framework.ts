/** What the linker knows of a framework, and the few places where that changes a type. docs/frameworks.md is the guide. */
import { Flag, PRELUDE_FOLDER, Space, has } from "../facts/model.ts";
import type { CallExpr, Decl, Expr, Outline, Reference } from "../facts/model.ts";
import type { Call } from "./calls.ts";
import { declaredIn } from "./names.ts";
import type { Linker } from "./policy.ts";
import { firstOf, lastName, type Maybe, type Meaning, type Value } from "./values.ts";
import type { Site, Wiring } from "./wiring.ts";

type TextExpr = Extract<Expr, { kind: "text" }>;

/**
 * Reads the calls whose name, as written, matches, and that pass the test `when`. These only save time, which counts for a
 * rule that takes any name: the rule must still look for evidence.
 */
export type CallRule = readonly [
  names: RegExp,
  read: (site: Site, w: Wiring) => void,
  when?: (cx: Linker, call: CallExpr, file: Outline) => boolean,
];

/** The `when` of a rule that only puts routes together, since the routes that tests declare do not count. */
export const outsideTests = (_cx: Linker, _call: CallExpr, file: Outline): boolean => !has(file.root, Flag.Test);

/** Like a policy, it keeps no state, and reads other files through the linker only. */
export interface Framework {
  readonly name: string;
  /** It applies to a project in which any file has an import, a call or a path that matches. */
  readonly signs: { readonly imports?: RegExp; readonly calls?: RegExp; readonly paths?: RegExp };
  /**
   * Stubs in the manner of the prelude. Something outside the project whose whole name matches `of` is the stub that has
   * the last part of that name, if there is one. `file` is a base name, whose extension gives the language of `text`.
   * A language whose stubs can have their whole names needs no `of`: its policy finds them with `stub`.
   */
  readonly stubs?: { readonly of?: RegExp; readonly file: string; readonly text: string };

  /** For what no stub can say. Each comes before the policy's rule of its name, unless it gives `undefined`. */
  result?(cx: Linker, call: Call): Maybe;
  member?(cx: Linker, object: Value, name: string, space: number): Meaning;
  typeOf?(cx: Linker, decl: Decl): Maybe;

  readonly calls?: readonly CallRule[];
  /** Reads each symbol of a file, with its decorators and bases. */
  definition?(decl: Decl, w: Wiring): void;
  /** Reads each reference that stands in a string. `target` is what it names, if that is a symbol of the project. */
  string?(reference: Reference & { expr: TextExpr }, target: Decl | undefined, w: Wiring): void;
  /** Reads a file as a whole, for what its place or a manifest says of it. */
  file?(w: Wiring): void;
}

export const stubPath = (file: string): string => PRELUDE_FOLDER + file;

/** What a file of stubs declares under a name. */
export function stub(cx: Linker, file: string, name: string): Meaning {
  const root = cx.index.file(stubPath(file));
  return root && declaredIn(cx, root, name, Space.Any);
}

/** The stub for what a name has led to, if that lies outside the project and has one. */
export function withStubs(cx: Linker, meaning: Meaning): Meaning {
  return (meaning?.kind === "external" && cx.frameworks.length > 0 && stubNamed(cx, meaning.name)) || meaning;
}

const stubNamed = (cx: Linker, name: string): Meaning =>
  cx.memo.cachedIn(cx.project, "stubs", name, () =>
    firstOf(cx.frameworks, ({ stubs }) => (stubs?.of?.test(name) ? stub(cx, stubs.file, lastName(name)) : undefined)),
  );

export function resultByFramework(cx: Linker, call: Call): Maybe {
  let result: Maybe;
  for (let i = 0; !result && i < cx.frameworks.length; i++) result = cx.frameworks[i]!.result?.(cx, call);
  return result;
}

export function memberByFramework(cx: Linker, object: Value, name: string, space: number): Meaning {
  let member: Meaning;
  for (let i = 0; !member && i < cx.frameworks.length; i++)
    member = cx.frameworks[i]!.member?.(cx, object, name, space);
  return member;
}

export function typeByFramework(cx: Linker, decl: Decl): Maybe {
  let type: Maybe;
  for (let i = 0; !type && i < cx.frameworks.length; i++) type = cx.frameworks[i]!.typeOf?.(cx, decl);
  return type;
}
