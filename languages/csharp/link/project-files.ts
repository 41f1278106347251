/** Reads the files of MSBuild as data. Nothing is evaluated: whatever stands under a condition counts as well. */
import { createRequire } from "node:module";
import type * as Xml from "@xmldom/xmldom";
import type { ManifestFault } from "../../common/manifest-shape.ts";

export interface Setting {
  readonly tag: string;
  readonly text: string;
  /** The tag of the element that holds it. */
  readonly within: string;
  /** An attribute, which may also be written as an inner element; or "". */
  attribute(name: string): string;
}

export interface ProjectFile {
  readonly settings: readonly Setting[];
  readonly fault?: ManifestFault;
}

export const projectNameOf = (path: string): string => path.replace(/^.*[/\\)]|\.csproj$/g, "");

export function readProjectFile(text: string): ProjectFile {
  // Only a project with C# pays for loading the parser.
  const { DOMParser } = createRequire(import.meta.url)("@xmldom/xmldom") as typeof Xml;
  const parser = new DOMParser({
    onError(level, message) {
      if (level !== "warning") throw new Error(message);
    },
  });
  try {
    const elements = Array.from(
      parser.parseFromString(text.trimEnd().replace(/^\uFEFF/, ""), "text/xml").getElementsByTagName("*"),
    );
    const settings = elements.map((element) => ({
      tag: element.localName ?? "",
      text: element.childNodes.length === 1 ? (element.textContent ?? "").trim() : "",
      within: element.parentElement?.localName ?? "",
      attribute: (name: string) =>
        element.getAttribute(name) ?? element.getElementsByTagName(name)[0]?.textContent?.trim() ?? "",
    }));
    return { settings };
  } catch (error) {
    const line = (error as { locator?: { lineNumber?: number } }).locator?.lineNumber;
    return { settings: [], fault: { line: line || 1, cause: "not valid XML" } };
  }
}
