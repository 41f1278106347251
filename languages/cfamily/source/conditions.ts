/** Guesses at the conditions of `#if`, for a plain build on Linux. Nothing is run, and no header is read. */
import { after, pairBrackets, textAt, type Token } from "./tokens.ts";
import { isWord } from "./words.ts";

/** How surely a condition holds. The negation of each is its negative. */
export const Truth = { Never: -3, Elsewhere: -2, Unlikely: -1, Likely: 1, Here: 2, Always: 3 } as const;

/** What a file has defined so far: how surely, and as which number, if as one. */
export type Defined = Map<string, { readonly truth: number; readonly value: number | undefined }>;

const HERE = /^_*(linux|unix|GNUC|GLIBC|STDC|STDC_VERSION|x86_64|LP64|has_\w+)_*$|(^|_)(POSIX|LINUX|UNIX)$/;
const ELSEWHERE = new RegExp(
  "(^|_)(WIN(32|64|DOWS|NT|RT|CE)?|MSC_VER|MSVC|MINGW\\d*|CYGWIN|APPLE|MACH|DARWIN|MACOSX?|\\w*BSD|DragonFly|ANDROID|" +
    "EMSCRIPTEN|AIX|sun|SOLARIS|hpux|HAIKU|QNX\\w*|MVS|VMS|OS2|MSDOS|BORLANDC|WATCOMC|arm|aarch64|i386|powerpc\\d*)(_|$)",
);
const USUALLY_SET = /(^|_)(HAVE|HAS|P?THREADS?)(_|$)|VERSION|^__cpp_/;

/** Constants of the system's headers, which code tests for before it uses them. */
const OF_SYSTEM =
  /^(CLOCK_(MONOTONIC|REALTIME|\w+_CPUTIME_ID)|O_(CLOEXEC|NONBLOCK|NOFOLLOW)|MAP_ANON(YMOUS)?|MSG_NOSIGNAL|PATH_MAX|AF_(INET6|UNIX)|_SC_(PAGE_?SIZE|NPROCESSORS_ONLN))$/;
const OPT_OUT = /(^|_)(NO|WITHOUT|DISABLED?)_/;

function truthOfName(name: string, defined: Defined, asValue: boolean): number {
  const known = defined.get(name);
  if (known && known.truth > 0) return Math.min(known.truth, Truth.Here) * (asValue && known.value === 0 ? -1 : 1);
  if (ELSEWHERE.test(name)) return Truth.Elsewhere;
  if (OPT_OUT.test(name)) return Truth.Unlikely;
  if (HERE.test(name)) return Truth.Here;
  return USUALLY_SET.test(name) || OF_SYSTEM.test(name) ? Truth.Likely : Truth.Unlikely;
}

export const numberOf = (text: string): number | undefined =>
  /^(0|[1-9]\d*)[ul]*$/i.test(text) ? parseInt(text) : undefined;

/** The truth of `NAME == 2` and its like, if the file has given both sides a number. */
function truthOfComparison(words: readonly string[], defined: Defined): number | undefined {
  const [, left = "", sign = "", right = ""] = /^(\w+)([=!<>]=|[<>])(\w+)$/.exec(words.join("")) ?? [];
  const known = defined.get(left);
  const [a, b] = [known?.value, numberOf(right) ?? defined.get(right)?.value];
  if (a === undefined || b === undefined) return undefined;
  const holds = a === b ? /^[=<>]=$/.test(sign) : sign === "!=" || sign.startsWith(a < b ? "<" : ">");
  return Math.min(known!.truth, Truth.Here) * (holds ? 1 : -1);
}

const MOST_NESTING = 32;

/** The truth of a conditional directive, given as its parts. */
export function truthOf(parts: readonly Token[], defined: Defined): number {
  const keyword = textAt(parts, 0);
  if (keyword === "else") return Truth.Always;
  if (keyword.endsWith("def")) return truthOfName(textAt(parts, 1), defined, false) * (/ndef$/.test(keyword) ? -1 : 1);
  pairBrackets(parts);

  /** A test of one macro. Where it is compared, the macro counts as large if it is set and as 0 if it is not. */
  function test(from: number, to: number, depth: number): number {
    const text = textAt(parts, from);
    if (depth > MOST_NESTING) return Truth.Likely;
    if (text === "!") return -test(from + 1, to, depth + 1);
    if (text === "(" && after(parts, from) === to) return either(from + 1, to - 1, depth + 1);
    if (to === from + 1 && /^(\d|true$|false$)/.test(text))
      return /^(0|false)$/.test(text) ? Truth.Never : Truth.Always;
    const rest = parts.slice(from, to).map((part) => part.text);
    const name = rest.find((word) => isWord(word) && word !== "defined") ?? "";
    const truth = truthOfName(name, defined, text !== "defined");
    return truthOfComparison(rest, defined) ?? (/<=? |== 0$|!= [1-9]/.test(rest.join(" ")) ? -truth : truth);
  }

  function either(from: number, to: number, depth: number): number {
    let any: number = Truth.Never;
    let all: number = Truth.Always;
    for (let i = from, start = from; i <= to; i = after(parts, i)) {
      const text = i === to ? "||" : textAt(parts, i);
      if (text !== "||" && text !== "&&") continue;
      all = Math.min(all, test(start, i, depth));
      start = i + 1;
      if (text === "||") [any, all] = [Math.max(any, all), Truth.Always];
    }
    return any;
  }

  return either(1, parts.length, 0);
}
