/** Which folders import which. A folder opens in place. */
import type { JSX } from "preact";
import { Diagram } from "../../diagram/diagram.tsx";
import type { Arrow, Box } from "../../diagram/layout.ts";
import { PlaceLink, Section } from "../../parts/lists.tsx";
import { InRepository, useWholeWorkspace } from "../../parts/repositories.tsx";
import { Caveats, Empty, Shown } from "../../parts/states.tsx";
import { Violations } from "../../parts/violations.tsx";
import { counted, tail } from "../../parts/words.ts";
import { go, hrefHere, hrefOf, hrefOfCode, useParams } from "../../state/address.ts";
import { useAnswer, type AnswerOf } from "../../state/answers.ts";
import { GraphTabs } from "./tabs.tsx";

const MOST_VIOLATIONS = 300;

type Folders = AnswerOf<"folderGraph">;

/** An empty list must differ from none, which opens the main folder. */
const hrefOpening = (open: readonly string[]): string =>
  hrefHere({ open: open.length > 0 ? open : "", node: null, edge: null });

function draw(
  { nodes, edges, open }: Folders,
  chosen: string | null,
  edge: readonly string[],
): { boxes: Box[]; arrows: Arrow[] } {
  const boxes = nodes.map(({ path, parent, kind, files, hidden }): Box => {
    const name = tail(parent ? path.slice(parent.length + 1) : path, 30);
    if (kind === "open") {
      const href = hrefOpening(open.filter((each) => each !== path));
      const subtitle = hidden ? `${hidden} small ones hidden` : "";
      return { id: path, parent, look: "frame", title: `${name}/`, subtitle, href };
    }
    const box = {
      id: path,
      parent,
      isChosen: path === chosen,
      href: hrefHere({ node: path === chosen ? null : path, edge: null }),
    };
    if (kind === "file") return { ...box, title: name };
    const opening = { label: `Open ${path}`, sign: "+", side: "right", href: hrefOpening([...open, path]) } as const;
    return { ...box, title: `${name}/`, subtitle: counted(files, "file"), actions: [opening] };
  });
  const arrows = edges.map(({ from, to, count, in_cycle, breaks }): Arrow => ({
    ...{
      from,
      to,
      weight: Math.max(1, count),
      look: breaks.length > 0 ? "broken" : in_cycle ? "cycle" : "proven",
      isChosen: from === edge[0] && to === edge[1],
    },
    ...{
      label: `${from} imports ${to} on ${counted(count, "line")}${breaks.length > 0 ? `, against ${breaks.join(", ")}` : ""}`,
      href: hrefHere({ edge: [from, to] }),
    },
  }));
  return { boxes, arrows };
}

function Chosen({ path, folders: { edges, nodes } }: { path: string; folders: Folders }): JSX.Element {
  const isFile = nodes.some((node) => node.path === path && node.kind === "file");
  const list = (title: string, near: "from" | "to", far: "from" | "to"): JSX.Element => (
    <Section title={title} items={edges.filter((edge) => edge[near] === path)} first={20}>
      {(edge) => (
        <PlaceLink
          at={{ path: edge[far] }}
          tags={[counted(edge.count, "line"), edge.in_cycle && "cycle", edge.breaks.length > 0 && "breaks a rule"]}
          href={hrefHere({ edge: [edge.from, edge.to] })}
        />
      )}
    </Section>
  );
  return (
    <>
      <div class="subject">
        <h2>
          <a href={isFile ? hrefOfCode({ path }) : hrefOf("", { folder: path })}>{path}</a>
        </h2>
      </div>
      {list("Imports", "from", "to")}
      {list("Imported by", "to", "from")}
    </>
  );
}

const Lines = ({ from, to, with_tests }: { from: string; to: string; with_tests: boolean }): JSX.Element => (
  <Shown asked={useAnswer("importsBetween", { from, to, with_tests })}>
    {({ sites, total }) => (
      <Section title={`${from} → ${to}`} items={sites} total={total} first={50}>
        {(site) => <PlaceLink at={site} text={site.text} />}
      </Section>
    )}
  </Shown>
);

export default function ModulesScreen(): JSX.Element {
  const params = useParams();
  const [chosen, edge, with_tests] = [params.get("node"), params.getAll("edge"), params.has("tests")];
  const open = params.has("open") ? params.getAll("open").filter(Boolean) : undefined;
  const asked = useAnswer(
    "folderGraph",
    useWholeWorkspace() ? undefined : { open, chosen: chosen ?? undefined, with_tests },
    { isSteady: true },
  );
  const marks = useAnswer("ruleMarks", { limit: MOST_VIOLATIONS }, { isSteady: true }).answer;
  const leftOut = ({ hidden, hidden_edges }: Folders): string | undefined =>
    [
      marks?.note,
      hidden > 0 && `${counted(hidden, "small entry is", "small entries are")} left out.`,
      hidden_edges > 0 &&
        `${counted(hidden_edges, "weaker arrow is", "weaker arrows are")} left out; choose a box to see all of its own.`,
    ]
      .filter(Boolean)
      .join(" ");
  return (
    <div class="split">
      <div class="pane">
        <div class="bar ruled">
          <h1 class="unseen">Modules</h1>
          <GraphTabs chosen="modules" />
          <span class="where">An arrow leads to what is imported. Choose one to see its lines.</span>
          <label>
            <input
              type="checkbox"
              checked={with_tests}
              onChange={() => go(hrefHere({ tests: with_tests ? null : "" }))}
            />{" "}
            With tests
          </label>
        </div>
        <InRepository>
          <Shown asked={asked}>
            {(folders) =>
              folders.nodes.length === 0 ? (
                <Empty>The graph has no code{!with_tests && " but tests"}.</Empty>
              ) : (
                <>
                  <Caveats of={{ note: leftOut(folders) }} />
                  <Diagram
                    subject={`${folders.open.join()} ${folders.chosen} ${folders.with_tests} ${edge.length}`}
                    focus={folders.chosen ?? open?.at(-1)}
                    {...draw(folders, chosen, edge)}
                    legend={[
                      "proven",
                      "cycle",
                      ...(folders.edges.some(({ breaks }) => breaks.length > 0) ? (["broken"] as const) : []),
                    ]}
                  />
                </>
              )
            }
          </Shown>
        </InRepository>
      </div>
      {edge.length !== 2 && !chosen && marks?.violations[0] && (
        <aside class="side scrolls" aria-label="Broken rules">
          <Violations items={marks.violations} total={marks.totals?.violations} first={20} />
        </aside>
      )}
      {(edge.length === 2 || chosen) && (
        <aside class="side scrolls" aria-label="What is chosen">
          <div class="bar start">
            <a class="button" href={hrefHere({ node: null, edge: null })}>
              Close
            </a>
          </div>
          {edge.length === 2 ? (
            <Lines from={edge[0]!} to={edge[1]!} with_tests={with_tests} />
          ) : (
            asked.answer && <Chosen path={chosen!} folders={asked.answer} />
          )}
        </aside>
      )}
    </div>
  );
}
