/** What Python's extractor and policy agree on: operations, flags, notes and keys. */
import type { Contracts } from "../common/structural.ts";
import { fewestArguments, mostArguments } from "../evaluator/overloads.ts";
import * as E from "../facts/expr.ts";
import type { Decl, Expr } from "../facts/model.ts";
import { ownFlags } from "../facts/model.ts";
import { note } from "../facts/notes.ts";

export type Op =
  /** A type with its arguments, or an item of a container. `key` is the index, where that is a literal. */
  | { name: "subscript"; base: Expr; indices: readonly Expr[]; key?: number | string | undefined }
  /** A literal list or dictionary, whose entry for a key or position that is written out is known. `keys` is JSON. */
  | { name: "table"; container: Expr; keys: string; values: readonly Expr[] }
  /** A list with all its items, for a framework to read. To all else it is `value`. */
  | { name: "listed"; items: readonly Expr[]; value: Expr }
  /** What a function such as `import_string("shop.models.Cart")` finds: a member of the module whose path ends so. */
  | { name: "loaded"; module: string; member: string; from: Decl }
  /** What a string such as `"shop.cart.Cart"` or `"shop.cli:main"` names, as an import in the file of `from` would. */
  | { name: "dotted"; path: string; from: Decl }
  /** An instance of a standard container, with values like these for its type arguments. */
  | { name: "container"; type: string; items: readonly Expr[] }
  /** The object that a decorator puts in the place of a function, if it is of a class of the project. */
  | { name: "decorated"; decorator: Expr }
  /** `Annotated[type, …]`, with the calls that follow the type. To all but a framework it is `type`. */
  | { name: "annotated"; type: Expr; extras: readonly Expr[] }
  /** An attribute of the receiver, after its function has given it a value. */
  | { name: "latest"; value: Expr; attribute: Expr }
  /** The field that a keyword argument of a call sets. */
  | { name: "keyword"; call: Expr; field: string }
  /** What `with` binds. */
  | { name: "enter"; manager: Expr }
  /** `|`, between types or values. */
  | { name: "or"; left: Expr; right: Expr }
  | { name: "super"; after: Expr; receiver: Expr }
  /** A value that `isinstance` has found to be of a type, or not to be. */
  | { name: "narrowed" | "excluded"; value: Expr; type: Expr }
  /** What a local with an annotation holds after an assignment. */
  | { name: "assigned"; declared: Expr; value: Expr }
  /** The fixture that a test or a fixture asks for by name, and the value that it then gets. */
  | { name: "fixture"; requested: string; user: Decl }
  | { name: "provided"; fixture: Expr };

export const { op, opOf } = E.operations<Op>();

const flag = ownFlags();
/** A pytest fixture. */
export const FIXTURE = flag();
/** A function that yields. */
export const GENERATOR = flag();
export const STATIC_METHOD = flag();
export const CLASS_METHOD = flag();

/** Of the variables `__all__` and `pytest_plugins`: the names in it, if the file lists them. */
export const exportedNames = note<readonly string[] | undefined>("names", undefined);

/**
 * Of a file: a `module` has relative imports, a `program` a `#!` line or a test for `__main__`, and a `script` merely
 * calls something at its top level.
 */
export type RunsAs = "module" | "program" | "script" | "";
export const runsAs = note<RunsAs>("runs as", "");

/** The member of a function whose values are the calls by which it adds routes. See `frameworks/relayed.ts`. */
export const RELAYED = "<routes>";

export const PLUGINS = "pytest_plugins";

/** The modules that hold the settings of a Django project. */
export const SETTINGS_KEY = "python settings";

export const MAIN = "__main__";

/** Of a `setup.py`: its `package_dir`, each entry as `name=folder`. */
export const packageFolders = note<readonly string[]>("package folders", []);

/** The programs directly in a folder. */
export const programKey = (folder: string): string => `python:programs:${folder}`;

export const folderKey = (folder: string): string => `python:folder:${folder}`;

export const folderNameKey = (name: string): string => `python:folder named:${name}`;

export const packageKey = (name: string): string => `python:package:${name}`;

/** The classes of a name that an ORM maps to a table, and the relationships that give their other end a name. */
export const tableKey = (name: string): string => `python:table:${name}`;
export const backrefKey = (name: string): string => `python:backref:${name}`;

/** The constants of a name that hold a URL. */
export const settingKey = (name: string): string => `python:setting:${name}`;

/** A method fits a protocol's if it takes as many arguments. */
export const protocols: Contracts = {
  keyOf: (method) => `python:requires:${method}`,
  needsFields: false,
  fits: (method, required) =>
    mostArguments(required) === Infinity ||
    (fewestArguments(method) <= mostArguments(required) && mostArguments(method) >= fewestArguments(required)),
};

export const isPrivateName = (name: string): boolean => name.startsWith("_") && !/^__.+__$/.test(name);
