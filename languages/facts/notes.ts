/**
 * Facts about a declaration that are more than a flag, and that only one family has. A family declares each once, in
 * its `vocabulary.ts`, and its extractor and its policy both go through that declaration:
 *
 *     export const packageName = note<string>("package", "");
 *     packageName.set(b.root, "main");   // while parsing
 *     packageName.of(file.root);         // while linking
 */
import type { Decl, NoteValue } from "./model.ts";

export interface Note<Value> {
  of(decl: Decl): Value;
  set(decl: Decl, value: Value): void;
}

/** `key` must be the only one of its kind in the family. `absent` is the value of a declaration that has no such note. */
export const note = <Value extends NoteValue>(key: string, absent: Value): Note<Value> => ({
  of: (decl) => (decl.notes?.[key] as Value | undefined) ?? absent,
  set(decl, value) {
    if (value !== absent || decl.notes?.[key] !== undefined) (decl.notes ??= {})[key] = value;
  },
});

/** All the notes of a declaration as one text, which is empty if it has none. */
export const spellNotes = ({ notes }: Decl): string => (notes ? JSON.stringify(notes) : "");

/** What tells an impl from the others for its type, such as `Display for Point`. It is a part of its members' ids. */
export const implHeader = note<string>("impl", "");

/** Of an object that stands for a type which is worked out from its `values`: the family's word for how. */
export const computedAs = note<string>("computed", "");

/** Of a file's root: that its code need not declare types, so that they are inferred from use. */
export const isUntyped = note<boolean>("untyped", false);

/** Of a function: that it reads arguments which its parameters do not name, through a `given` expression. */
export const takesAnyArguments = note<boolean>("variadic", false);

/** Of a parameter: the one way in which a call can give it a value; or that it takes a list, or else its items. */
export const passing = note<"" | "by name" | "by position" | "one by one">("passing", "");

/** Of a local or a parameter: that something is stored in it. No other file can do that, so the others need no slot. */
export const isStoredIn = note<boolean>("stored", false);

/** Of a file's root: that a tool wrote it, and that no handler or client of gRPC lies in it. */
export const holdsStubs = note<boolean>("stubs", false);
