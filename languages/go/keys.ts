/** The keys under which the files of a package find each other's declarations. */
import { folderOf } from "../facts/keys.ts";
import type { Decl } from "../facts/model.ts";

export const packageKey = (folder: string, name: string): string => `go:${folder}:${name}`;

/** With `*` for a method's name, all the methods of the type. */
export const methodKey = (type: Pick<Decl, "file" | "name">, method: string): string =>
  packageKey(folderOf(type.file.path), `${type.name}.${method}`);

/** An interface is published under one thing that each of its implementations must have: a method, or else an interface. */
export const requirementKey = (name: string): string => `go:requires:${name}`;

/** The imports of a file that have no alias, and so are known by the name in their package clause. */
export const PLAIN_IMPORTS = "<imports>";

/** A file's root is tagged with its package clause and its `//go:build` line. */
export const fileTag = (packageName: string, constraint: string): string => `${packageName} ${constraint}`;

export const packageNameOf = ({ file }: Decl): string => file.root.tag.slice(0, file.root.tag.indexOf(" "));

export const constraintOf = ({ file }: Decl): string => file.root.tag.slice(file.root.tag.indexOf(" ") + 1);

export const isExportedName = (name: string): boolean => /^\p{Lu}/u.test(name);
