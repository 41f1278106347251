import picomatch from "picomatch";

const withSlashes = (pattern: string): string => pattern.trim().replaceAll("\\", "/");

/** Says why a pattern could never do what its writer meant. */
export function patternProblem(pattern: string): string | undefined {
  const path = withSlashes(pattern);
  if (path === "") return "is empty";
  if (path.startsWith("!")) return "starts with !, but patterns cannot be negated";
  if (/^[a-z]:\//i.test(path) || path.split("/").includes("..")) return "must be relative to the project and inside it";
  return undefined;
}

function anyOf(globs: readonly string[]): (path: string) => boolean {
  const sources = globs.map((glob) => {
    // Parentheses are far likelier to be in a folder's name, as in `app/(shop)/`, than to be a group.
    const body = glob.replace(/^(\.?\/)+|\/+$/g, "").replace(/[()]/g, "\\$&");
    return picomatch.makeRe(body === "" || body === "." ? "**" : body, { dot: true, windows: false }).source;
  });
  const expression = new RegExp(sources.join("|"));
  return (path) => sources.length > 0 && expression.test(path);
}

/** The folder of a file or folder, ending in `/`; empty at the root. */
export const folderPrefixOf = (path: string): string => path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);

/** Extends a test of single files and folders to all that a matching folder holds. Paths in order share their folders' tests. */
export function withContents(matches: (path: string) => boolean): (path: string) => boolean {
  interface Folder {
    readonly path: string;
    readonly isMatched: boolean;
    readonly parent?: Folder;
  }
  let last: Folder = { path: "", isMatched: false };
  return (path) => {
    while (path.slice(0, last.path.length) !== last.path) last = last.parent!;
    for (let end; !last.isMatched && (end = path.indexOf("/", last.path.length) + 1) > 0;) {
      const folder = path.slice(0, end);
      last = { path: folder, isMatched: matches(folder), parent: last };
    }
    return last.isMatched || (path !== last.path && matches(path));
  };
}

/**
 * Tests a project path (a folder's ends in `/`) against the patterns of docs/configuration.md.
 * An empty list matches nothing.
 */
export function compilePatterns(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns.map(withSlashes);
  const anchored = globs.filter((glob) => glob.includes("/") || glob === ".");
  const matchesName = anyOf(globs.filter((glob) => !anchored.includes(glob)));
  const matchesFolder = anyOf(anchored);
  const matchesFile = anyOf(anchored.filter((glob) => !glob.endsWith("/") || /^\.?\/$/.test(glob)));
  return withContents((path) => {
    const isFolder = path.endsWith("/");
    const plain = isFolder ? path.slice(0, -1) : path;
    return matchesName(plain.slice(plain.lastIndexOf("/") + 1)) || (isFolder ? matchesFolder : matchesFile)(plain);
  });
}
