/**
 * `#if`. The grammar fails on most of its lines, so those are blanked, and the code of all branches is read.
 *
 * Two branches may then declare one name. A use in a branch means the declaration that is built with it. Any other is
 * taken to be in a debug build on Linux with the newest compiler, as the other languages assume too.
 */
export interface Branch {
  readonly start: number;
  end: number;
  /** With those of the branches around it and before it. */
  readonly condition: string;
}

export const DIRECTIVE =
  /^[ \t]*#(if|elseif|else|endif)\b((?:.*(?:&&|\|\|)[ \t]*\r?\n|.*\r?\n(?=\s*(?:&&|\|\|)))*.*)/gm;

const MOST_CONDITION_CHARS = 400;

/** The branches of a text, each before those in it. */
export function branchesOf(text: string): Branch[] {
  const branches: Branch[] = [];
  const open: { branch: Branch; before: string }[] = [];
  for (const { 1: word, 2: rest, index } of text.includes("#if") ? text.matchAll(DIRECTIVE) : []) {
    const earlier = word === "if" ? undefined : open.pop();
    if (earlier) earlier.branch.end = index;
    if (word === "endif" || (word !== "if" && !earlier)) continue;
    const before = earlier?.before ?? open.at(-1)?.branch.condition ?? "";
    const own = rest!.replace(/\/[/*].*|\s/g, "");
    const joined = (part: string): string =>
      before.length > MOST_CONDITION_CHARS ? before : before === "" ? part : `${before}&&${part}`;
    const branch = { start: index, end: text.length, condition: word === "else" ? before : joined(`(${own})`) };
    branches.push(branch);
    open.push({ branch, before: joined(`!(${own})`) });
  }
  return branches;
}

const ATOM = /\w+\([^()]*\)|\w+|&&|\|\||[!()]/g;
const OF_APPLE =
  /^canImport\((Darwin|ObjectiveC|(UI|App|Watch|Web|Crypto)Kit|SwiftUI|Cocoa|Combine|Core\w+|Security|Network|os|OSLog|System\w*|UniformTypeIdentifiers|WinSDK|CRT|ucrt|MSVCRT|Musl|Android|Bionic|WASILibc)\b/;
const OF_DEFAULT_BUILD =
  /^(true|DEBUG|SWIFT_PACKAGE|os\(Linux\)|arch\(x86_64\)|(swift|compiler)\(>|(canImport|has\w+)\()/;

const systemsIn = (condition: string): string[] => condition.match(/\bos\(\w+\)/g) ?? [];

function isTrue(condition: string, isSet: (atom: string) => boolean): boolean {
  const atoms = condition.match(ATOM) ?? [];
  let at = 0;
  const joinedBy = (operator: string, part: () => boolean): boolean[] => {
    const parts = [part()];
    while (atoms[at] === operator && ++at) parts.push(part());
    return parts;
  };
  const any = (): boolean => joinedBy("||", () => !joinedBy("&&", single).includes(false)).includes(true);
  const single = (): boolean => {
    const atom = atoms[at++] ?? "true";
    if (atom === "!") return !single();
    if (atom !== "(") return isSet(atom);
    const inner = any();
    at++;
    return inner;
  };
  return any();
}

const isSetByDefault = (atom: string): boolean => OF_DEFAULT_BUILD.test(atom) && !OF_APPLE.test(atom);

/** Whether a declaration under a condition is built together with a use under another. */
export function isBuiltWith(condition: string, ofUse: string): boolean {
  if (condition === "" || ofUse.startsWith(condition)) return true;
  // The build that is nearest to the default and has the use: another system, or one other switch.
  const builds = [...systemsIn(ofUse), ...(ofUse.match(ATOM) ?? [])].map(
    (other) =>
      (atom: string): boolean =>
        other.startsWith("os(") && atom.startsWith("os(") ? atom === other : isSetByDefault(atom) !== (atom === other),
  );
  return isTrue(condition, [isSetByDefault, ...builds].find((build) => isTrue(ofUse, build)) ?? isSetByDefault);
}

const BEFORE_A_VERSION = /(^|&&)(\((swift|compiler)\(<[\d.]+\)\)|!\((swift|compiler)\(>=[\d.]+\)\))/;

/** Whether only an older compiler builds what stands under a condition. */
export const isForOlderCompilers = (condition: string): boolean => BEFORE_A_VERSION.test(condition);
