import type { DocLinkRow, MentionRow } from "../../../schema/tables/documents.ts";
import { nameResolver } from "./names.ts";
import { pathResolver } from "./paths.ts";
import type { Targets } from "./targets.ts";

/** One link for each section and target, at the first mention. */
export function linkMentions(mentions: readonly MentionRow[], targets: Targets): DocLinkRow[] {
  const [byPath, byName] = [pathResolver(targets), nameResolver(targets)];
  const links = new Map<string, DocLinkRow>();
  for (const mention of mentions) {
    const destination = byPath(mention) ?? byName(mention);
    if (!destination || destination.target_path === mention.path) continue;
    const { path, line, section_id, kind, text } = mention;
    const { target_kind, target_id, target_path } = destination;
    const key = `${section_id} ${target_kind} ${target_id} ${target_path}`;
    if (!links.has(key)) links.set(key, { path, line, section_id, kind, text, target_kind, target_id, target_path });
  }
  return [...links.values()];
}
