import type { RefKind, RelationKind } from "../../schema/vocabulary.ts";
import type { CallExpr, Decl, Expr, Import, MemoOwner, Operation, Outline, Reference } from "../facts/model.ts";
import type { Call, Choice, Signature } from "./calls.ts";
import { Flows } from "./flows.ts";
import type { Framework } from "./framework.ts";
import type { Inference } from "./inference.ts";
import type { Memo } from "./memo.ts";
import type { OutlineIndex } from "./outline-index.ts";
import type { OverloadRules } from "./shortlist.ts";
import type { Callable, Found, Maybe, Meaning, Typed, Value } from "./values.ts";

/** What every step of linking works with. There is one for each policy. */
export interface Linker {
  readonly index: OutlineIndex;
  readonly memo: Memo;
  readonly policy: Policy;
  readonly preludePath: string | undefined;
  /** Those of its frameworks that the project uses. Every file depends on this list, so no result need record it. */
  readonly frameworks: readonly Framework[];
  /** Whether a declaration is of another family. Only its name crosses that border, and no type. */
  isForeign(decl: Decl): boolean;
  /**
   * The linker for what a declaration says. A family may have several languages with a policy each, as Kotlin and Java
   * do: a use follows the rules of its own file, but the type and the members of what it names follow those of theirs.
   */
  homeOf(decl: Decl): Linker;
  /** The owner of memoised results that belong to no declaration, such as parsed manifests. */
  readonly project: MemoOwner;
  /** What `Policy.region` gives for the files that are being linked. */
  region: string;
}

export interface ModuleName {
  /** The module's file or folder, as `Language.modulePath` gives it. */
  readonly path: string;
  readonly name: string;
}

export interface Relation {
  readonly kind: RelationKind;
  readonly source: Decl;
  readonly target: Decl;
}

export interface Target {
  readonly decl: Decl;
  readonly kind: RefKind;
}

/** The file that is being linked, of which more is known than its outline tells. */
export interface OwnFile {
  /** The symbols and nameless scopes that are written directly in one of its scopes. */
  childrenOf(scope: Decl): readonly Decl[];
  readonly symbols: readonly Decl[];
  readonly imports: readonly Import[];
}

/** What a language lets the users of a package reach. Only the mini profile asks. */
export interface PublicApi {
  /** The rule in a few words, for `--explain-profile`. */
  readonly rule: string;
  /** Whether parentheses after the name of a constant hold types, and not the arguments that make its value. */
  readonly hasPayloads?: boolean;
  /** Whether they can name a file without going through another. */
  isEntry(cx: Linker, file: Outline): boolean;
  /** What they can name whether or not they reach its file. Default: nothing. */
  globals?(cx: Linker, file: Outline, own: OwnFile): readonly Decl[];
  /** What they reach through a file, symbol or impl that they have reached. Default: `exportedChildren`. */
  offers?(cx: Linker, scope: Decl, own: OwnFile): readonly Decl[];
  /** Whether they see the declaration that a name in a signature leads to. Default: yes. */
  sees?(cx: Linker, from: Outline, decl: Decl): boolean;
}

export interface InferenceRules {
  /** For a standard container, the way to its type with more items in it; undefined for any other value. */
  filler(cx: Linker, type: Value): ((items: Value) => Maybe) | undefined;
  /** Adds what a call hands to functions other than its callee, as one that registers a listener does. */
  flows?(cx: Linker, call: Call, flows: Flows): void;
  /** The names that the callees of such calls have. */
  readonly passesOn?: RegExp;
}

/**
 * A language's rules for linking. An optional rule replaces the default that is named beside it, and may call that.
 * A rule keeps no state, reads other files through `cx.index` only, and caches through `cx.memo` only.
 */
export interface Policy<Op extends Operation = Operation> {
  /** The module that a specifier means in a file: `staticOf` its root, a package, or `external`. */
  module(cx: Linker, from: Outline, specifier: string): Maybe;
  /** The package in which a module from outside the project lies. Default: the specifier itself. */
  packageOf?(specifier: string): string;
  /** The package of what a call finds outside the project, if the evaluator's name for that shows it with no import. */
  packageIn?(cx: Linker, name: string, file: Outline, call: Expr): string | undefined;
  /** Whether the compiler drops an import that is not written as one of types. Default: never. */
  isErased?(cx: Linker, file: Outline, entry: Import): boolean;
  /** A file's module, then those above it. Default: `foldersAbove`. */
  modules?(cx: Linker, file: Outline): ModuleName[];
  /** Whether other files make a file test code, though its own path and text do not show it. Default: no. */
  isTestOnly?(cx: Linker, file: Outline): boolean;
  /**
   * The folder that holds all the code that a file can be built with. No memoised result passes from one region to
   * another, so rules may confine themselves to `cx.region`; this one may not read it. Default: the whole project.
   */
  region?(cx: Linker, file: Outline): string;
  /** Evaluates an operation of the family. It may return declarations, which makes a reference to it point to them. */
  operate(cx: Linker, op: Op, space: number): Meaning;
  /** What a loop takes from a collection. */
  element(cx: Linker, collection: Maybe): Maybe;
  /** What a pattern takes from a value at a position. Default: `itemOf`, which knows tuples. */
  item?(cx: Linker, whole: Maybe, index: number): Maybe;
  /** What a pattern leaves of a value after its first items. Default: `restOf`. */
  rest?(cx: Linker, whole: Maybe, dropped: number): Maybe;

  /** Default: `nameInScopes`. */
  name?(cx: Linker, scope: Decl, name: string, space: number): Meaning;
  /** A name that no enclosing scope declares. Default: `builtin`. */
  global?(cx: Linker, file: Outline, name: string, space: number): Meaning;
  /** Whether a wildcard import takes a name from a module. Default: yes. */
  wildcardTakes?(cx: Linker, wildcard: Decl, module: Decl, name: string): boolean;
  /** Default: `memberByLineage`. */
  member?(cx: Linker, object: Value, name: string, space: number): Meaning;
  /** A member that a type or module has without inheriting it. Default: `declaredIn`. */
  ownMember?(cx: Linker, scope: Decl, name: string, space: number): Meaning;
  /** A type's ancestors in the order of look-up, in terms of its own type parameters. Default: `depthFirst`. */
  ancestors?(cx: Linker, type: Decl): Value[];

  /** The value of what a look-up found. Default: `valueOfFirst`. */
  value?(cx: Linker, what: Found): Maybe;
  /** The type of a variable, or what a function returns. Default: `declaredOrInferred`. */
  typeOf?(cx: Linker, decl: Decl): Maybe;
  /** Default: `decl.typeParams`. */
  typeParameters?(cx: Linker, decl: Decl): readonly Decl[];

  /** For a language in which the arguments decide where a callee is looked for. Default: `callByName`. */
  call?(cx: Linker, expr: CallExpr): Call;
  /** What calling an instance runs, or what a lambda must look like to be one. Default: `callableBound`. */
  callable?(cx: Linker, value: Typed): Callable | undefined;
  /** The constructors of a type. Default: none. */
  constructors?(cx: Linker, type: Typed): Meaning;
  /** Chooses among two or more overloads. Default: `firstByArity`. */
  choose?(cx: Linker, overloads: readonly Signature[], args: readonly Expr[]): Choice | undefined;
  /** What `choose` looks at, so that it can be given a few of thousands of overloads. Default: nothing special. */
  readonly overloads?: OverloadRules;
  /** Has `choose` judge a single candidate too, for a language in which an unseen overload may be the one that is meant. */
  readonly checksLoneOverload?: boolean;
  /** Default: `resultBySignature`. */
  result?(cx: Linker, call: Call): Maybe;
  /** The type that a call expects of one of its arguments. Default: `expectedOfArgument`. */
  expected?(cx: Linker, call: CallExpr, index: number): Maybe;
  /** Learns type arguments from an argument. Default: `unifyByShape`. */
  unify?(cx: Linker, pattern: Value, actual: Value, inference: Inference): void;

  /**
   * For frameworks, which read values and not types: a plainer expression with the same value as an operation, a call or
   * a `builtin`. That is a `tuple` for a list, a `text` for a string, and the operand of one that only passes it on.
   */
  unfold?(cx: Linker, expr: Expr): Expr | undefined;
  /** The table whose keys a value takes in turn, in a loop. `unfold` gives its entries as `named` items. */
  keyedBy?(expr: Expr): Expr | undefined;
  /** The import or export that a name stands for, if that leads to no declaration, as in `module.exports = make()`. */
  aliasOf?(cx: Linker, expr: Expr): Decl | undefined;
  /** The symbol or file that a string names, in a language whose frameworks take code by such a name. */
  codeNamed?(cx: Linker, from: Outline, text: string): Decl | undefined;

  /** Has the last word on a reference's target, to lead from a prototype to its definition, say. */
  target?(cx: Linker, target: Target, reference: Reference, from: Outline): Target | undefined;
  /** Whether `target` looks at a reference's `source`. If not, equal references of a file are bound once. */
  readonly targetsBySource?: boolean;
  /**
   * For a language in which a variable may hold values of several types. It then has the type of any that it is given,
   * a call on it is an edge to each, and what no declaration says is inferred from use. It needs a rule for `member`.
   */
  readonly inference?: InferenceRules;
  /** Whether a method overrides its namesake in an ancestor. Default: yes. */
  overrides?(cx: Linker, method: Decl, inherited: Decl, ancestor: Typed): boolean;
  /** Of many namesakes in an ancestor, those that `overrides` may accept. Default: all. */
  mayBeOverridden?(cx: Linker, method: Decl, namesakes: readonly Decl[]): readonly Decl[];
  /** The relations that a definition states. Default: `inheritance`. */
  relations?(cx: Linker, decl: Decl): Relation[];

  /** Default: nothing is public. */
  readonly publicApi?: PublicApi;
}
