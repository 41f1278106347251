/** What the panel tells of a symbol or a file. */
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { LongList, PlaceLink, Section, Tag } from "../../parts/lists.tsx";
import { Commands } from "../../parts/risk.tsx";
import { Caveats, Empty, Shown } from "../../parts/states.tsx";
import { counted, number } from "../../parts/words.ts";
import { go, hrefHere, useParams, type Place } from "../../state/address.ts";
import { useAnswer, type AnswerOf } from "../../state/answers.ts";

interface TabProps {
  readonly target: string;
}

const MOST_REFERENCES = 20_000;
const MOST_LISTED = 100;
const REFERENCE_PIXELS = 46;
const READING_MS = 700;

interface Reference extends Place {
  readonly within: string | null;
  readonly context?: string | undefined;
  readonly tags: readonly (string | undefined)[];
}

const referencesIn = ({ results, possible_references, mentions }: AnswerOf<"refs">): Reference[] => [
  ...results.map((each) => ({ ...each, tags: [each.kind, each.inferred && "inferred"] })),
  ...possible_references.map((each) => ({ ...each, tags: ["possible"] })),
  ...mentions.map((each) => ({ ...each, within: null, context: each.text, tags: ["mention"] })),
];

function passing(references: readonly Reference[], filter: string): readonly Reference[] {
  if (filter === "") return references;
  const words = filter.toLowerCase().split(/\s+/);
  return references.filter(({ repository, path, within, context, tags }) => {
    const text = [repository, path, within, context, ...tags].join(" ").toLowerCase();
    return words.every((word) =>
      word.length > 1 && word.startsWith("-") ? !text.includes(word.slice(1)) : text.includes(word),
    );
  });
}

function ReferenceList({ answer }: { answer: AnswerOf<"refs"> }): JSX.Element {
  const filter = useParams().get("filter") ?? "";
  const all = useMemo(() => referencesIn(answer), [answer]);
  const shown = useMemo(() => passing(all, filter), [all, filter]);
  const mentions = shown.filter(({ tags }) => tags[0] === "mention").length;
  return (
    <>
      <div class="bar">
        <input
          type="search"
          aria-label="Filter the references"
          placeholder="Filter, as in: call -test"
          value={filter}
          onInput={({ currentTarget }) => go(hrefHere({ filter: currentTarget.value || null }), "replace")}
        />
        <span class="count" role="status">
          {number(shown.length - mentions)}
          {answer.totals && "+"}
          {mentions > 0 && `, and ${counted(mentions, "mention")}`}
        </span>
      </div>
      {shown.length === 0 && <Empty>None passes the filter.</Empty>}
      <LongList label="References" items={shown} height={REFERENCE_PIXELS}>
        {({ id: _, within, context, tags, ...at }) => <PlaceLink at={at} name={within} tags={tags} text={context} />}
      </LongList>
      <Caveats of={answer} />
    </>
  );
}

function References({ target }: TabProps): JSX.Element {
  const asked = useAnswer("refs", { name: target, limit: MOST_REFERENCES });
  // The first question about tests makes the server load all dependencies, so it is asked while the user reads.
  useAnswer("tests", asked.answer && { target, limit: MOST_LISTED }, { delayMs: READING_MS });
  return <Shown asked={asked}>{(answer) => <ReferenceList answer={answer} />}</Shown>;
}

const Tests = ({ target }: TabProps): JSX.Element => (
  <Shown asked={useAnswer("tests", { target, limit: MOST_LISTED })}>
    {(answer) => (
      <div class="scrolls">
        <Commands {...answer} />
        <Section title="Tests that reach it" items={answer.results} total={answer.test_count} first={30}>
          {({ repository, path, line, name, relation, chain }) => (
            <PlaceLink at={{ repository, path, line }} name={name} tags={[relation]} text={chain} />
          )}
        </Section>
        <Caveats of={answer} />
      </div>
    )}
  </Shown>
);

function Patch({
  commit,
  title,
  of: { repository, path },
}: {
  commit: string;
  title: string;
  of: Partial<Place>;
}): JSX.Element {
  const lookOf = (line: string): string => ({ "+": "added", "-": "removed", "@": "where" })[line[0]!] ?? "";
  return (
    <Shown asked={useAnswer("diff", { repository, commit, path, max_bytes: 60_000 })}>
      {({ patch = "", commit: { body }, note, truncated }) => (
        <>
          {body && body.trim() !== title && <p class="message">{body}</p>}
          <pre class="patch" tabIndex={0}>
            {patch
              .split("\n")
              .slice(patch.split("\n").findIndex((line) => line.startsWith("@@")))
              .map((line) => (
                <div class={lookOf(line)}>{line}</div>
              ))}
          </pre>
          <Caveats
            of={{ note: truncated ? `This is its start; \`brain diff ${commit.slice(0, 10)}\` shows all.` : note }}
          />
        </>
      )}
    </Shown>
  );
}

function History({ target }: TabProps): JSX.Element {
  const open = useParams().get("commit");
  return (
    <Shown asked={useAnswer("history", { target, limit: MOST_LISTED })}>
      {(answer) => (
        <div class="scrolls">
          {answer.commits.length === 0 && <Empty>No stored commit changed it.</Empty>}
          <Section title="Commits" items={answer.commits} total={answer.totals?.commits} first={30}>
            {({ hash, subject, merged, author, date, is_fix }) => (
              <>
                <button
                  class="place"
                  aria-expanded={open === hash}
                  onClick={() => go(hrefHere({ commit: open === hash ? null : hash }), "replace")}
                >
                  <span class="head">
                    <span class="prose">{merged?.[0]?.subject ?? subject}</span>
                    {is_fix && <Tag text="fix" />}
                  </span>
                  <span class="text">
                    {hash.slice(0, 8)} · {date.slice(0, 10)} · {author}
                  </span>
                </button>
                {open === hash && <Patch commit={hash} title={merged?.[0]?.subject ?? subject} of={answer.target} />}
              </>
            )}
          </Section>
          <Caveats of={answer} />
        </div>
      )}
    </Shown>
  );
}

const Owners = ({ target }: TabProps): JSX.Element => (
  <Shown asked={useAnswer("owner", { target })}>
    {(answer) => (
      <div class="scrolls">
        {answer.code_owners.length + answer.authors.length === 0 && (
          <Empty>No rule of CODEOWNERS covers it, and no stored commit changed it.</Empty>
        )}
        <Section title="CODEOWNERS" items={answer.code_owners}>
          {({ owners, pattern }) => (
            <div class="place">
              <span class="name">{owners.join(" ") || "Nobody"}</span>
              <span class="text">{pattern}</span>
            </div>
          )}
        </Section>
        <Section title="Authors" items={answer.authors}>
          {({ name, share, commits, last_commit }) => (
            <div class="place">
              <span class="head">
                <span class="prose">{name}</span>
                <meter value={share} aria-label={`${name}'s share`} />
              </span>
              <span class="text">
                {Math.round(100 * share)}% · {counted(commits, "commit")} · last on {last_commit.slice(0, 10)}
              </span>
            </div>
          )}
        </Section>
        <Caveats of={answer} />
      </div>
    )}
  </Shown>
);

const Documents = ({ target }: TabProps): JSX.Element => (
  <Shown asked={useAnswer("docLinks", { target, limit: MOST_LISTED })}>
    {({ results, direction, totals }) => (
      <div class="scrolls">
        {results.length === 0 && (
          <Empty>{direction === "mentions" ? "It mentions no code." : "No document mentions it."}</Empty>
        )}
        <Section
          title={direction === "mentions" ? "It mentions" : "Mentioned in"}
          items={results}
          total={totals?.results}
          first={30}
        >
          {(link) =>
            "heading" in link ? (
              <PlaceLink at={link} name={link.heading} text={link.summary ?? ""} />
            ) : (
              <PlaceLink at={link} name={link.qualified_name} />
            )
          }
        </Section>
      </div>
    )}
  </Shown>
);

export const TABS = { References, Tests, History, Owners, Documents };
