/** Keeps the documents under `documents.stored_content` whole. */
import type { Config } from "../../project/config.ts";
import { compilePatterns } from "../../project/patterns.ts";
import { BrainError } from "../../schema/errors.ts";
import { storedDocuments } from "../../schema/tables/corrections.ts";
import type { StageContext } from "../stage.ts";
import { rereadDocument } from "./text.ts";

type Settings = Config["documents"]["stored_content"];

interface Sized {
  readonly path: string;
  readonly bytes: number;
  readonly text_bytes: number | null;
}

export interface Choice<Document> {
  readonly stored: Document[];
  /** Why each document that was asked for is not stored. */
  readonly omitted: Map<string, string>;
}

function overLimit({ bytes, text_bytes }: Sized, total: number, settings: Settings): string | undefined {
  const { max_file_bytes, max_total_bytes } = settings;
  if (bytes > max_file_bytes) return `it has ${bytes} bytes, over max_file_bytes (${max_file_bytes})`;
  if (text_bytes === null) return undefined;
  if (text_bytes > max_file_bytes) return `its text has ${text_bytes} bytes, over max_file_bytes (${max_file_bytes})`;
  if (total + text_bytes <= max_total_bytes) return undefined;
  return `it would bring the total to ${total + text_bytes} bytes, over max_total_bytes (${max_total_bytes})`;
}

/** Takes the documents in the order given. One that does not fit leaves its room to those after it. */
export function chooseStored<Document extends Sized>(
  settings: Settings,
  documents: readonly Document[],
): Choice<Document> {
  const [isIncluded, isExcluded] = [compilePatterns(settings.include), compilePatterns(settings.exclude)];
  const choice: Choice<Document> = { stored: [], omitted: new Map() };
  let total = 0;
  for (const document of documents.filter(({ path }) => isIncluded(path) && !isExcluded(path))) {
    const reason = overLimit(document, total, settings);
    if (reason && settings.on_limit === "error") {
      throw new BrainError(
        "PIPELINE_FAILED",
        `${document.path} cannot be stored: ${reason}; under documents.stored_content, raise the limit, exclude the file or set on_limit to omit.`,
      );
    }
    if (reason || document.text_bytes === null) choice.omitted.set(document.path, reason ?? "it could not be read");
    else {
      choice.stored.push(document);
      total += document.text_bytes;
    }
  }
  return choice;
}

/** One file's size can push another out of the total, so the choice is made anew and only its difference written. */
export async function storeContent(context: StageContext): Promise<Choice<Sized>> {
  const settings = context.config.documents.stored_content;
  // A change of the settings starts the tables afresh, so without patterns there is nothing to take back.
  if (settings.include.length === 0) return { stored: [], omitted: new Map() };
  const documents = await context.query<Sized & { hash: string; is_stored: boolean }>(`
    SELECT path, f.bytes, f.hash, d.text_bytes, s.path IS NOT NULL AS is_stored
    FROM documents d JOIN files f USING (path) LEFT JOIN stored_documents s USING (path, hash)
    ORDER BY path`);
  for (const pattern of context.previous ? [] : settings.include) {
    const matches = compilePatterns([pattern]);
    if (!documents.some(({ path }) => matches(path))) {
      context.warn(`${pattern} in documents.stored_content.include matches no indexed document.`);
    }
  }
  const choice = chooseStored(settings, documents);
  const kept = new Set(choice.stored.filter(({ is_stored }) => is_stored).map(({ path }) => path));
  const earlier = await context.query<{ path: string }>("SELECT path FROM stored_documents");
  const dropped = earlier.map(({ path }) => path).filter((path) => !kept.has(path));
  context.remove(storedDocuments, dropped);
  for (const { path, hash } of choice.stored.filter(({ is_stored }) => !is_stored)) {
    const text = await rereadDocument(context, { path, hash });
    // A file saved during the run is stored by the next one, together with its new sections.
    if (text === undefined) choice.omitted.set(path, "it changed during the run");
    else context.rows.add(storedDocuments, { path, hash, text });
  }
  return { ...choice, stored: choice.stored.filter(({ path }) => !choice.omitted.has(path)) };
}
