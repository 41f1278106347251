/** What keeps the linker from reading a `go.mod` or a `go.work`. */
import type { ManifestFault } from "../common/manifest-shape.ts";

/** What follows each directive that the linker reads. Go adds others over time, and those may take anything. */
const ARGUMENTS: ReadonlyMap<string, RegExp> = new Map([
  ["module", /^\S+$/],
  ["use", /^\S+$/],
  ["require", /^\S+\s+\S+$/],
  ["replace", /^\S+(\s+\S+)?\s*=>\s*\S+(\s+\S+)?$/],
]);

const CONFLICT_MARKER = /^[<=>|]{7}/;

const takes = (verb: string, rest: string): boolean =>
  /^\(\s*\)$/.test(rest) || (ARGUMENTS.get(verb)?.test(rest) ?? true);

export function manifestFault(name: string, text: string): ManifestFault | undefined {
  const stated = new Set<string>();
  let block: { readonly verb: string; readonly line: number } | undefined;
  for (const [i, written] of text.split("\n").entries()) {
    // A quoted path counts as one word.
    const line = written
      .replace(/"[^"]*"|`[^`]*`/g, "path")
      .replace(/\/\/.*/, "")
      .trim();
    if (line === "") continue;
    if (block && line === ")") {
      block = undefined;
      continue;
    }
    const [, verb = "", rest = ""] = block ? [line, block.verb, line] : (/^([a-z]+)\b\s*(.+)$/.exec(line) ?? []);
    stated.add(verb);
    if (!block && rest === "(") block = { verb, line: i + 1 };
    else if (verb === "" || CONFLICT_MARKER.test(line) || !takes(verb, rest))
      return { line: i + 1, cause: "not a valid directive" };
  }
  if (block) return { line: block.line, cause: `no end to the \`${block.verb}\` block that begins` };
  // An empty go.mod is the usual way to keep a folder out of the module around it.
  const lacksModule = name === "go.mod" && stated.size > 0 && !stated.has("module");
  return lacksModule ? { line: 1, cause: "no `module` directive in the file that begins" } : undefined;
}
