import type { BaselineEntry } from "../../project/baseline.ts";
import type { Rule } from "../../project/config.ts";
import { groupBy } from "../../schema/group.ts";
import type { Step } from "./steps.ts";

export interface Hop {
  path: string;
  line: number;
  target: string;
}

export interface Violation {
  rule: string;
  path: string;
  line: number;
  message: string;
  /** With `rule` and `path`, its key in the baseline. Where the way is indirect, it is the pattern that is reached. */
  target: string;
  /** Each dependency on the way, the first too, where there are several. */
  chain?: Hop[];
}

export function violationOf(rule: Rule, way: readonly Step[], target: string, fault: string): Violation {
  const { path, line } = way[0]!;
  const chain = way.map((step): Hop => ({ path: step.path, line: step.line, target: step.target }));
  const message = rule.message ? `${fault} ${rule.message}` : fault;
  return { rule: rule.name, path, line, message, target, ...(chain.length > 1 && { chain }) };
}

export const entryOf = ({ rule, path, target }: Violation): BaselineEntry => ({ rule, source: path, target });

export const keyOf = ({ rule, source, target }: BaselineEntry): string => JSON.stringify([rule, source, target]);

export interface Sorted {
  readonly fresh: Violation[];
  readonly known: Violation[];
  /** The entries that no violation matches. */
  readonly fixed: BaselineEntry[];
}

/** An entry excuses one violation, so that a second of the same key is new. */
export function sortBy(baseline: readonly BaselineEntry[], violations: readonly Violation[]): Sorted {
  const left = groupBy(baseline, keyOf);
  const isKnown = violations.map((violation) => left.get(keyOf(entryOf(violation)))?.pop() !== undefined);
  return {
    fresh: violations.filter((_, index) => !isKnown[index]),
    known: violations.filter((_, index) => isKnown[index]),
    fixed: [...left.values()].flat(),
  };
}

/** The way of an indirect violation, as one line. */
export const spellChain = (chain: readonly Hop[]): string =>
  [...chain.map(({ path, line }) => `${path}:${line}`), chain.at(-1)!.target].join(" → ");
