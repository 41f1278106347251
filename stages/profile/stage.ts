import { languages } from "../../schema/tables/languages.ts";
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
