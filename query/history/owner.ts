import { z } from "zod";
import { groupBy } from "../../schema/group.ts";
import { decidingRules, type CodeOwnerRow } from "../../schema/tables/history.ts";
import { defineQuery } from "../core/define.ts";
import type { Graph } from "../core/graph.ts";
import { anyTarget, count, namesakePath } from "../core/shared-inputs.ts";
import { atOrBelow } from "../core/paths.ts";
import { rawSql, sql, stringSet } from "../core/sql.ts";
import { pathsOf } from "../core/target.ts";
import { lineageOf, type Change, type Revision } from "./lineage.ts";
import { describeSubject, limitOfSubject, resolveSubject, type Subject } from "./subject.ts";

const HALF_LIFE_MS = 365 * 24 * 3600 * 1000;

export type OwnerRule = Pick<CodeOwnerRow, "owners" | "pattern" | "source" | "line"> & { section?: string };

export interface Author {
  name: string;
  email: string;
  share: number;
  commits: number;
  last_commit: string;
}

/** The rules that decide for any of the files, those that cover the most first. The files need not be indexed. */
export async function ownerRulesOf(graph: Graph, paths: readonly string[]): Promise<OwnerRule[]> {
  const rules = await graph.rows<Required<OwnerRule>>(sql`
    WITH asked(path) AS (${stringSet(paths)})
    SELECT owners, pattern, source, line, section
    FROM (${rawSql(decidingRules("asked"))})
    GROUP BY ALL
    ORDER BY count(*) DESC, line`);
  return rules.map(({ section, ...rule }) => (section === "" ? rule : { ...rule, section }));
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

/** A merge's lines are shared out among the commits that it brought in, by their size. */
function contributions({ change, lines, merged }: Revision): { change: Change; lines: number }[] {
  const sizeOf = ({ additions, deletions }: Change): number => Math.max(1, additions + deletions);
  const work = merged.length > 0 ? merged : [change];
  const linesPerUnit = (lines ?? 1) / sum(work.map(sizeOf));
  return work.map((part) => ({ change: part, lines: linesPerUnit * sizeOf(part) }));
}

/** A commit counts by the root of its lines, so that one sweeping edit does not outweigh years of care. */
export function authorsOf(revisions: readonly Revision[]): Author[] {
  const counted = revisions
    .flatMap(contributions)
    .filter(({ change, lines }) => lines > 0 && !change.is_bot && !change.is_ignored);
  const newest = counted.reduce((time, { change }) => Math.max(time, Date.parse(change.date)), 0);
  const weightOf = ({ change, lines }: (typeof counted)[number]): number =>
    Math.sqrt(lines) * 0.5 ** ((newest - Date.parse(change.date)) / HALF_LIFE_MS);
  const total = sum(counted.map(weightOf));
  return [...groupBy(counted, ({ change }) => change.author.toLowerCase()).values()]
    .map((own) => ({ own: own.map(({ change }) => change), weight: sum(own.map(weightOf)) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ own, weight }) => {
      const last = own.reduce((a, b) => (b.date > a.date ? b : a));
      const share = Math.round((1000 * weight) / total) / 1000;
      const commits = new Set(own.map(({ hash }) => hash)).size;
      return { name: last.author, email: last.email, share, commits, last_commit: last.date };
    });
}

function filesOf(graph: Graph, subject: Subject): Promise<string[]> | string[] {
  if (subject.type !== "path") return pathsOf(graph, subject);
  return subject.isFolder ? graph.column(sql`SELECT path FROM files WHERE ${atOrBelow(subject.path)}`) : [subject.path];
}

export const owner = defineQuery({
  command: "owner",
  tool: "get_owner",
  description:
    "Tells who owns a symbol, a file or a folder: its CODEOWNERS entries, and its authors by recency-weighted share. " +
    "Use to choose a reviewer, or whom to ask.",
  input: z.object({
    target: anyTarget,
    path: namesakePath,
    limit: count(100_000).default(10).describe("The most authors and rules."),
  }),
  needs: ["history"],
  lists: ["code_owners", "authors"],
  run: async (graph, input) => {
    const subject = await resolveSubject(graph, input);
    const [code_owners, { revisions }] = await Promise.all([
      ownerRulesOf(graph, await filesOf(graph, subject)),
      lineageOf(graph, subject),
    ]);
    return {
      target: describeSubject(subject),
      code_owners,
      authors: authorsOf(revisions),
      note: limitOfSubject(graph, subject),
    };
  },
  show: ({ code_owners, authors, note }) => [
    {
      title: "CODEOWNERS",
      rows: code_owners.map(({ owners, pattern, section, source, line }) => ({
        owners: owners.join(" ") || "(nobody)",
        pattern,
        section,
        at: `${source}:${line}`,
      })),
      empty: "No CODEOWNERS rule covers it.",
    },
    {
      title: "Authors",
      rows: authors.map(({ name, email, share, commits, last_commit }) => ({
        author: name,
        email,
        share: `${(100 * share).toFixed(1)}%`,
        commits,
        last: last_commit.slice(0, 10),
      })),
      empty: "No stored commit by a person changed it.",
    },
    note,
  ],
});
