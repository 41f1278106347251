/** Follows the links of all files from the entry points. */
import { addTo } from "../../languages/facts/model.ts";
import type { ApiLinkRow } from "../../schema/tables/api-links.ts";

/** The symbols' ids and the files' paths that the links lead to. */
export function reachable(links: readonly ApiLinkRow[]): Set<string> {
  const waiting = new Map<string, ApiLinkRow[]>();
  for (const link of links) for (const source of link.sources) addTo(waiting, source, link);
  const reached = new Set(links.filter(({ sources }) => sources.length === 0).map(({ target }) => target));
  // A set's iterator also visits what is added meanwhile.
  for (const node of reached) {
    for (const { sources, target } of waiting.get(node) ?? []) {
      if (sources.every((source) => reached.has(source))) reached.add(target);
    }
  }
  return reached;
}
