/** The callers and callees around a symbol, or the way from it to another, beside the code. */
import type { JSX } from "preact";
import { Diagram } from "../../diagram/diagram.tsx";
import { Source } from "../../editor/source.tsx";
import { Field } from "../../parts/controls.tsx";
import { SymbolChooser } from "../../parts/finder.tsx";
import { PlaceLink, Section } from "../../parts/lists.tsx";
import { Caveats, Shown } from "../../parts/states.tsx";
import { hrefHere, hrefOf, hrefOfCode, useParams } from "../../state/address.ts";
import { useAnswer, useAsked } from "../../state/answers.ts";
import { draw, keyOf, neighbourhoodOf, nodesOf, pathBetween, type Neighbourhood } from "./neighbourhood.ts";
import { GraphTabs } from "./tabs.tsx";

function Beside({ around }: { around: Neighbourhood }): JSX.Element {
  const params = useParams();
  const link = around.links.find(({ from, to }) => [keyOf(from), keyOf(to)].join() === params.getAll("edge").join());
  const node = link?.to ?? nodesOf(around).get(params.get("node") ?? "") ?? around.root;
  const site = link && (link.sites.find(({ line }) => String(line) === params.get("line")) ?? link.sites[0]);
  const { repository, path, line } = site ?? node;
  return (
    <aside class="side wide" aria-label="The code">
      {link ? (
        <Section title={`${link.from.qualified_name} → ${link.to.qualified_name}`} items={link.sites} first={4}>
          {(each) => (
            <PlaceLink at={each} tags={[link.look, link.via]} text={each.text} href={hrefHere({ line: each.line })} />
          )}
        </Section>
      ) : (
        <div class="subject">
          <h2>{node.qualified_name}</h2>
        </div>
      )}
      <div class="bar start">
        <a class="button" href={hrefOfCode({ repository, path, line, id: node.id })}>
          Open {path}
        </a>
        {node !== around.root && node.kind !== "module" && (
          <a class="button" href={hrefOf("graph", { repository: node.repository, symbol: node.id })}>
            Centre on it
          </a>
        )}
      </div>
      <Source repository={repository} path={path} line={line} symbol={node.id} />
    </aside>
  );
}

function Around({ symbol }: { symbol: string }): JSX.Element {
  const params = useParams();
  const to = params.get("to");
  const opened = { callers: params.getAll("callers"), callees: params.getAll("callees") };
  const asked = useAsked(
    JSON.stringify(opened),
    () => (to ? pathBetween(symbol, to) : neighbourhoodOf(symbol, opened)),
    { isSteady: true },
  );
  const own = useAnswer("locate", asked.error && to ? { name: symbol } : undefined);
  const chosen = { node: params.get("node"), edge: params.getAll("edge") };
  return (
    <div class="split">
      <div class="pane">
        <div class="bar ruled">
          <h1 class="unseen">Calls</h1>
          <GraphTabs chosen="graph" />
          <Field
            label="Path to"
            param="to"
            value={to ?? ""}
            hint="a function or a route"
            resets={{ node: null, edge: null }}
          />
        </div>
        <Shown asked={asked} param={own.answer?.results.length === 1 ? "to" : "symbol"}>
          {(around) => (
            <>
              <Caveats of={around} />
              <Diagram
                subject={around.root.id}
                {...draw(around, to ? undefined : opened, chosen)}
                legend={["proven", "inferred", "possible"]}
              />
            </>
          )}
        </Shown>
      </div>
      {asked.answer && <Beside around={asked.answer} />}
    </div>
  );
}

export default function CallsScreen(): JSX.Element {
  const params = useParams();
  const symbol = params.get("symbol");
  if (symbol) return <Around key={`${params.get("repository")} ${symbol} ${params.get("to")}`} symbol={symbol} />;
  return (
    <div class="pane">
      <div class="bar ruled">
        <h1 class="unseen">Calls</h1>
        <GraphTabs chosen="graph" />
      </div>
      <SymbolChooser
        title="Whose callers and callees?"
        hrefOfSymbol={({ repository, id }) => hrefOf("graph", { repository, symbol: id })}
      />
    </div>
  );
}
