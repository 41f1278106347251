/** The reviews of several repositories of a workspace as one. */
import { distinct } from "../core/items.ts";
import type { Placed } from "../core/workspace.ts";
import type { Review } from "./review-report.ts";
import type { Risk } from "./risk.ts";
import { joinSelections } from "./selection.ts";

/** In this order, `--fail-on` fails for the whole if it would for any part. */
const WORST_FIRST: readonly Risk["level"][] = ["high", "unknown", "medium", "low"];

/** Two changes may lead to the same test or caller. */
const withoutTwins = <Item>(items: readonly Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

/** `problems` are further blind spots. The `base` is that of the first. */
export function joinReviews(reviews: readonly (Review & Placed)[], problems: readonly string[]): Review {
  const said = (list: "reasons" | "blind_spots"): string[] =>
    reviews.flatMap(({ repository, risk }) => risk[list].map((line) => `${repository}: ${line}`));
  const levels = [...reviews.map(({ risk }) => risk.level), problems.length > 0 ? "unknown" : "low"];
  const { repository: _, ...first } = reviews[0]!;
  const lists = Object.keys(first).filter((key) => Array.isArray(first[key as keyof Review])) as (keyof Review)[];
  const {
    results: __,
    commands,
    likely_commands,
    ...counts
  } = joinSelections(reviews.map((review) => ({ ...review, results: [] })));
  return {
    ...first,
    ...Object.fromEntries(
      lists.map((key) => [key, withoutTwins(reviews.flatMap((review) => (review[key] as unknown[]) ?? []))]),
    ),
    ...{
      ...counts,
      commands: withoutTwins(commands),
      ...(likely_commands && { likely_commands: withoutTwins(likely_commands) }),
    },
    risk: {
      level: WORST_FIRST.find((level) => levels.includes(level))!,
      reasons: said("reasons"),
      blind_spots: distinct([...said("blind_spots"), ...problems]),
    },
    truncated: reviews.some(({ truncated }) => truncated),
  };
}
