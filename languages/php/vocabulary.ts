/** What PHP's extractor and policy agree on: operations, flags, notes, keys and reserved names. */
import { standardType } from "../common/syntax.ts";
import * as E from "../facts/expr.ts";
import { Space, ownFlags, type CallExpr, type Decl, type Expr } from "../facts/model.ts";
import { note } from "../facts/notes.ts";

export type Op =
  /** A bare name of a function or constant: that of its namespace, or else the global one. */
  | { name: "nearest"; namespace: string; simple: string; spaces: number; from: Decl }
  /** What `use` names: a class, or else a namespace. */
  | { name: "imported"; type: Expr }
  /** `parent`, as the class `owner` means it. */
  | { name: "super"; owner: Decl }
  /** `parent::method`, which keeps the receiver. */
  | { name: "inherited"; callee: Expr; owner: Decl }
  /** The class that a value is of or names, as in `new $class` and `$object::make()`. */
  | { name: "class"; of: Expr }
  /** An array that is written out, or the shape of one. An item without a key has `UNKNOWN` in `keys`. */
  | { name: "array"; keys: readonly Expr[]; values: readonly Expr[] }
  /** `[$object, 'method']`: that method if there is one, and else a plain array. */
  | { name: "pair"; owner: Expr; method: string; array: Expr }
  /** `$collection[key]`, with the key if it is a constant. */
  | { name: "at"; collection: Expr; key: string | undefined }
  /** What a loop takes as the keys of a collection. */
  | { name: "key"; collection: Expr }
  /** A value where `instanceof` has given an outcome. */
  | { name: "narrowed"; value: Expr; type: Expr; outcome: boolean }
  /** A property after an assignment to it. */
  | { name: "assigned"; property: Expr; value: Expr }
  /** A type that both a comment and the code give. */
  | { name: "documented"; inComment: Expr; inCode: Expr }
  /** `Type<Item>`, where the type may also have a parameter for its keys. */
  | { name: "of"; type: Expr; item: Expr }
  /** A variable that `global` names, or that another script has set. */
  | { name: "global"; variable: string; from: Decl }
  /** `$this` in a test of Pest. */
  | { name: "test case"; from: Decl };

export const { op, opOf } = E.operations<Op>();

/** The name of the function that a call runs, if it is written as a bare or global name. */
export function functionName({ callee, isConstruction }: CallExpr): string {
  const operation = opOf(callee);
  return operation?.name === "nearest"
    ? operation.simple
    : callee.kind === "name" && !isConstruction
      ? callee.name
      : "";
}

const flag = ownFlags();
/** Its type comes from a comment. One without may inherit that of the method which it overrides. */
export const DOCUMENTED = flag();
/** A member that only a comment declares, with `@method` or `@property`. */
export const VIRTUAL = flag();
/** Marked `@internal`. */
export const INTERNAL = flag();
/** A test or a hook, which its runner calls. */
export const RUN_BY_TESTS = flag();
/** A class that calls its own methods by a computed name, as in `$this->$name()`. */
export const CALLS_BY_NAME = flag();

/** Of a call: that another is made on its result. */
export const IS_RECEIVER = 1;

/** Of a file's root: its first namespace. */
export const namespaceName = note<string>("namespace", "");
/** Of a class or a function outside classes: its name with its namespace, as in `App\Models\User`. */
export const fullName = note<string>("name", "");
/** Of a test: the methods of its class that give it its data. */
export const providers = note<readonly string[] | undefined>("providers", undefined);

/** Properties are in `Space.Value`. Names of classes, functions and methods ignore case; the others do not. */
export const FUNCTIONS = Space.Other;
export const CONSTANTS = Space.Macro;

/** The member whose `bases` are the classes that `@mixin` names. */
export const MIXINS = "@mixin";
/** The member whose type is the class that is extended. Among the bases, one from outside could as well be a trait. */
export const PARENT = "@parent";
export const CONSTRUCTOR = "__construct";
/** The prelude's types for what has no class in PHP. */
export const ARRAY = "PhpArray";
export const CLASS_NAME = "PhpClassName";
/** In a text, the project's folder, from which `__DIR__` starts. */
export const PROJECT_FOLDER = "~";
/** At the start of the path of an included file, a folder that is not known. */
export const SOME_FOLDER = "…";

export const arrayOf = (value: Expr, key: Expr = E.UNKNOWN): Expr => standardType(ARRAY, key, value);

/** The type of `Type::class`. */
export const classNameOf = (type: Expr): Expr => standardType(CLASS_NAME, type);

/** The item of the generator that stands for a `yield`. */
export const yieldedBy = (expr: Expr): Expr | undefined =>
  expr.kind === "instance" &&
  expr.type.kind === "generic" &&
  expr.type.base.kind === "builtin" &&
  expr.type.base.name === "Generator"
    ? expr.type.args[1]
    : undefined;

/** Of a data provider, only this many rows are read. */
export const MOST_ROWS = 100;

export const simpleName = (name: string): string => name.slice(name.lastIndexOf("\\") + 1);

/** The key of a class, function or constant, by which it is published and is a member of its file. */
export function globalKey(name: string, space: number): string {
  if (space !== CONSTANTS) return `php:${space === FUNCTIONS ? "function" : "class"}:${name.toLowerCase()}`;
  const simple = simpleName(name);
  return `php:constant:${name.slice(0, -simple.length).toLowerCase()}${simple}`;
}

export const namespaceKey = (name: string): string => `php:namespace:${name.toLowerCase()}`;

/** The classes that extend, implement or use a type themselves. */
export const heirsKey = (name: string): string => `php:heirs:${name.toLowerCase()}`;

/** The variables of a name that scripts give an object outside any function. */
export const variableKey = (name: string): string => `php:variable:${name}`;

/** The classes of a simple name that ends in `Controller`, which a string may name without their namespace. */
export const controllerKey = (name: string): string => `php:controller:${name}`;

/** What is bound to a word in a container of services: a local that holds a class's name, a closure or an object. */
export const bindingKey = (word: string): string => `php:binding:${word}`;

/** What `uses()` and `pest()` add to the tests of Pest: objects with those classes as `bases`. */
export const TEST_CASES_KEY = "php:test cases";
/** Of such an object: the folders and files that it is for. */
export const testedPaths = note<readonly string[] | undefined>("in", undefined);
