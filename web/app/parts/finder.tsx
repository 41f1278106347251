/** Search as you type: by names at once, and by meaning once the typing pauses. */
import type { JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { go, hrefOfCode, type Place } from "../state/address.ts";
import { useAnswer } from "../state/answers.ts";
import { Tag } from "./lists.tsx";
import { Empty, Failed, Loading } from "./states.tsx";
import { whereOf } from "./words.ts";

export interface Found extends Place {
  readonly group: string;
  readonly title: string;
  readonly kind: string | null;
  readonly preview?: string;
}

const GROUPS: Readonly<Record<string, string>> = {
  symbol: "Symbols",
  route: "Routes",
  file: "Files",
  document: "Documents",
};
const BY_MEANING = "By words and meaning";

interface FinderProps {
  readonly text: string;
  onText(text: string): void;
  /** Default: everything, as a place in the code. With this, only symbols and routes are offered. */
  readonly hrefOfSymbol?: (symbol: Place) => string;
  readonly label?: string;
}

export function Finder({
  text,
  onText,
  hrefOfSymbol,
  label = "Search symbols, files, routes and documents, or ask a question",
}: FinderProps): JSX.Element {
  const typed = text.trim();
  const named = useAnswer("suggest", typed ? { text: typed.slice(0, 200), repository: undefined } : undefined, {
    isSteady: true,
    delayMs: 40,
  });
  const asksMeaning = typed.length > 2 && !hrefOfSymbol;
  const meant = useAnswer("search", asksMeaning ? { query: typed, repository: undefined } : undefined, {
    delayMs: 250,
  });
  const all: Found[] = [
    ...(named.answer?.results ?? []).map((result) => ({ ...result, group: GROUPS[result.group]! })),
    ...(meant.answer?.results ?? []).map((result) => ({
      ...result,
      group: BY_MEANING,
      title: result.qualified_name ?? result.path,
    })),
  ];
  const found = hrefOfSymbol ? all.filter(({ id }) => id) : all;
  const hrefOf = (each: Found): string => hrefOfSymbol?.(each) ?? hrefOfCode(each);

  const [active, setActive] = useState(0);
  const [listId, input] = [useId(), useRef<HTMLInputElement>(null)];
  useLayoutEffect(() => setActive(0), [typed]);
  useLayoutEffect(() => {
    input.current!.focus();
    input.current!.select();
  }, []);
  useEffect(() => document.getElementById(`${listId}-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);
  // Enter may come before the results for what was typed.
  const [isEntered, setEntered] = useState(false);
  const isSettled = !named.isOld && named.answer !== undefined;
  useEffect(() => {
    if (!isEntered || !isSettled || !found[active]) return;
    setEntered(false);
    go(hrefOf(found[active]));
  });
  function onKey(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) event.preventDefault();
    if (step && found.length > 0) setActive((active + step + found.length) % found.length);
    setEntered(event.key === "Enter" && !event.isComposing);
  }

  const error = named.error ?? meant.error;
  const isWaiting = typed !== "" && (!isSettled || (asksMeaning && !meant.answer));
  return (
    <div class="finder">
      <input
        ref={input}
        role="combobox"
        aria-label={label}
        aria-expanded={found.length > 0}
        aria-controls={listId}
        aria-activedescendant={found[active] && `${listId}-${active}`}
        placeholder={label}
        spellcheck={false}
        autocomplete="off"
        value={text}
        onInput={({ currentTarget }) => onText(currentTarget.value)}
        onKeyDown={onKey}
      />
      <div id={listId} role="listbox" aria-label="Results" class="results" tabIndex={-1} hidden={found.length === 0}>
        {found.map((each, i) => (
          <a
            id={`${listId}-${i}`}
            role="option"
            aria-selected={i === active}
            class="place"
            tabIndex={-1}
            href={hrefOf(each)}
            data-group={found[i - 1]?.group === each.group ? undefined : each.group}
          >
            <span class="head">
              <span class="name">{each.title}</span>
              {each.kind && <Tag text={each.kind} />}
              {(each.title !== each.path || each.repository) && (
                <span class="where">
                  <bdi>{each.title === each.path ? each.repository : whereOf(each)}</bdi>
                </span>
              )}
            </span>
            {each.preview && <span class="text">{each.preview}</span>}
          </a>
        ))}
      </div>
      {error ? (
        <Failed error={error} />
      ) : (
        found.length === 0 &&
        typed !== "" &&
        (isWaiting ? <Loading /> : <Empty>Nothing matches. Try fewer letters, or other words.</Empty>)
      )}
    </div>
  );
}

/** What a screen shows until it is given a symbol. */
export function SymbolChooser({
  title,
  hrefOfSymbol,
}: {
  title: string;
  hrefOfSymbol(symbol: Place): string;
}): JSX.Element {
  const [text, setText] = useState("");
  return (
    <div class="page narrow">
      <h2>{title}</h2>
      <Finder text={text} onText={setText} hrefOfSymbol={hrefOfSymbol} label="A function, a class or a route" />
    </div>
  );
}
