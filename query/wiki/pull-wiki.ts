import { z } from "zod";
import { defineAction, type Action } from "../core/define.ts";
import { shortText } from "../core/shared-inputs.ts";

const input = z.object({
  url: shortText.describe("The address of a page, a board or a space, as the browser shows it."),
  all_docs: z.boolean().optional().describe("Everything below the address: a whole board or space."),
  include_refs: z.boolean().optional().describe("Also the pages that are linked to. Default: as configured."),
  include_children: z.boolean().optional().describe("Also child pages, at any depth. Default: as configured."),
  output_dir: shortText.optional().describe("A folder in the project. Default: as configured, or docs/wiki."),
});

const MOST_LISTED = 20;

export const pullWiki: Action<typeof input> = defineAction({
  tool: "pull_wiki",
  description:
    "Saves pages of Confluence or Huawei's wiki in the project as Markdown, and adds them to the graph. " +
    "Use when the user gives a wiki address; then read the pages with get_content or find them with keyword_search.",
  input,
  usesNetwork: true,
  async act(host, request, task) {
    const { files, skipped, ...answer } = await host.pullWiki(request, task);
    const isLong = Math.max(files.length, skipped.length) > MOST_LISTED;
    return {
      ...answer,
      files: files.slice(0, MOST_LISTED),
      skipped: skipped.slice(0, MOST_LISTED),
      ...(isLong && { truncated: true, totals: { files: files.length, skipped: skipped.length } }),
    };
  },
});
