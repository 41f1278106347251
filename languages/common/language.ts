import type { MadeConstructor, SourceText } from "../../schema/call-shapes.ts";
import { TEST_FOLDER } from "../../schema/folders.ts";
import type { Builder } from "../facts/builder.ts";
import type { Framework } from "../evaluator/framework.ts";
import type { Linker, Policy } from "../evaluator/policy.ts";
import type { Decl, Expr, Outline } from "../facts/model.ts";
import type { Grammar } from "../syntax/backend.ts";
import type { Node, Tree } from "../syntax/tree.ts";
import type { Conventions } from "./conventions.ts";
import type { ManifestFault } from "./manifest-shape.ts";
import type { Packaging } from "./packages.ts";

/** A syntax tree, and the walk that records its facts. */
export interface Parsed {
  readonly tree: Tree;
  extract(builder: Builder): void;
}

/** What is mere layout about a node, so that a formatter may change it. */
export type Layout =
  /** All of it, as with a semicolon that a line's end can stand for. */
  | { readonly kind: "idle" }
  /** Its own punctuation, as with parentheses around an expression. */
  | { readonly kind: "wrapper" }
  /** The layout of the code inside it, though it is a string. */
  | { readonly kind: "holds code" }
  /** Its quotes, without which it would have that type. */
  | { readonly kind: "quoted"; readonly type: string };

/** Manifests of any name, which count because another manifest names them. */
export interface NamedManifests {
  /** Matches the paths that they may have. */
  readonly names: RegExp;
  /** Matches the base names of the other manifests that may name some. */
  readonly namers: RegExp;
  /** Matches the text of each, and not that of a mere namesake. */
  readonly content: RegExp;
  /** The base names that a manifest's text may mean. A pattern must be the same object each time. */
  readonly namesIn: (text: string) => (string | RegExp)[];
  /** Whether they may hold passwords, so that even the linker gets them masked. */
  readonly holdSecrets?: boolean;
}

/** All that the pipeline knows of a language. docs/languages.md tells how to write one. */
export interface Language {
  readonly name: string;
  /** Another name by which the configuration may know it. Its extensions serve too. */
  readonly alias?: string;
  /** Languages of one family call each other freely, and see each other's types. */
  readonly family: string;
  /** The language of its family whose stubs it needs too. Its own are parsed only where it is met itself. */
  readonly buildsOn?: string;
  /** In lower case, without the dot. */
  readonly extensions: readonly string[];
  /** Matches the base names of files that have one of these extensions, but are templates or build scripts. */
  readonly except?: RegExp;
  /** Matches the `#!` line of a script without an extension. */
  readonly shebang?: RegExp;
  /** Matches the base names of the manifests that the policy reads. */
  readonly manifests?: RegExp;
  readonly namedManifests?: NamedManifests;
  /** What is wrong with a manifest of a base name, if the policy cannot read it whole. */
  manifestFault?(name: string, text: string): Promise<ManifestFault | undefined> | ManifestFault | undefined;
  /** How the family's manifests declare packages. One language of a family has it, and only a workspace loads it. */
  packaging?(): Promise<Packaging>;
  /** Between the parts of a qualified name. */
  readonly separator: string;
  /** Whether a member that is defined outside its class has the access that the class declares for it. */
  readonly declaresAccessApart?: boolean;
  /** Whether a call may be right though it has fewer arguments than there are parameters, or more. Default: neither. */
  forgives?(args: readonly Expr[]): readonly ("fewer" | "more")[];
  /** Whether a function that ends a call's arguments goes to the last parameter. */
  readonly hasTrailingFunctions?: boolean;
  /** The arguments of a construction that is not written as a call, if the expression is one. */
  constructsWith?(expr: Expr): readonly Expr[] | undefined;
  /** What a type that declares no constructor takes. Undefined if that need not change when it gains one. */
  defaultConstructor?(type: Decl): "nothing" | "anything" | undefined;
  /** How many fields a type or a variant has, if it is made by calling it with them in order. */
  tupleSize?(decl: Decl): number | undefined;
  /** Whether a method stands where it must implement another. */
  isImplementation?(method: Decl): boolean;
  /** Whether a method may leave out the last parameters of the one that it overrides. */
  readonly overridesMayTakeFewer?: boolean;
  /** Those of the classes in some files, as far as the files hold all of their bases. */
  madeConstructors?(files: readonly SourceText[]): Promise<MadeConstructor[]>;
  /** Beyond spaces, the kind of quotes and a comma that ends a list, which are layout in every language. */
  readonly layoutOf?: (tree: Tree, node: Node) => Layout | undefined;
  isTestPath(path: string): boolean;
  /** The file or folder that stands for the module of a file. Default: the file. */
  modulePath?(path: string): string;
  /** The language that a file really is in, where its extension does not tell. */
  refine?(path: string, text: string): string;
  grammar(path: string): Grammar;
  /**
   * The trees of a file: one, unless it holds several languages. A text may be altered so that a grammar can read it,
   * but every offset and line has to stay.
   */
  parse(path: string, text: string): Promise<readonly Parsed[]>;
  /** Matches the parts that `parse` hides from the grammar, and whose strings may name code. It has the flag `g`. */
  readonly unparsed?: RegExp;
  readonly policy: Policy;
  readonly conventions: Conventions;
  /** Whether a file is known to belong to a program that is run, and not to a library that others import. */
  isApplication?(cx: Linker, file: Outline): boolean;
  /** Languages that share a policy share these too. */
  readonly frameworks?: readonly Framework[];
  /** Stubs of the standard library, written in the language itself. */
  readonly prelude?: { readonly path: string; readonly text: string };
}

export const inTestFolder = (path: string): boolean => TEST_FOLDER.test(path);

/** For a language in which constructors are not inherited. A struct keeps its empty one. */
export const takesNothing: Language["defaultConstructor"] = ({ kind }) => (kind === "class" ? "nothing" : undefined);

/** For one in which they are. A decorator may add one too. */
export const takesInherited: Language["defaultConstructor"] = ({ bases, decorators }) =>
  bases.length + decorators.length > 0 ? "anything" : "nothing";
