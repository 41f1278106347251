/** What C#'s extractor and policy agree on: operations, flags, notes, keys and reserved names. */
import * as E from "../facts/expr.ts";
import { ownFlags, type Decl, type Expr } from "../facts/model.ts";
import { note } from "../facts/notes.ts";

export type Op =
  /** A callee, and the type or namespace that calls it. That decides which members and extensions it can reach. */
  | { name: "called"; callee: Expr; scope: Decl }
  | { name: "this"; owner: Decl }
  /** `base`. */
  | { name: "super"; owner: Decl }
  /** The type that a value names, as the callee of a construction. */
  | { name: "typeOf"; value: Expr }
  /** The type that its place expects of a lambda, or of `new()` or a collection expression. */
  | { name: "expected"; of: Decl }
  /** The type of the parameter that takes an argument of `call`. */
  | { name: "parameter"; call: Expr; index: number }
  /** The overload that a method's name means where a delegate of the type `wanted` is expected. */
  | { name: "group"; callee: Expr; wanted: Expr }
  /** An argument with `ref` or `out`. Its `mode` is that flag. */
  | { name: "byReference"; value: Expr; mode: number }
  /** The type `T?`, and the value in one. */
  | { name: "nullable"; type: Expr }
  | { name: "unwrapped"; value: Expr }
  | { name: "awaited"; value: Expr }
  | { name: "indexed"; object: Expr; args: readonly Expr[] }
  | { name: "binary"; operator: string; left: Expr; right: Expr }
  /** The value of whichever branch is taken. */
  | { name: "either"; branches: readonly Expr[] }
  /** `new[] { … }`, with its first items. */
  | { name: "array"; items: readonly Expr[] }
  /** What `from` takes out of a source, and what a query over that source gives when it selects `item`. */
  | { name: "ranged"; source: Expr }
  | { name: "selected"; source: Expr; item: Expr }
  /** The class of an attribute, whose name may be written without `Attribute`. */
  | { name: "attribute"; whole: Expr; written: Expr }
  /** The namespace that a `using` names in a scope. */
  | { name: "namespace"; text: string; scope: Decl };

export const { op, opOf } = E.operations<Op>();

const flag = ownFlags();
export const PARTIAL = flag();
export const OVERRIDE = flag();
export const SEALED = flag();
export const INTERNAL = flag();
export const PROTECTED = flag();
/** A type that only its own file can name. */
export const FILE_LOCAL = flag();
/** Of a parameter, its modifier. Of a type parameter, `OUT` makes it covariant and `REF` contravariant. */
export const OUT = flag();
export const REF = flag();
export const IN = flag();
/** A parameter with `params`. Its `type` is that of the whole collection. */
export const PARAMS = flag();
/** The constraints `struct` and `class` of a type parameter. */
export const VALUE_TYPE = flag();
export const REFERENCE_TYPE = flag();
/** A `ref struct`, or a type parameter that allows one. */
export const STACK_ONLY = flag();
/** Declared in a branch of `#if` that is probably not built, or in one that a current .NET never builds. */
export const UNLIKELY = flag();
export const NEVER_BUILT = flag();
/** A namespace without the `using` directives that stand in it, which do not see one another. */
export const BARE = flag();
/** A lambda that takes any parameters, as `delegate { }` does; or a stub's method that stands for all its overloads. */
export const TAKES_ANY = flag();

/** The flags of an `instance`: a constant converts to more types than a variable does. */
export const Literal = { Whole: 1, Zero: 2, Interpolated: 3 } as const;

/** Of an `object`: what it stands for, unless that is an anonymous type. */
export const formOf = note<"" | "tuple" | "new" | "collection">("form", "");

/** Of a lambda: whether its body gives a `value`, gives `nothing`, or may count as either, as a call does. */
export const givesOf = note<"" | "value" | "nothing">("gives", "");

/** Of a lambda's parameter without a type: the members that its body takes from it. */
export const membersUsed = note<readonly string[]>("used", []);

/** Of a method: the number in its `OverloadResolutionPriority`. */
export const priorityOf = note<number>("priority", 0);

/** Of a `using`: the namespace that it names. Of a file's root: the first that it declares. */
export const namespaceName = note<string>("namespace", "");

export const CONSTRUCTOR = ".ctor";
export const INDEXER = "this[]";
export const INVOKE = "Invoke";
export const IMPLICIT = "implicit operator";
/** The members that name their interface, as `IDisposable.Dispose` does, are listed apart. */
export const explicitName = (name: string): string => `.${name}`;
export const operatorName = (sign: string): string => `operator ${sign}`;
/** The name of a value of which nothing is known, such as a `dynamic` one. */
export const ANYTHING = "??";

/** `List` and `List<T>` are two types. As in .NET, the second is looked up as ``List`1``. */
export const withArity = (name: string, arity: number): string => (arity > 0 ? `${name}\`${arity}` : name);
export const withoutArity = (name: string): string => name.replace(/`\d+/g, "");

export const dotted = (outer: string, inner: string): string => (outer && inner ? `${outer}.${inner}` : outer || inner);

/** The whole name of the namespace around a declaration. A `namespace` has its whole name as its own. */
export function namespaceOf(decl: Decl): string {
  while (decl.kind !== "namespace" && decl.parent) decl = decl.parent;
  return decl.name;
}

/** With its namespace, the types around it, and its arity. */
export const wholeName = (type: Decl): string =>
  type.kind === "namespace" || type.kind === "file"
    ? type.name
    : dotted(wholeName(type.parent!), withArity(type.name, type.typeParams.length));

/** The types of a name that stand directly in any namespace. */
export const typeKey = (name: string): string => `csharp:type:${name}`;
export const partsKey = (type: Decl): string => `csharp:parts:${wholeName(type)}`;
export const extensionKey = (name: string): string => `csharp:extension:${name}`;
/** The files that declare a namespace, and those that declare it or one below it. */
export const namespaceKey = (name: string): string => `csharp:namespace:${name}`;
export const prefixKey = (name: string): string => `csharp:prefix:${name}`;
export const GLOBAL_USINGS_KEY = "csharp:global usings";
/** For each `InternalsVisibleTo`, a declaration with the name of that assembly. */
export const FRIENDS_KEY = "csharp:friends";
/** The calls that say how controllers get their URLs: for each, a declaration with its name, whose values are its arguments. */
export const ROUTING_KEY = "csharp:routing";
export const ROUTING_CALLS =
  /^(Map(Area|Default)?ControllerRoute|Map(Area)?Route|UseMvcWithDefaultRoute|RouteTokenTransformerConvention)$/;
/** The types to which ASP.NET Core adds routes. */
export const ROUTE_BUILDERS =
  /^(IEndpointRouteBuilder|IVersionedEndpointRouteBuilder|RouteGroupBuilder|WebApplication)$/;

/** An attribute is kept as a call of its class. This is the name of that, without `Attribute`. */
export function attributeName(attribute: Expr): string {
  const type = attribute.kind === "call" ? opOf(E.withoutArguments(attribute.callee)) : undefined;
  return type?.name === "attribute" ? withoutArity(E.nameOf(type.written)).replace(/Attribute$/, "") : "";
}

export const isMarked = (decl: Decl, names: RegExp): boolean =>
  decl.decorators.some((attribute) => names.test(attributeName(attribute)));
