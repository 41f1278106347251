/** What is known of the standard library, and of crates that resemble it, by name alone. */
import { isCapitalized } from "../../common/syntax.ts";
import { lastName } from "../../evaluator/values.ts";

export const STANDARD_CRATES = new Set(["std", "core", "alloc", "proc_macro"]);

/** The names that need no import, beyond those of the prelude. A macro's ends with `!`. */
export const STANDARD_NAME =
  /^([iu](8|16|32|64|128|size)|f32|f64|bool|char|str|drop|size_of(_val)?|align_of|Send|Sync|Sized|Unpin|Drop|Debug|Hash|(Partial)?(Eq|Ord)|ToString|ToOwned|Extend|FromIterator|TryInto|((debug_)?assert(_eq|_ne)?|e?print(ln)?|write(ln)?|format(_args)?|panic|todo|unreachable|unimplemented|vec|matches|dbg|cfg|(option_)?env|concat|stringify|include(_str|_bytes)?|file|line|column|module_path|compile_error|thread_local|try)!)$/;

/** Methods that many standard types have of their own, which hide those of a project's trait for the same type. */
export const STANDARD_METHOD =
  /^(len|is_empty|clear|contains(_key)?|(starts|ends)_with|split|trim|find|chars|bytes|lines|as_(bytes|str|ptr|mut_ptr)|push(_str)?|insert|extend|capacity|reserve|truncate|is_(some|none|ok|err)|min|max|abs|pow)$/;

/** Widely used crates whose types behave like standard ones, and the standard types that share a stand-in. */
const STAND_INS: readonly (readonly [RegExp, string])[] = [
  [/(_map|^indexmap\.map)\.((Into)?Iter(Mut)?|Drain|Range(Mut)?)$/, "MapPairs"],
  [/(_map|^indexmap\.map)\.(Into)?Keys$/, "MapKeys"],
  [/(_map|^indexmap\.map)\.(Into)?Values(Mut)?$/, "MapValues"],
  [/_map\.(Occupied|Vacant)Entry$/, "Entry"],
  [/^std\..*\.((Into|Try)?Iter(Mut)?|Drain)$|^std\.iter\.(Once|Empty|RepeatN?|Successors)$/, "Iter"],
  [/_set\.(Union|Intersection|(Symmetric)?Difference|Range)$/, "Iter"],
  [/^std\.iter\.(Peekable|Rev|(Skip|Take)(While)?|StepBy|Chain|Cloned|Copied|Fuse|Cycle|Filter|Inspect)$/, "SameItems"],
  [/^std\.iter\.Enumerate$/, "NumberedItems"],
  [/^std\.iter\.Zip$/, "PairedItems"],
  [/^std\.iter\.Flatten$/, "InnerItems"],
  [/^std\.iter\.FlatMap$/, "GivenItems"],
  [/^std\.iter\.Map$/, "MappedItems"],
  [/^std\.slice\.(R?Chunks(Exact)?(Mut)?|Windows|R?SplitN?(Mut)?)$/, "SliceParts"],
  [/\.(\w*Guard|Ref|RefMut)$/, "Guard"],
  [/^std\.sync\.(Mutex|RwLock)$/, "PoisoningLock"],
  [/\.(Mutex|RwLock)$/, "Lock"],
  [/\.Lazy(Lock|Cell)?$/, "Lazy"],
  [/\.Once(Lock|Cell)$/, "OnceCell"],
  [/^(?!std)\w+\.(\w+\.)?(\w*Hash|Index|Dash)Map$/, "HashMap"],
  [/^(?!std)\w+\.(\w+\.)?(\w*Hash|Index|Dash)Set$/, "HashSet"],
  [/\.(Array|Thin)Vec$|\.Slab$/, "Vec"],
  [/^(?!std)\w+\.(\w+\.)?(Local)?BoxFuture$/, "Async"],
  [/^std\.fmt\.Result$/, "FormatResult"],
  [/\.Result$/, "Result"],
];

/** The name in the prelude that may stand for an item of another crate. */
export function standardName(outer: string, name: string): string | undefined {
  const path = `${outer}.${name}`;
  const standIn = STAND_INS.find(([pattern]) => pattern.test(path))?.[1];
  if (standIn || !outer.startsWith("std")) return standIn;
  // The prelude is flat: `mem::take` is its `mem_take`.
  return isCapitalized(name) ? name : `${lastName(outer)}_${name}`;
}
