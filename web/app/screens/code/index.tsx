/** A file with its outline, and a panel that stays with one symbol while the files change. */
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Source } from "../../editor/source.tsx";
import { Choices, Crumbs } from "../../parts/controls.tsx";
import { LongList } from "../../parts/lists.tsx";
import { InRepository } from "../../parts/repositories.tsx";
import { Failed, Shown } from "../../parts/states.tsx";
import { baseNameOf, folderOf } from "../../parts/words.ts";
import { go, hrefHere, hrefOf, hrefOfCode, repositoryHere, useParams } from "../../state/address.ts";
import { useAnswer } from "../../state/answers.ts";
import { status } from "../../state/server.ts";
import { TABS } from "./tabs.tsx";

const ROW_PIXELS = 24;
const MOST_SYMBOLS = 100_000;

const hrefOfFolder = (folder: string): string => hrefHere({ folder, path: null, line: null });

const Folder = ({ folder }: { folder: string }): JSX.Element => (
  <Shown asked={useAnswer("listFolder", { folder })}>
    {({ entries }) => (
      <LongList label="Files" items={entries} height={ROW_PIXELS + 4}>
        {({ path, is_folder }) => (
          <a class="place" href={is_folder ? hrefOfFolder(path) : hrefOfCode({ path })}>
            <span class="name">
              {baseNameOf(path)}
              {is_folder && "/"}
            </span>
          </a>
        )}
      </LongList>
    )}
  </Shown>
);

function Outline({ path, chosen }: { path: string; chosen: string | null }): JSX.Element {
  const { answer } = useAnswer("file", { path, limit: MOST_SYMBOLS });
  return (
    <nav class="outline" aria-label="Outline">
      {answer?.symbols.length === 0 ? (
        <Folder folder={folderOf(answer.path)} />
      ) : (
        <LongList
          key={path}
          label="Symbols"
          chosen={answer?.symbols.findIndex(({ id }) => id === chosen) ?? -1}
          items={answer?.symbols ?? []}
          height={ROW_PIXELS}
        >
          {({ id, name, kind, line, depth, signature }) => (
            <a
              href={hrefOfCode({ path, line, id })}
              title={signature}
              aria-current={id === chosen || undefined}
              style={{ paddingLeft: `${8 + 12 * depth}px` }}
            >
              <i class="kind" data-kind={kind} aria-hidden>
                {kind[0]}
              </i>{" "}
              {name}
            </a>
          )}
        </LongList>
      )}
    </nav>
  );
}

function SymbolHead({ symbol }: { symbol: string }): JSX.Element {
  const { answer, error } = useAnswer("locate", { name: symbol });
  const [found, ...others] = answer?.results ?? [];
  if (error) return <Failed error={error} param="symbol" />;
  if (others.length > 0)
    return (
      <Failed
        error={{ code: "AMBIGUOUS_EDGE", message: "", candidates: answer!.results.map((each) => ({ ...each })) }}
        param="symbol"
      />
    );
  return (
    <div class="subject">
      <h2>{found ? <a href={hrefOfCode(found)}>{found.qualified_name}</a> : "…"}</h2>
      <code>{found?.signature}</code>
      {found?.summary && <p>{found.summary}</p>}
    </div>
  );
}

interface PanelProps {
  readonly symbol: string | null;
  readonly path: string | null;
  readonly tab: string | null;
  /** The id of the symbol, once it is known to be one symbol. */
  readonly id: string | undefined;
}

function Panel({ symbol, path, tab, id }: PanelProps): JSX.Element {
  const target = symbol ?? path!;
  const titles = Object.keys(TABS).slice(symbol ? 0 : 1) as (keyof typeof TABS)[];
  const chosen = titles.find((title) => title.toLowerCase() === tab) ?? titles[0]!;
  const Tab = TABS[chosen];
  return (
    <aside class="side" aria-label={symbol ? "The chosen symbol" : "This file"}>
      <div class="bar top">
        {symbol ? (
          <SymbolHead symbol={symbol} />
        ) : (
          <div class="subject">
            <h2>{baseNameOf(target)}</h2>
          </div>
        )}
        <a
          class="button"
          href={hrefHere({ symbol: null, tab: null, filter: null, commit: null })}
          aria-label="Close the panel"
        >
          ×
        </a>
      </div>
      <div class="bar start">
        {symbol && (
          <a class="button" href={hrefOf("graph", { symbol })}>
            Graph
          </a>
        )}
        <a class="button" href={hrefOf("impact", { target })}>
          Impact
        </a>
      </div>
      <Choices
        label="About it"
        choices={titles.map((title) => ({
          title,
          href: hrefHere({ tab: title.toLowerCase() }),
          isChosen: title === chosen,
        }))}
      />
      {(id || !symbol) && <Tab key={id ?? path} target={id ?? path!} />}
    </aside>
  );
}

const MOST_MARKS = 3;

function BrokenRules({ path }: { path: string }): JSX.Element {
  const { violations = [], totals } = useAnswer("ruleMarks", { path, limit: MOST_MARKS }).answer ?? {};
  return (
    <>
      {violations.map((violation) => (
        <p class="caveat">
          <a href={hrefOfCode(violation)}>Line {violation.line}</a> breaks the rule {violation.rule}
          {violation.is_known && ", as the baseline knows"}. {violation.message}
        </p>
      ))}
      {totals?.violations && (
        <p class="caveat">It has {totals.violations - violations.length} more; the graph of modules lists them.</p>
      )}
    </>
  );
}

export default function CodeScreen(): JSX.Element {
  const params = useParams();
  const [path, symbol, tab] = ["path", "symbol", "tab"].map((name) => params.get(name)) as (string | null)[];
  // A name in the address gives way to its id, and a symbol alone leads to its definition.
  const [meant, other] = useAnswer("locate", symbol ? { name: symbol } : undefined).answer?.results ?? [];
  const isAlone = !path && !params.has("folder");
  useEffect(() => {
    if (!meant || other || (meant.id === symbol && !isAlone)) return;
    go(isAlone ? hrefOfCode(meant) : hrefHere({ symbol: meant.id }), "replace");
  }, [meant, isAlone]);
  const { project } = status.use()!;
  const hasPanel = symbol || (path && tab);
  return (
    <div class="split">
      <div class="pane">
        <div class="bar ruled">
          <Crumbs root={repositoryHere() ?? project} path={path ?? params.get("folder") ?? ""} hrefOf={hrefOfFolder} />
          {path && !hasPanel && (
            <a class="button" href={hrefHere({ tab: "history" })}>
              About this file
            </a>
          )}
        </div>
        {path ? (
          <div class="reader">
            <Outline path={path} chosen={symbol!} />
            <div class="pane">
              <BrokenRules path={path} />
              <Source path={path} line={Number(/^\d+/.exec(params.get("line") ?? "")) || undefined} symbol={symbol!} />
            </div>
          </div>
        ) : (
          <InRepository>
            <Folder key={params.get("folder")} folder={params.get("folder") ?? ""} />
          </InRepository>
        )}
      </div>
      {hasPanel && <Panel symbol={symbol!} path={path!} tab={tab!} id={other ? undefined : meant?.id} />}
    </div>
  );
}
