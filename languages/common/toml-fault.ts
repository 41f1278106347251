import { TomlError, parse } from "smol-toml";
import { lineOfKeys, shapeFault, type ManifestFault, type Shape } from "./manifest-shape.ts";

/** `sections` are the top-level keys of which the manifest must have one, if any are given. */
export function tomlFault(text: string, shape: Shape, sections: readonly string[] = []): ManifestFault | undefined {
  try {
    const manifest = parse(text);
    if (sections.length > 0 && !sections.some((name) => name in manifest))
      return { line: 1, cause: `no ${sections.map((name) => `[${name}]`).join(" or ")} in the file that begins` };
    return shapeFault(manifest, shape, (keys) => lineOfKeys(text, keys));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { line: error.line, cause: "not valid TOML" };
  }
}
