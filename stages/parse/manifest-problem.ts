import { baseNameOf } from "../../languages/facts/keys.ts";
import { lineAt } from "../../languages/common/manifest-shape.ts";
import { languageOfManifest } from "../../languages/registry.ts";

/** The linker takes little or nothing from a broken manifest, so users must learn why their imports lead nowhere. */
export async function manifestProblem(path: string, text: string): Promise<string | undefined> {
  const fault = await languageOfManifest(path)?.manifestFault?.(baseNameOf(path), text);
  if (!fault) return undefined;
  const conflict = text.search(/^<{7}( |$)/m);
  const { line, cause } = conflict < 0 ? fault : { line: lineAt(text, conflict), cause: "a merge conflict" };
  return `${cause} on line ${line}; until it is corrected, imports and routes that depend on it may not be resolved`;
}
