/** The result of a check as SARIF 2.1.0, which code scanning services show beside the lines. */
import { version } from "../../project/installation.ts";
import { contentHash } from "../../schema/ids.ts";
import type { Placed } from "../core/workspace.ts";
import type { Check } from "./report.ts";
import { entryOf, keyOf } from "./violation.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/** In SARIF, brackets make a link of text, and braces a placeholder. */
const message = (text: string): { text: string } => ({
  text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&"),
});

/** What a path starts from: a name that the reader of the log knows a folder for, and the way from there to the project. */
interface Base {
  readonly id: string;
  readonly folder: string;
}

const locationOf = ({ path, line }: { path: string; line: number }, { id, folder }: Base): object => ({
  physicalLocation: {
    artifactLocation: { uri: (folder + path).split("/").map(encodeURIComponent).join("/"), uriBaseId: id },
    region: { startLine: line },
  },
});

function resultOf(violation: Check["violations"][number], rules: readonly string[], base: Base): object {
  const locations = violation.chain?.map((hop) => ({
    location: { ...locationOf(hop, base), message: message(`Depends on ${hop.target}.`) },
  }));
  return {
    ruleId: violation.rule,
    ruleIndex: rules.indexOf(violation.rule),
    level: "error",
    message: message(violation.message),
    locations: [locationOf(violation, base)],
    partialFingerprints: { "ruleSourceTarget/v1": contentHash(keyOf(entryOf(violation))) },
    ...(locations && { codeFlows: [{ threadFlows: [{ locations }] }] }),
    suppressions: violation.is_known ? [{ kind: "external", justification: "It is in the baseline." }] : [],
  };
}

export function checkSarif({
  rules,
  violations,
  blind_spots = [],
  project_folder: folder = "",
  repository: home,
}: Check & Placed): string {
  const baseOf = ({ repository }: Placed): Base => ({ id: repository === home ? "%SRCROOT%" : repository!, folder });
  const run = {
    tool: { driver: { name: "brain", version, rules: rules.map((id) => ({ id, shortDescription: message(id) })) } },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: blind_spots.map((spot) => ({ level: "warning", message: message(spot) })),
      },
    ],
    results: violations.map((violation) => resultOf(violation, rules, baseOf(violation))),
  };
  return JSON.stringify({ $schema: SCHEMA, version: "2.1.0", runs: [run] }, null, 2);
}
