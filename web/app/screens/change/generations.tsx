/** What differs between two of the generations that are kept. */
import type { JSX } from "preact";
import { PlaceLink, Section } from "../../parts/lists.tsx";
import { InRepository, useWholeWorkspace } from "../../parts/repositories.tsx";
import { Empty, Shown } from "../../parts/states.tsx";
import { go, hrefHere, useParams } from "../../state/address.ts";
import { useAnswer } from "../../state/answers.ts";
import { ChangeBar } from "./tabs.tsx";

const Comparison = ({ from, to }: { from: number; to: number }): JSX.Element => (
  <Shown asked={useAnswer("compareGenerations", { from, to })}>
    {({ symbols, public_api, edges }) => (
      <div class="columns">
        {symbols.total + edges.total === 0 && (
          <Empty>These two have the same symbols and edges. Choose an earlier one.</Empty>
        )}
        <Section title="Public API" items={public_api.items} total={public_api.total} first={20}>
          {(symbol) => (
            <PlaceLink
              at={symbol}
              name={symbol.qualified_name}
              tags={[symbol.change]}
              text={symbol.signature_before ? `was ${symbol.signature_before}` : symbol.signature}
            />
          )}
        </Section>
        <Section title="Symbols" items={symbols.items} total={symbols.total} first={20}>
          {(symbol) => <PlaceLink at={symbol} name={symbol.qualified_name} tags={[symbol.change]} />}
        </Section>
        <Section title="Edges" items={edges.items} total={edges.total} first={20}>
          {({ path, source, target, kind, change }) => (
            <PlaceLink at={{ path }} name={`${source} → ${target}`} tags={[change, kind]} />
          )}
        </Section>
      </div>
    )}
  </Shown>
);

export default function GenerationsScreen(): JSX.Element {
  const params = useParams();
  const asked = useAnswer("listGenerations", useWholeWorkspace() ? undefined : {});
  const all = asked.answer?.generations ?? [];
  const [from, to] = [Number(params.get("from") ?? all[1]?.generation), Number(params.get("to") ?? all[0]?.generation)];
  const chooser = (label: string, param: string, value: number): JSX.Element => (
    <label>
      {label}{" "}
      <select value={value} onChange={({ currentTarget }) => go(hrefHere({ [param]: currentTarget.value }))}>
        {all.map(({ generation, generated_at }) => (
          <option value={generation}>
            {generation} · {generated_at ? new Date(generated_at).toLocaleString() : "unreadable"}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <div class="pane">
      <ChangeBar chosen="generations">
        {all.length > 1 && [chooser("From", "from", from), chooser("To", "to", to)]}
      </ChangeBar>
      <InRepository>
        <div class="page">
          <Shown asked={asked}>
            {() =>
              all.length > 1 ? (
                <Comparison from={from} to={to} />
              ) : (
                <Empty>There is one generation so far. Each refresh after an edit adds another to compare with.</Empty>
              )
            }
          </Shown>
        </div>
      </InRepository>
    </div>
  );
}
