import {
  TEMPLATES_KEY,
  baseNameOf,
  folderOf,
  isInTemplates,
  manifestFolderKey,
  manifestNameKey,
} from "../facts/keys.ts";
import type { StoredType } from "./stored-types.ts";

/** The stored facts, as the linker reads them. */
export interface FactSource {
  /** Undefined if there is no such file of code. */
  outline(path: string): Uint8Array | undefined;
  bodies(path: string): Uint8Array | undefined;
  /** The files whose `facts.keys` or `manifestKeys` hold the key, sorted by path. */
  publishers(key: number): readonly string[];
  manifest(path: string): string | undefined;
  /** In a workspace: the folder of another repository's package that a name means in a folder. */
  provided?(from: string, name: string): string | undefined;
}

export interface FilledSlot {
  readonly slot: string;
  readonly type: StoredType;
}

/** What inference has found so far: the slots of a key that have a type. There are several only where keys collide. */
export type SlotTypes = (key: number) => readonly FilledSlot[];

export const manifestKeys = (path: string): Uint32Array =>
  Uint32Array.of(
    manifestNameKey(baseNameOf(path)),
    manifestFolderKey(folderOf(path)),
    ...(isInTemplates(path) ? [TEMPLATES_KEY] : []),
  );
