import { posix } from "node:path";
import { distinct } from "../../core/items.ts";
import { byWay, commandIn, fits, pathsFrom, type Runner } from "./runner.ts";

/** What the toolchain sets by itself, from the platform and its own flags. */
const BUILT_IN_TAG = new RegExp(
  "^(aix|android|darwin|dragonfly|(free|net|open)bsd|hurd|illumos|ios|js|linux|nacl|plan9|solaris|wasip1|windows|zos|" +
    "unix|386|amd64|arm(64)?|loong64|mips\\w*|ppc64(le)?|riscv64|s390x|wasm|cgo|gc|gccgo|[am]san|\\w+\\..+)$",
);

/** The tags that a file's constraint asks for: `integration` for `integration && !(short || windows)`. */
function tagsOf(source: string): string[] {
  const header = source.split(/^package\s/m, 1)[0]!;
  const constraint = /^\/\/(?:go:build| \+build) (.*)/m.exec(header)?.[1] ?? "";
  const tags: string[] = [];
  const negations = [false];
  for (const [, not, token] of constraint.matchAll(/(!?)\s*([\w.]+|[()])/g)) {
    const isNegated = negations.at(-1) !== (not === "!");
    if (token === "(") negations.push(isNegated);
    else if (token === ")") negations.pop();
    else if (!isNegated && !BUILT_IN_TAG.test(token!)) tags.push(token!);
  }
  return distinct(tags).sort();
}

function flagsFor(tags: readonly string[]): string[] {
  const own = tags.filter((tag) => tag !== "race");
  return [...(own.length < tags.length ? ["-race"] : []), ...(own.length > 0 ? ["-tags", own.join()] : [])];
}

/** A command for each module and set of tags, since one file's tag may be what another file excludes. */
export const go: Runner = {
  family: "go",
  runs: (chosen, around) =>
    byWay(chosen, ({ path }) => {
      const [folder] = around.foldersWith(path, "go.mod");
      const tags = tagsOf(around.text(path));
      return folder === undefined || tags.includes("ignore") ? undefined : { folder, tags };
    }).map(([{ folder, tags }, files]) => {
      const packages = distinct(pathsFrom(folder, files).map((path) => posix.dirname(`./${path}`)));
      // A method of a suite is run by a function that another file may hold, so its package runs whole.
      const names = distinct(files.flatMap(({ cases }) => cases));
      const canFilter = fits(names) && names.every((name) => /^\w+$/.test(name));
      const filter = canFilter ? ["-run", `^(${names.join("|")})$`] : [];
      const words = ["go", "test", ...flagsFor(tags), ...(fits(packages) ? packages : ["./..."]), ...filter];
      return { runner: "go", command: commandIn(folder, words), files };
    }),
};
