/** Reads `compile_commands.json`. It comes from the indexed repository, so only flags that describe the code are kept. */
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { split } from "shlex";
import { z } from "zod";
import { readText } from "../../project/decode.ts";

export interface Unit {
  readonly file: string;
  /** No word begins with `@`, so none can name a response file. */
  readonly flags: readonly string[];
}

const entries = z.array(
  z.object({
    directory: z.string(),
    file: z.string(),
    command: z.string().optional(),
    arguments: z.array(z.string()).optional(),
  }),
);

/** Flags whose value follows, in the same word or the next, and how each is passed on. */
const PATH_FLAGS: Readonly<Record<string, string>> = {
  "-I": "-I",
  "-isystem": "-isystem",
  "-iquote": "-iquote",
  "-idirafter": "-idirafter",
  "-isysroot": "-isysroot",
  "--sysroot": "--sysroot=",
  "-imacros": "--imacros=",
};
const VALUE_FLAG =
  /^(-I|-isystem|-iquote|-idirafter|-isysroot|--sysroot|--?include(?!-)|-target|-imacros|-D|-U|-x)=?(.*)$/s;
const PLAIN_FLAG =
  /^(-std=[\w+:]+|-stdlib=lib\w+\+\+|--target=[\w.-]+|-ansi|-pthread|-nostdinc(\+\+)?|-m(32|64)|-m(no-)?(sse|ssse|avx|bmi|aes|pclmul|popcnt|fma)[\w.]*|-march=[\w.+-]+|-O\w?|-f(no-)?(exceptions|rtti|(un)?signed-char|char8_t|ms-extensions|blocks|PIC|pic)|-ffreestanding)$/;
/** What follows these is meant for another tool, or for the compiler's inside, whatever it looks like. */
const TAKES_NEXT = /^(-X\w+|-mllvm|-o|-MF|-MT|-MQ|-include-pch)$/;

/** The flags of Microsoft's compiler that describe the code, after their `/` or `-`, and Clang's for each. */
const MICROSOFT_FLAGS: readonly (readonly [RegExp, string])[] = [
  [/^(external:I|imsvc)/, "-isystem"],
  [/^FI/, "-include"],
  [/^I/, "-I"],
  [/^D(?=\w*([=(]|$))/, "-D"],
  [/^U(?=\w*$)/, "-U"],
  [/^std:c\+\+(latest|23preview)$/, "-std=c++2b"],
  [/^std:(?=c(\+\+)?\d+$)/, "-std="],
  [/^TP$/, "-xc++"],
  [/^TC$/, "-xc"],
];

/** A command of `cl` or `clang-cl` in Clang's own words. They are sifted like any others. */
function fromMicrosoft([compiler, ...words]: readonly string[]): string[] {
  const translated = words.map((word) => {
    const [pattern, flag] = (/^[/-]/.test(word) && MICROSOFT_FLAGS.find(([each]) => each.test(word.slice(1)))) || [];
    return pattern ? word.slice(1).replace(pattern, flag!) : word;
  });
  return [compiler!, "-fms-extensions", ...translated];
}

/** A header that is forced in is looked for in the build's folder, and then along the include path. */
function forcedInclude(header: string, directory: string, flags: readonly string[]): string[] {
  const folders = flags.flatMap((flag) => /^-(?:I|iquote|isystem|idirafter)(.+)/s.exec(flag)?.[1] ?? []);
  const paths = [directory, ...folders].map((folder) => resolve(folder, header));
  // Given to the driver, it would load a precompiled header that lies beside the named one.
  return ["-Xclang", "-include", "-Xclang", paths.find((path) => existsSync(path)) ?? paths[0]!];
}

export function allowedFlags(command: readonly string[], directory: string): string[] {
  const isMicrosoft = /(^|[/\\-])cl(\.exe)?$/i.test(command[0] ?? "") || command.includes("--driver-mode=cl");
  // CMake forces a header in with `-Xclang -include -Xclang header`.
  const words = (isMicrosoft ? fromMicrosoft(command) : command).filter(
    (word, i, all) => word !== "-Xclang" || (all[i + 1] !== "-include" && all[i - 1] !== "-include"),
  );
  const flags: string[] = [];
  const forced: string[] = [];
  for (let i = 1; i < words.length; i++) {
    const word = words[i]!;
    const [, flag, attached] = VALUE_FLAG.exec(word) ?? [];
    if (TAKES_NEXT.test(word)) i++;
    else if (PLAIN_FLAG.test(word)) flags.push(word);
    else if (flag) {
      const value = attached || (words[++i] ?? "");
      if (flag.endsWith("-include")) forced.push(value);
      else if (flag === "-target") flags.push(...[`--target=${value}`].filter((each) => PLAIN_FLAG.test(each)));
      else if (PATH_FLAGS[flag]) flags.push(PATH_FLAGS[flag] + resolve(directory, value));
      else if (flag === "-x" ? /^c(\+\+)?$/.test(value) : /^\w/.test(value)) flags.push(flag + value);
    }
  }
  flags.push(...forced.flatMap((header) => forcedInclude(header, directory, flags)));
  // `c++ main.c` compiles C++.
  return /\+\+(-[\d.]+)?(\.exe)?$/.test(words[0] ?? "") ? ["-xc++", ...flags] : flags;
}

/** Clang's driver searches a sysroot itself, before any limit on the compiler's view applies. */
export const withoutSysroot = ({ file, flags }: Unit): Unit => ({
  file,
  flags: flags.filter((flag) => !/^(-isysroot|--sysroot)/.test(flag)),
});

/** One unit a file: the first entry for it. */
export function readUnits(database: string): Unit[] {
  const parsed = entries.safeParse(JSON.parse(readText(database)));
  if (!parsed.success)
    throw new Error(`${parsed.error.issues[0]!.message} at [${parsed.error.issues[0]!.path.join(".")}]`);
  const units = new Map<string, Unit>();
  for (const entry of parsed.data) {
    const directory = resolve(dirname(database), entry.directory);
    const file = resolve(directory, entry.file);
    const command = process.platform === "win32" ? entry.command?.replace(/\\(?!")/g, "/") : entry.command;
    if (!units.has(file))
      units.set(file, { file, flags: allowedFlags(entry.arguments ?? split(command ?? ""), directory) });
  }
  return [...units.values()];
}
