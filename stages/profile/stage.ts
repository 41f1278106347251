import { files, imports, refs, relations, symbols } from "../../schema/tables/code.ts";
import { wiring } from "../../schema/tables/frameworks.ts";
import { chunks } from "../../schema/tables/search.ts";
import { languages, typeLinks } from "../../schema/tables/languages.ts";
import { linkStage } from "../link/stage.ts";
import { parseStage } from "../parse/stage.ts";
import { tablesAmong, type Stage } from "../stage.ts";

/** The mini profile: of what parse and link found, it lets the public API and the documents through. */
export const profileStage: Stage = {
  name: "profile",
  inputs: () => [],
  outputs: [],
  filters: tablesAmong([...parseStage.outputs, ...linkStage.outputs]).filter((table) => table !== languages),
  profiles: ["mini"],
  run: async (context) => (await import("./filter.ts")).filter(context),
};

/** The custom profile: it lets the symbols of some kinds through, with the edges between them. */
export const kindsStage: Stage = {
  name: "kinds",
  inputs: () => [files],
  outputs: [],
  filters: [symbols, refs, relations, imports, typeLinks, chunks, wiring],
  profiles: ["custom"],
  run: async (context) => (await import("./kinds.ts")).keepKinds(context),
};
