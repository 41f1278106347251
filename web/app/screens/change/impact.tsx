/** What a change to a symbol or a file can break. */
import type { JSX } from "preact";
import { SymbolChooser } from "../../parts/finder.tsx";
import { PlaceLink, Section } from "../../parts/lists.tsx";
import { Commands, RiskCard } from "../../parts/risk.tsx";
import { Caveats, Shown } from "../../parts/states.tsx";
import { counted } from "../../parts/words.ts";
import { hrefOf, hrefOfCode, useParams } from "../../state/address.ts";
import { useAnswer } from "../../state/answers.ts";
import { Neighbours } from "./neighbours.tsx";
import { ChangeBar } from "./tabs.tsx";

const MOST_LISTED = 100;

function Impact({ target }: { target: string }): JSX.Element {
  const run = useAnswer("tests", { target, limit: MOST_LISTED }).answer;
  return (
    <Shown asked={useAnswer("impact", { target, limit: MOST_LISTED })} param="target">
      {({ totals = {}, target: { id, name, qualified_name = name, path, line }, repository, ...answer }) => (
        <>
          <RiskCard risk={answer.risk} title={`to change ${qualified_name}`} />
          <Caveats of={{ stale_files: answer.stale_files }} />
          <div class="bar start">
            <a class="button" href={hrefOfCode({ repository, path, line, id })}>
              Open {path}
            </a>
            {line && (
              <a class="button" href={hrefOf("graph", { repository, symbol: id })}>
                Graph
              </a>
            )}
          </div>
          {run && <Commands {...run} />}
          <div class="columns">
            <Neighbours title="Callers" items={answer.callers} total={totals.callers} />
            <Section title="Routes" items={answer.routes} total={totals.routes}>
              {(route) => <PlaceLink at={route} name={`${route.method} ${route.url}`} tags={[route.relation]} />}
            </Section>
            <Section title="Tests" items={answer.tests} total={run?.test_count}>
              {(test) => <PlaceLink at={test} name={test.name} tags={[test.relation]} />}
            </Section>
            <Neighbours title="Possible callers" items={answer.possible_callers} total={totals.possible_callers} />
            <Section title="Overrides and subtypes" items={answer.overrides} total={totals.overrides}>
              {(other) => <PlaceLink at={other} name={other.qualified_name} tags={[other.relation]} />}
            </Section>
            <Neighbours title="Other uses" items={answer.uses} total={totals.uses} />
            <Section title="Mentions in text" items={answer.mentions}>
              {(mention) => <PlaceLink at={mention} text={mention.text} />}
            </Section>
            <Section title="Importers" items={answer.importers} total={totals.importers}>
              {(importer) => <PlaceLink at={importer} />}
            </Section>
            <Section title="Documents" items={answer.documents} total={totals.documents}>
              {(section) => <PlaceLink at={section} name={section.heading} />}
            </Section>
            <Section title="Files that change with it" items={answer.changes_with}>
              {(other) => <PlaceLink at={other} tags={[counted(other.commits, "commit")]} />}
            </Section>
          </div>
        </>
      )}
    </Shown>
  );
}

export default function ImpactScreen(): JSX.Element {
  const target = useParams().get("target");
  return (
    <div class="pane">
      <ChangeBar chosen="impact" />
      {target ? (
        <div class="page">
          <Impact key={target} target={target} />
        </div>
      ) : (
        <SymbolChooser
          title="What do you mean to change?"
          hrefOfSymbol={({ repository, id }) => hrefOf("impact", { repository, target: id })}
        />
      )}
    </div>
  );
}
