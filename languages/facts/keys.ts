/** The keys by which the linker finds files, and by which it records what it read. */

/** V8 keeps a number below this unboxed. */
export const KEY_LIMIT = 1 << 30;
/** The keys of slots lie above all others, so that they are the tail of a sorted list. */
export const FIRST_SLOT_KEY = KEY_LIMIT / 2;

/** FNV-1a. A collision costs a needless look or relink, nothing more. */
function mix(hash: number, text: string): number {
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

const folded = (hash: number): number => (hash ^ (hash >>> 15)) & (FIRST_SLOT_KEY - 1);

const keysOf =
  (seed: number) =>
  (text: string): number =>
    folded(mix(Math.imul(seed, 0x9e3779b1), text));

/** Whether a code file exists, and what its root says. */
export const fileKey: (path: string) => number = keysOf(1);
/**
 * A read of the member `f` in `a.py` is recorded as two keys, `membersKey("a.py")` and `nameKey("f")`. A key for each pair
 * would be more exact, but a file reads far fewer files and names than pairs of them.
 */
export const membersKey: (path: string) => number = keysOf(2);
export const nameKey: (name: string) => number = keysOf(3);
/** All members of some scope of a file. */
export const allMembersKey: (path: string) => number = keysOf(4);
/** The declarations whose addresses have a stem. */
export const stemKey: (stem: string) => number = keysOf(13);
export const publishedKey: (key: string) => number = keysOf(5);
/** The code files directly in a folder. */
export const folderKey: (folder: string) => number = keysOf(6);
/** The code files that have a base name. */
export const baseNameKey: (name: string) => number = keysOf(7);
export const manifestKey: (path: string) => number = keysOf(8);
/** The manifests that have a base name. */
export const manifestNameKey: (name: string) => number = keysOf(9);
/** The manifests directly in a folder. */
export const manifestFolderKey: (folder: string) => number = keysOf(12);
/** All templates. The linker reads each as it does a manifest. */
export const TEMPLATES_KEY: number = manifestNameKey("templates/");
/** The types that inference has found for a slot. */
export const slotKey = (slot: string): number => FIRST_SLOT_KEY + folded(mix(10, slot));
/** The key of the slot `${address} ${part}`, without the cost of joining them. */
export const slotKeyAt = (address: string, part: string): number =>
  FIRST_SLOT_KEY + folded(mix(mix(mix(10, address), " "), part));
/** The files from which inference may learn something. */
export const FLOWS_KEY: number = keysOf(10)("");

/** The files that show a framework to be in use. Linking asks only whether there is one. */
export const frameworkKey: (name: string) => number = keysOf(11);

/** The folder of a path; "" at the root. */
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const baseNameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Whether a text file lies where frameworks look for templates. */
export const isInTemplates = (path: string): boolean => /(^|\/)(templates\/|Pages\/.*\.cshtml$)/.test(path);

/** Joins two paths, either of which may be "". */
export const inFolder = (folder: string, name: string): string =>
  folder === "" || name === "" ? folder + name : `${folder}/${name}`;

/** Whether a path is a folder, or lies anywhere below it. */
export const isWithin = (path: string, folder: string): boolean =>
  folder === "" || path === folder || path.startsWith(`${folder}/`);

/** The keys under which a code file is found by its path alone. */
export const pathKeys = (path: string): number[] => [folderKey(folderOf(path)), baseNameKey(baseNameOf(path))];
