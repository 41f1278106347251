/** What keeps the linker from reading a file of MSBuild. */
import type { ManifestFault } from "../common/manifest-shape.ts";
import { readProjectFile } from "./link/project-files.ts";

/** Other tools have `.props` files too, which are no XML. */
export const manifestFault = (name: string, text: string): ManifestFault | undefined =>
  /proj|^Directory\./.test(name) || text.includes("<Project") ? readProjectFile(text).fault : undefined;
