/** The repositories of a workspace, and which depends on which. */
import type { JSX } from "preact";
import type { ListedRepository } from "../../../../query/workspace/repositories.ts";
import { Diagram } from "../../diagram/diagram.tsx";
import type { Arrow, Box } from "../../diagram/layout.ts";
import { PlaceLink, Section, Tag } from "../../parts/lists.tsx";
import { Caveats, Empty, Shown } from "../../parts/states.tsx";
import { counted, tail } from "../../parts/words.ts";
import { hrefHere, hrefOf, useParams } from "../../state/address.ts";
import { useAnswer, type AnswerOf } from "../../state/answers.ts";
import { status } from "../../state/server.ts";

type Picture = AnswerOf<"repositoryGraph">;

function draw(
  { nodes, edges }: Picture,
  chosen: string | null,
  edge: readonly string[],
): { boxes: Box[]; arrows: Arrow[] } {
  const boxes = nodes.map(({ name, files, result }): Box => ({
    id: name,
    title: tail(name, 30),
    subtitle: result === "complete" ? counted(files, "file") : result,
    isChosen: name === chosen,
    href: hrefHere({ node: name === chosen ? null : name, edge: null }),
  }));
  const arrows = edges.map(({ from, to, uses }): Arrow => ({
    ...{ from, to, weight: uses + 1, look: "proven", isChosen: from === edge[0] && to === edge[1] },
    ...{ label: `${from} has ${counted(uses, "use")} of ${to}`, href: hrefHere({ edge: [from, to] }) },
  }));
  return { boxes, arrows };
}

const Uses = ({ from, to }: { from: string; to: string }): JSX.Element => (
  <Shown asked={useAnswer("usesBetween", { from, to })}>
    {({ sites, total }) =>
      total === 0 ? (
        <Empty>
          {from} requires a package of {to}, and no use of it was found.
        </Empty>
      ) : (
        <Section title={`${from} → ${to}`} items={sites} total={total} first={50}>
          {(site) => <PlaceLink at={site} name={site.name || undefined} tags={[site.kind]} text={site.text} />}
        </Section>
      )
    }
  </Shown>
);

const EdgeLink = ({ name, edge, text }: { name: string; edge: string[]; text?: string }): JSX.Element => (
  <a class="place" href={hrefHere({ edge })}>
    <span class="name">{name}</span>
    {text && <span class="text">{text}</span>}
  </a>
);

const Chosen = ({
  of: { name, commit, generated_at, detail, problems, depends_on, used_by },
}: {
  of: ListedRepository;
}): JSX.Element => (
  <>
    <div class="subject">
      <h2>{generated_at ? <a href={hrefOf("", { repository: name })}>{name}</a> : name}</h2>
      {generated_at && (
        <p>{[commit?.slice(0, 10), `built ${new Date(generated_at).toLocaleString()}`].filter(Boolean).join(" · ")}</p>
      )}
    </div>
    {[detail, ...problems].map((note) => note && <Caveats of={{ note }} />)}
    <Section title="Depends on" items={depends_on} first={20}>
      {({ repository, packages, routes }) => (
        <EdgeLink
          name={repository}
          edge={[name, repository]}
          text={[...packages, routes > 0 && counted(routes, "route")].filter(Boolean).join(", ")}
        />
      )}
    </Section>
    <Section title="Used by" items={used_by} first={20}>
      {(other) => <EdgeLink name={other} edge={[other, name]} />}
    </Section>
  </>
);

const All = ({ repositories }: Picture): JSX.Element => (
  <Section title="Repositories" items={repositories} first={30}>
    {({ name, result, files, problems }) => (
      <a
        class="place"
        href={result === "complete" && problems === 0 ? hrefOf("", { repository: name }) : hrefHere({ node: name })}
      >
        <span class="head">
          <span class="name">{name}</span>
          {result !== "complete" && <Tag text={result} />}
          {problems > 0 && <Tag text={counted(problems, "problem")} />}
          <span class="where">{counted(files, "file")}</span>
        </span>
      </a>
    )}
  </Section>
);

export default function WorkspaceScreen(): JSX.Element {
  const params = useParams();
  const [chosen, edge] = [params.get("node"), params.getAll("edge")];
  const asked = useAnswer("repositoryGraph", { chosen: chosen ?? undefined }, { isSteady: true });
  const { answer } = asked;
  return (
    <div class="split">
      <div class="pane">
        <div class="bar ruled">
          <h1>{status.use()!.project}</h1>
          <span class="where">An arrow leads to what is used. Choose one to see its lines.</span>
        </div>
        <Shown asked={asked}>
          {(picture) => (
            <>
              <Caveats of={picture} />
              <Diagram
                subject={picture.nodes.map(({ name }) => name).join()}
                focus={chosen ?? undefined}
                {...draw(picture, chosen, edge)}
                legend={["proven"]}
              />
            </>
          )}
        </Shown>
      </div>
      <aside class="side scrolls" aria-label="Repositories">
        {(chosen || edge.length === 2) && (
          <div class="bar start">
            <a class="button" href={hrefHere({ node: null, edge: null })}>
              Close
            </a>
          </div>
        )}
        {edge.length === 2 ? (
          <Uses from={edge[0]!} to={edge[1]!} />
        ) : answer?.chosen ? (
          <Chosen of={answer.chosen} />
        ) : (
          answer && <All {...answer} />
        )}
      </aside>
    </div>
  );
}
