/** The rows of `commits`. They are cheap, so all are read again whenever the head moves. */
import { forEachField, gitBytes, type Repository } from "../../project/git.ts";
import { maskSecrets } from "../../project/mask.ts";
import type { CommitRow, HistoryMetadata } from "../../schema/tables/history.ts";
import type { StageContext } from "../stage.ts";
import { isBot, isFix, pullRequestOf } from "./commit-marks.ts";
import { IGNORED_REVISIONS, textIn } from "./rule-files.ts";

const FIELDS = ["%H", "%P", "%aN", "%aE", "%at", "%ct", "%s", "%b"];
const MOST_BODY_CHARACTERS = 8000;
/** The end of the year 9999. Damaged commits carry dates that nothing can represent. */
const LATEST_SECOND = 253_402_300_799;

type Logged = Pick<CommitRow, "hash" | "parents" | "author" | "email" | "date" | "committed_at" | "subject" | "body">;

const isoTime = (seconds: string): string =>
  new Date(Math.min(Number(seconds) || 0, LATEST_SECOND) * 1000).toISOString();

async function readLog(root: string, head: string, count: number, signal: AbortSignal): Promise<Logged[]> {
  const args = ["log", "-z", "--no-notes", `--max-count=${count}`, `--format=${FIELDS.join("%x00")}`, head, "--"];
  const output = await gitBytes(root, args, { signal });
  const fields: string[] = [];
  forEachField(output, (start, end) => fields.push(output.toString("utf8", start, end)));
  const logged: Logged[] = [];
  for (let at = 0; at + FIELDS.length <= fields.length; at += FIELDS.length) {
    const field = (index: number): string => fields[at + index]!;
    logged.push({
      hash: field(0),
      parents: field(1).split(" ").filter(Boolean),
      author: field(2),
      email: field(3).toLowerCase(),
      date: isoTime(field(4)),
      committed_at: isoTime(field(5)),
      subject: maskSecrets(field(6)),
      body: maskSecrets(field(7).replaceAll("\r\n", "\n").trim()).slice(0, MOST_BODY_CHARACTERS),
    });
  }
  return logged;
}

/** For each commit of the first-parent line, newest first: that commit, then those that it merged. */
function groupByLanding(logged: readonly Logged[]): Logged[][] {
  const unplaced = new Map(logged.map((commit) => [commit.hash, commit]));
  const take = (hash: string | undefined): Logged | undefined => {
    const commit = unplaced.get(hash ?? "");
    unplaced.delete(hash ?? "");
    return commit;
  };
  const groups: Logged[][] = [];
  for (let commit = take(logged[0]?.hash); commit; commit = take(commit.parents[0])) groups.push([commit]);

  const order = new Map(logged.map((commit, index) => [commit, index]));
  // The oldest merge that reaches a commit is the one that brought it in.
  for (const group of groups.toReversed()) {
    for (const { parents } of group) group.push(...parents.flatMap((parent) => take(parent) ?? []));
    group.sort((a, b) => order.get(a)! - order.get(b)!);
  }
  return groups;
}

export async function readCommits(
  { root, config, signal }: StageContext,
  { head, shallow, topLevel }: Repository & { head: string },
): Promise<{ rows: CommitRow[]; cutBy: HistoryMetadata["cut_by"] }> {
  const maxCommits = config.history.max_commits;
  const logged = await readLog(root, head, maxCommits + 1, signal);
  const ignoredRevisions = textIn(topLevel, IGNORED_REVISIONS);
  const ignored = new Set(ignoredRevisions.toLowerCase().match(/(?<=^[^\S\n]*)[0-9a-f]{40,64}/gm));
  const rows: CommitRow[] = [];
  for (const group of groupByLanding(logged.slice(0, maxCommits))) {
    const landing = group[0]!;
    for (const commit of group) {
      // The edge of a shallow clone seems to add every file, which says nothing about who wrote them.
      const isEdge = shallow && commit.parents.length === 0;
      // A spread that further properties follow is slow.
      rows.push(
        Object.assign(commit, {
          position: rows.length,
          pull_request: pullRequestOf(commit.subject, commit.body) ?? pullRequestOf(landing.subject, landing.body),
          landed_in: landing.hash,
          is_merge: commit.parents.length > 1,
          is_fix: isFix(commit.subject, commit.body),
          is_bot: isBot(commit.author, commit.email),
          is_ignored: isEdge || ignored.has(commit.hash) || ignored.has(landing.hash),
        }),
      );
    }
  }
  return { rows, cutBy: logged.length > maxCommits ? "max_commits" : shallow ? "shallow_clone" : undefined };
}
