import { contents, files, symbols } from "../../schema/tables/code.ts";
import { storedDocuments } from "../../schema/tables/corrections.ts";
import { chunks, fileVectors, postings, vectors } from "../../schema/tables/search.ts";
import type { Stage } from "../stage.ts";

export const embedStage: Stage = {
  name: "embed",
  // The default model reads the postings, and any other the text.
  inputs: ({ search }) => [files, chunks, ...(search.model ? [symbols, contents, storedDocuments] : [postings])],
  outputs: [vectors, fileVectors],
  profiles: ["full", "mini", "custom"],
  isOptional: true,
  isWanted: ({ config }) => config.search.strategy !== "keyword",
  run: async (context) => (await import("./embed.ts")).embed(context),
};
