/** What the project is, where its code lies, and where to start reading. */
import type { JSX } from "preact";
import type { Measure } from "../../../../query/screens/folder-map.ts";
import { Choices, Crumbs, choicesOf } from "../../parts/controls.tsx";
import { PlaceLink, Section } from "../../parts/lists.tsx";
import { Empty, Shown } from "../../parts/states.tsx";
import { baseNameOf, counted, folderOf, number } from "../../parts/words.ts";
import { hrefHere, hrefOf, hrefOfCode, useParams } from "../../state/address.ts";
import { useAnswer, type AnswerOf, type Asked } from "../../state/answers.ts";
import { status } from "../../state/server.ts";
import { Treemap } from "./treemap.tsx";

const MEASURES: Record<Measure, string> = { complexity: "Complexity", churn: "Churn", tests: "Tests", owner: "Owner" };
const MOST_ROUTES = 6;

function About({
  folder,
  overview: { answer },
}: {
  folder: string;
  overview: Asked<AnswerOf<"overview">>;
}): JSX.Element {
  const description = useAnswer("folderNotes", { folder }).answer?.description;
  const readme = answer?.documents?.find(({ path }) => folderOf(path) === folder && /^readme/i.test(baseNameOf(path)));
  const languages = answer?.languages?.map(({ language, lines }) => `${language} ${number(lines)}`).join(" · ");
  return (
    <div class="about">
      <p>{description ?? readme?.summary}</p>
      <p class="where">
        {readme && <a href={hrefOfCode({ path: readme.path })}>{baseNameOf(readme.path)}</a>}
        {readme && languages && " · "}
        {languages && `Lines of code: ${languages}`}
      </p>
    </div>
  );
}

function Unread(): JSX.Element {
  return (
    <section class="listed">
      <h2>What was not read</h2>
      <Shown asked={useAnswer("unreadSummary", {})}>
        {({ calls, skipped, skipped_count, text, excluded }) => (
          <ul class="facts">
            <li>Dependencies, and code that a build generates.</li>
            {calls.unresolved > 0 && (
              <li>
                The targets of {number(calls.unresolved)} of {counted(calls.total, "call")}.
              </li>
            )}
            {text.length > 0 && (
              <li>
                Searched as text only: {text.map(({ format, files }) => `${format} (${number(files)})`).join(", ")}.
              </li>
            )}
            {excluded.map(({ reason, files }) => (
              <li>
                {counted(files, "file")} of code left out: each {reason}.
              </li>
            ))}
            {skipped.map(({ path, reason }) => (
              <li>
                <code>{path}</code>: {reason}
              </li>
            ))}
            {skipped_count > skipped.length && (
              <li>
                {counted(skipped_count - skipped.length, "more file")}; <code>brain info</code> lists them.
              </li>
            )}
          </ul>
        )}
      </Shown>
    </section>
  );
}

function Notes({ folder, overview }: { folder: string; overview: Asked<AnswerOf<"overview">> }): JSX.Element {
  const notes = useAnswer("folderNotes", { folder }).answer;
  const routes = useAnswer("routes", folder ? undefined : { limit: MOST_ROUTES }).answer;
  return (
    <Shown asked={overview}>
      {({ entry_points = [], symbols, documents }) => (
        <>
          <Section
            title="Entry points"
            items={[...entry_points.map((entry) => ({ ...entry, name: undefined })), ...(notes?.entry_points ?? [])]}
            first={5}
          >
            {(entry) => <PlaceLink at={entry} name={entry.name} tags={[entry.reason]} />}
          </Section>
          <Section title="Routes" items={routes?.results} total={routes?.totals?.results} all={hrefOf("routes")}>
            {(route) => <PlaceLink at={route.handler ?? route} name={`${route.method} ${route.url}`} />}
          </Section>
          <Section title="Hotspots" items={notes?.hotspots} first={5}>
            {({ path, commits, fixes, complexity }) => (
              <PlaceLink
                at={{ path }}
                text={`${counted(commits, "commit")}, ${counted(fixes, "fix", "fixes")}, complexity ${number(complexity)}`}
              />
            )}
          </Section>
          <Section title="Central symbols" items={symbols} first={5}>
            {(symbol) => <PlaceLink at={symbol} name={symbol.qualified_name} />}
          </Section>
          <Section title="Documents" items={documents} first={4}>
            {({ path, title }) => <PlaceLink at={{ path }} name={title} />}
          </Section>
          {folder === "" && <Unread />}
        </>
      )}
    </Shown>
  );
}

export default function MapScreen(): JSX.Element {
  const params = useParams();
  const folder = params.get("folder") ?? "";
  const measure = Object.hasOwn(MEASURES, params.get("by") ?? "") ? (params.get("by") as Measure) : "complexity";
  const { project } = status.use()!;
  const map = useAnswer("folderMap", { folder, measure });
  const overview = useAnswer("overview", { scope: folder });
  return (
    <div class="split">
      <div class="pane padded">
        <div class="bar">
          <Crumbs
            root={params.get("repository") ?? project}
            path={folder}
            hrefOf={(above) => hrefHere({ folder: above || null })}
          />
          <Choices label="Colour by" choices={choicesOf("by", MEASURES, measure)} />
        </div>
        <About folder={folder} overview={overview} />
        <Shown asked={map}>
          {({ entries }) =>
            entries.length > 0 ? (
              <Treemap entries={entries} measure={measure} />
            ) : (
              <Empty>
                No file was indexed. Start <code>brain ui</code> inside a project, or check <code>project.exclude</code>
                .
              </Empty>
            )
          }
        </Shown>
      </div>
      <aside class="side scrolls" aria-label="Where to start">
        <Notes folder={folder} overview={overview} />
      </aside>
    </div>
  );
}
