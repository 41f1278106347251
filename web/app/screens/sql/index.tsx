/** A read-only query on the graph, within the limits of the tool `run_sql`. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { SqlEditor } from "../../editor/sql-editor.tsx";
import { download } from "../../parts/controls.tsx";
import { Section } from "../../parts/lists.tsx";
import { Caveats, Empty, Failed, Shown } from "../../parts/states.tsx";
import { counted } from "../../parts/words.ts";
import { go, hrefOf, useParams } from "../../state/address.ts";
import { ask, useAnswer, type AnswerOf, type Failure } from "../../state/answers.ts";
import { Grid } from "./grid.tsx";

const MOST_ROWS = 10_000;
const FIRST_QUERY = "SELECT qualified_name, path, line, complexity\nFROM symbols\nORDER BY complexity DESC\nLIMIT 50";

const run = (q: string): void => go(hrefOf("sql", { q }));

function Result({ query, answer }: { query: string; answer: AnswerOf<"runSql"> }): JSX.Element {
  const [failure, setFailure] = useState<Failure>();
  async function saveCsv(): Promise<void> {
    const { answer: file, error } = await ask("sqlAsCsv", { query });
    if (file) download("rows.csv", "text/csv", file.csv);
    setFailure(error);
  }
  const cut = "These are the first rows only. For all of them, run the query with `brain sql --output rows.csv`.";
  return (
    <>
      <div class="bar ruled">
        <span role="status">{counted(answer.rows.length, "row")}</span>
        <div class="bar">
          <button onClick={() => void saveCsv()}>Download CSV</button>
          <button onClick={() => download("rows.json", "application/json", JSON.stringify(answer.rows, null, 2))}>
            Download JSON
          </button>
        </div>
      </div>
      {failure && <Failed error={failure} />}
      <Caveats of={{ ...answer, note: answer.note ?? (answer.truncated ? cut : undefined) }} />
      <Grid key={query} columns={answer.columns} rows={answer.rows} />
    </>
  );
}

export default function SqlScreen(): JSX.Element {
  const query = useParams().get("q");
  const [text, setText] = useState(query ?? FIRST_QUERY);
  useEffect(() => setText(query ?? FIRST_QUERY), [query]);
  const help = useAnswer("sqlHelp", {});
  const result = useAnswer("runSql", query ? { query, limit: MOST_ROWS } : undefined);
  return (
    <div class="split">
      <div class="pane">
        <div class="bar ruled">
          <h1>SQL</h1>
          <button class="main" onClick={() => run(text)}>
            Run <kbd>Ctrl Enter</kbd>
          </button>
        </div>
        <Shown asked={help}>
          {({ tables }) => <SqlEditor text={text} tables={tables} onText={setText} onRun={run} />}
        </Shown>
        {query ? (
          <Shown asked={result}>{(answer) => <Result query={query} answer={answer} />}</Shown>
        ) : (
          <Empty>Run a SELECT, or choose a recipe.</Empty>
        )}
      </div>
      <aside class="side scrolls" aria-label="Recipes and tables">
        <Section title="Recipes" items={help.answer?.recipes} first={20}>
          {({ title, query: q }) => (
            <a class="place" href={hrefOf("sql", { q })}>
              <span class="prose">{title}</span>
            </a>
          )}
        </Section>
        <Section
          title="Tables and views"
          items={help.answer?.tables.toSorted((a, b) => a.name.localeCompare(b.name))}
          first={100}
        >
          {({ name, description, columns }) => (
            <details>
              <summary class="name">{name}</summary>
              <p>{description}</p>
              <dl>{columns.map((column) => [<dt>{column.name}</dt>, <dd>{column.description}</dd>])}</dl>
            </details>
          )}
        </Section>
      </aside>
    </div>
  );
}
