/** The passages of a batch of files, from the tables. */
import type { ChunkRow } from "../../schema/tables/search.ts";
import { passageOf } from "../../search/passage.ts";
import { rereadDocument } from "../documents/text.ts";
import type { StageContext } from "../stage.ts";
import { batchOf, IN_BATCH, type ChunkedFile } from "./embedder.ts";

export type Passage = Pick<ChunkRow, "path" | "chunk" | "is_test"> & { text: string };

type DescribedChunk = ChunkRow & { signature: string | null; doc: string | null };

/** The files are sorted by path. */
export async function passagesOf(context: StageContext, files: readonly ChunkedFile[]): Promise<Passage[]> {
  const batch = batchOf(files);
  const chunks = await context.query<DescribedChunk>(
    `SELECT c.*, s.signature, s.doc
     FROM (SELECT * FROM chunks WHERE ${IN_BATCH}) c
     LEFT JOIN (SELECT * FROM symbols WHERE ${IN_BATCH}) s ON s.id = c.source_id AND s.line = c.line
     ORDER BY c.path, c.chunk`,
    batch,
  );
  const lines = new Map<string, string[] | undefined>();
  if (context.config.search.index_body) {
    const stored = await context.query<{ path: string; text: string }>(
      `SELECT path, text FROM contents WHERE ${IN_BATCH}`,
      batch,
    );
    for (const { path, text } of stored) lines.set(path, text.split("\n"));
    for (const file of files) {
      if (file.kind !== "document" || lines.has(file.path)) continue;
      // No table holds the text of a document that is not stored.
      lines.set(file.path, (await rereadDocument(context, file))?.split("\n"));
    }
  }
  const fileAt = new Map(files.map((file) => [file.path, file]));
  return chunks.map(({ path, chunk, title, start_line, end_line, is_test, excerpt, signature, doc }) => {
    const file = fileAt.get(path)!;
    const body = lines
      .get(path)
      ?.slice(start_line - 1, end_line)
      .join("\n");
    const parts =
      file.kind === "document" ? { prose: body ?? excerpt, code: "" } : { prose: doc, code: body ?? signature ?? "" };
    return { path, chunk, is_test: is_test || file.is_test, text: passageOf({ path, title, ...parts }) };
  });
}
