import { fileModules, files, imports, relations, symbols } from "../../schema/tables/code.ts";
import { memberAccess, storedDocuments } from "../../schema/tables/corrections.ts";
import { docLinks, docMentions, documents } from "../../schema/tables/documents.ts";
import { modules } from "../../schema/tables/graph.ts";
import type { Stage } from "../stage.ts";
import { relink } from "./links/relink.ts";
import { storeContent } from "./stored-content.ts";

const MOST_NAMED = 5;

/** What documents need of the whole project. All that needs one file alone is done as it is parsed, in extract.ts. */
export const documentsStage: Stage = {
  name: "documents",
  inputs: () => [files, documents, docMentions, symbols, memberAccess, fileModules, modules, imports, relations],
  outputs: [docLinks, storedDocuments],
  profiles: ["full", "mini", "custom"],
  isOptional: true,
  async run(context) {
    const { stored, omitted } = await storeContent(context);
    for (const [path, reason] of [...omitted].slice(0, MOST_NAMED)) context.warn(`${path} is not stored: ${reason}.`);
    const links = await relink(context);
    return {
      status: "complete",
      ...(omitted.size > 0 && { detail: `${omitted.size} of the documents to store were left out` }),
      counts: { links, ...(stored.length > 0 && { stored: stored.length }) },
    };
  },
};
