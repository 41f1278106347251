/** The checks of several repositories of a workspace as one. */
import { distinct } from "../core/items.ts";
import { placedIn, type Placed } from "../core/workspace.ts";
import type { Check } from "./report.ts";

/** `problems` are further blind spots. */
export function joinChecks(checks: readonly (Check & Placed)[], problems: readonly string[]): Check {
  const sum = (count: "new_count" | "known_count"): number => checks.reduce((total, each) => total + each[count], 0);
  const violations = checks.flatMap((each) => each.violations);
  const blind_spots = [
    ...checks.flatMap(({ repository, blind_spots = [] }) => blind_spots.map((spot) => `${repository}: ${spot}`)),
    ...problems,
  ];
  return {
    rules: distinct(checks.flatMap(({ rules }) => rules)),
    violations: [...violations.filter(({ is_known }) => !is_known), ...violations.filter(({ is_known }) => is_known)],
    new_count: sum("new_count"),
    known_count: sum("known_count"),
    fixed: checks.flatMap((each) => each.fixed.map((entry) => placedIn(each, entry))),
    ...(blind_spots.length > 0 && { blind_spots }),
  };
}
