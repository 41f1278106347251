/** The patterns by which a bundler loads many files: `import.meta.glob`, `require.context`, and an import with a hole. */
import type { Node } from "../../syntax/tree.ts";
import { GLOBS_KEY, loadedGlobs } from "../vocabulary.ts";
import { stringIn, type Walk } from "./walk.ts";

function globsOf({ tree }: Walk, callee: string, [first, second]: readonly Node[]): string[] {
  if (callee === "import" || callee === "require") {
    const glob =
      tree.type(first) === "template_string"
        ? tree
            .text(first)
            .slice(1, -1)
            .replace(/\$\{[^}]*\}/g, "*")
        : "";
    // What is put in may have slashes, and may bring the ending. A hole at the start could mean any file.
    return /^[^*]+\/[^/]*\*/.test(glob) ? [glob.replace(/\/\*/, "/**/*")] : [];
  }
  const written = (tree.type(first) === "array" ? tree.children(first) : [first]).flatMap(
    (each) => stringIn(tree, each) ?? [],
  );
  const below = callee !== "require.context" ? "" : tree.text(second) === "false" ? "/*" : "/**/*";
  return written.filter((glob) => glob[0] !== "!").map((glob) => glob + below);
}

const LOADS = /^(import|require|import\.meta\.glob(Eager)?|Astro\.glob|require\.context)$/;

export function publishGlobs(w: Walk, call: Node, callee: Node | undefined): void {
  const { b, tree } = w;
  const name = callee !== undefined && tree.end(callee) - tree.start(callee) < 24 ? tree.text(callee) : "";
  const globs = LOADS.test(name) ? globsOf(w, name, tree.children(tree.field(call, "arguments"))) : [];
  if (globs.length === 0) return;
  const holder = b.declare("field", "", { owner: b.root });
  loadedGlobs.set(holder, globs);
  b.publish(GLOBS_KEY, holder);
}
