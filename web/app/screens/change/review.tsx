/** The working tree against a base: the verdict and what to do about it, beside the diff. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Difference } from "../../editor/difference.tsx";
import { Field } from "../../parts/controls.tsx";
import { PlaceLink, Section } from "../../parts/lists.tsx";
import { Commands, RiskCard } from "../../parts/risk.tsx";
import { Empty, Sentence, Shown } from "../../parts/states.tsx";
import { Violations } from "../../parts/violations.tsx";
import { counted, whereOf } from "../../parts/words.ts";
import { hrefHere, hrefOfCode, useParams, type Place } from "../../state/address.ts";
import { useAnswer, type AnswerOf } from "../../state/answers.ts";
import { Neighbours } from "./neighbours.tsx";
import { ChangeBar } from "./tabs.tsx";

const MOST_LISTED = 300;

function Findings({ review, shown }: { review: AnswerOf<"review">; shown: Place | undefined }): JSX.Element {
  const { totals = {}, files, likely_commands, commands, owners = [], reviewers = [] } = review;
  const people = [...owners, ...reviewers];
  return (
    <>
      <RiskCard
        risk={review.risk}
        title={`in ${counted(totals.files ?? files.length, "file")} since ${review.base.slice(0, 8)}`}
      />
      <Commands {...review} commands={likely_commands?.length ? likely_commands : commands} />
      <Section title="Files" items={files} total={totals.files} first={6}>
        {(file) => (
          <PlaceLink
            at={file}
            tags={[file.status]}
            href={hrefHere({ path: whereOf(file) })}
            isChosen={file === shown}
          />
        )}
      </Section>
      <Section title="Still used, but gone" items={review.broken_references} total={totals.broken_references}>
        {(use) => <PlaceLink at={use} name={use.symbol} tags={[!use.is_certain && "possible"]} text={use.text} />}
      </Section>
      <Section title="Calls that no longer fit" items={review.misfit_calls} total={totals.misfit_calls}>
        {(call) => (
          <PlaceLink
            at={call}
            name={call.symbol}
            tags={[!call.is_certain && "possible"]}
            text={`It ${call.problem}: ${call.text}`}
          />
        )}
      </Section>
      <Section title="Overrides left behind" items={review.broken_overrides} total={totals.broken_overrides}>
        {(method) => (
          <PlaceLink
            at={method}
            name={method.symbol}
            tags={[!method.is_certain && "possible"]}
            text={`It ${method.problem}`}
          />
        )}
      </Section>
      <Violations items={review.violations} total={totals.violations} />
      <Section title="Still mentioned, but gone" items={review.mentions.filter(({ is_gone }) => is_gone)}>
        {(mention) => <PlaceLink at={mention} text={mention.text} />}
      </Section>
      <Section title="API changes" items={review.api_changes} total={totals.api_changes}>
        {(change) => (
          <PlaceLink
            at={change}
            name={change.symbol}
            tags={[change.change]}
            text={change.before && `was ${change.before}`}
          />
        )}
      </Section>
      <Section title="Changed, and reached by no test" items={review.untested} total={totals.untested}>
        {(symbol) => <PlaceLink at={symbol} name={symbol.qualified_name} />}
      </Section>
      <Section title="Changed symbols" items={review.changed_symbols} total={totals.changed_symbols}>
        {(symbol) => (
          <PlaceLink
            at={symbol.change === "deleted" ? { ...symbol, line: undefined, id: null } : symbol}
            name={symbol.qualified_name}
            tags={[symbol.change]}
          />
        )}
      </Section>
      <Neighbours title="Callers" items={review.callers} />
      <Section title="Tests to run" items={review.tests} total={totals.tests}>
        {(test) => <PlaceLink at={test} tags={[test.likelihood]} text={test.reason} />}
      </Section>
      <Section title="Documents to check" items={review.documents} total={totals.documents}>
        {(mention) => <PlaceLink at={mention} text={mention.mention} />}
      </Section>
      {people.length > 0 && <p class="where">Owners and main authors: {people.join(", ")}</p>}
    </>
  );
}

const FileDifference = ({
  base,
  file: { repository, path },
  attempt,
}: {
  base: string;
  file: Place;
  attempt: number;
}): JSX.Element => (
  <div class="pane">
    <div class="bar ruled">
      <h2>
        <a href={hrefOfCode({ repository, path })}>{whereOf({ repository, path })}</a>
      </h2>
    </div>
    <Shown asked={useAnswer("fileVersions", { repository, base, path }, { attempt })}>
      {(versions) =>
        "reason" in versions ? (
          <Empty>
            <Sentence text={versions.reason} />
          </Empty>
        ) : (
          <Difference path={path} {...versions} />
        )
      }
    </Shown>
  </div>
);

export default function ReviewScreen(): JSX.Element {
  const params = useParams();
  const base = params.get("base") ?? "HEAD";
  // A commit or a stash changes the review, and need not change the graph.
  const [attempt, setAttempt] = useState(0);
  const again = (): void => setAttempt((last) => last + 1);
  useEffect(() => {
    addEventListener("focus", again);
    return () => removeEventListener("focus", again);
  }, []);
  return (
    <div class="pane">
      <ChangeBar chosen="change">
        <Field label="Against" param="base" value={base} hint="a branch, tag or commit" resets={{ path: null }} />
        <button onClick={again}>Review again</button>
      </ChangeBar>
      <Shown asked={useAnswer("review", { base, limit: MOST_LISTED }, { attempt })}>
        {(review) => {
          const {
            files,
            changed_symbols: [first],
          } = review;
          const named = (where: string | null | undefined): Place | undefined =>
            files.find((each) => whereOf(each) === where);
          const file = named(params.get("path")) ?? named(first && whereOf({ ...first, line: undefined })) ?? files[0];
          if (!file && review.risk.blind_spots.length === 0)
            return <Empty>Nothing differs from {base}. Edit a file, or compare against another branch.</Empty>;
          return (
            <div class="split">
              <section class="side wide first scrolls" aria-label="Findings">
                <Findings review={review} shown={file} />
              </section>
              {file && <FileDifference base={base} file={file} attempt={attempt} />}
            </div>
          );
        }}
      </Shown>
    </div>
  );
}
