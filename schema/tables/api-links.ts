/** The links along which a user of a package reaches its API. The linker makes them; no generation holds them. */
import { defineTable, flag, list, text, type Row } from "../table.ts";

export const apiLinks = defineTable({
  name: "api_links",
  doc: "If all the sources of a link are kept, so is its target. Each is a symbol's id or a file's path.",
  owner: "path",
  sort: ["path"],
  columns: {
    path: text("The file whose linking found it."),
    sources: list(text("None for an entry point; for a member of an impl, every type and trait that the impl names.")),
    target: text("What is reached."),
    is_support: flag("Whether the target is merely named in the signature of the source."),
  },
});

export type ApiLinkRow = Row<typeof apiLinks>;
