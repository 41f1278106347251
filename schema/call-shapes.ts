/** How a file's functions take arguments and how its calls give them, in terms that belong to no language. */

export interface Parameter {
  readonly name: string;
  readonly isOptional: boolean;
  /** It takes all that is left of the arguments that it may be given. */
  readonly isRest: boolean;
  readonly only: "by name" | "by position" | undefined;
  /** The receiver fills it: when that is an instance, or whatever it is. */
  readonly receives: "instance" | "always" | undefined;
}

export interface CallShape {
  readonly line: number;
  readonly col: number;
  readonly name: string;
  readonly source_id: string | undefined;
  /** For each argument its name, or "" if it has none. */
  readonly args: readonly string[];
  /** A function at the end may be meant for the last parameter, past those that have defaults. */
  readonly endsInFunction: boolean;
  /** Whether the call may be right all the same, with fewer arguments than parameters, or with more. */
  readonly mayGiveFewer: boolean;
  readonly mayGiveMore: boolean;
  /** Its one argument may be an object to copy, for which no constructor need be written. */
  readonly mayCopy: boolean;
}

export interface CallShapes {
  /** By the function's id; for a constructor that is written in its class's heading, by the class's. */
  readonly parameters: ReadonlyMap<string, readonly Parameter[]>;
  /** By a class's id, what it takes if it has no constructor. One that may inherit a constructor takes anything. */
  readonly defaults: ReadonlyMap<string, readonly Parameter[]>;
  /** The ids of the methods that are there to implement another, though they bear no mark such as `override`. */
  readonly implementations: ReadonlySet<string>;
  /** The ids of the methods that a type must implement. */
  readonly abstracts: ReadonlySet<string>;
  /** Whether a method may leave out the last parameters of the one that it overrides. */
  readonly overridesMayTakeFewer: boolean;
  /** Without the calls that spread a list, whose arguments cannot be counted. */
  readonly calls: readonly CallShape[];
}

export interface SourceText {
  readonly path: string;
  readonly text: string;
}

/** A constructor that a library makes from the fields of a class and of its bases. */
export interface MadeConstructor {
  readonly path: string;
  /** That of the class's name. */
  readonly line: number;
  readonly parameters: readonly Parameter[];
}
