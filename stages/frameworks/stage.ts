import { refs, files } from "../../schema/tables/code.ts";
import { protos, requests, routeMiddleware, routes, wiring } from "../../schema/tables/frameworks.ts";
import { RPCS_KEY } from "../../languages/protobuf/declarations.ts";
import { FRAMEWORK_KEYS } from "../../languages/registry.ts";
import { publishersOf } from "../../storage/facts/fact-index.ts";
import { facts } from "../parse/stage.ts";
import type { Stage } from "../stage.ts";

const OUTPUTS = [routes, routeMiddleware, requests];

/** Makes whole routes of what each file tells a framework, and finds the route of each request. */
export const frameworksStage: Stage = {
  name: "frameworks",
  inputs: () => [facts, files, refs, wiring, protos],
  outputs: OUTPUTS,
  profiles: ["full"],
  async run(context) {
    const index = context.read(facts);
    if ([...FRAMEWORK_KEYS, RPCS_KEY].some((key) => publishersOf(index, key).length > 0))
      return (await import("./wire.ts")).wire(context);
    if (context.previous?.counts) for (const table of OUTPUTS) context.remove(table, "all");
    return { status: "complete" };
  },
};
