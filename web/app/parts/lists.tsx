import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { hrefOfCode, type Place } from "../state/address.ts";
import { counted, number, whereOf } from "./words.ts";

interface RowProps {
  readonly at: Place;
  readonly name?: string | null | undefined;
  readonly tags?: readonly (string | false | null | undefined)[];
  /** A line of code, or a sentence. */
  readonly text?: string | undefined;
  readonly href?: string;
  readonly isChosen?: boolean;
}

export const Tag = ({ text }: { text: string }): JSX.Element => (
  <span class="tag" data-tag={text}>
    {text}
  </span>
);

/** A link to a place in the code, as a row of a list. */
export function PlaceLink({ at, name, tags = [], text, href, isChosen }: RowProps): JSX.Element {
  const where = whereOf(at);
  return (
    <a class="place" href={href ?? hrefOfCode(at)} title={where} aria-current={isChosen || undefined}>
      <span class="head">
        <span class="name">{name ?? where}</span>
        {tags.map((tag) => tag && <Tag text={tag} />)}
        {name && (
          <span class="where">
            <bdi>{where}</bdi>
          </span>
        )}
      </span>
      {text && <span class="text">{text}</span>}
    </a>
  );
}

interface SectionProps<Item> {
  readonly title: string;
  readonly items: readonly Item[] | undefined;
  /** How many there are, where `items` has only some. */
  readonly total?: number | undefined;
  readonly first?: number;
  /** The address of a view that has them all. */
  readonly all?: string;
  readonly children: (item: Item) => ComponentChildren;
}

/** A titled list that shows its first few, and nothing at all if it is empty. */
export function Section<Item>({
  title,
  items = [],
  total = items.length,
  first = 8,
  all,
  children,
}: SectionProps<Item>): JSX.Element | null {
  const [isWhole, setWhole] = useState(false);
  if (items.length === 0) return null;
  const shown = isWhole ? items : items.slice(0, first);
  return (
    <section class="listed">
      <h2>
        {title} <span class="count">{number(total)}</span>
      </h2>
      <ul class="rows">
        {shown.map((item) => (
          <li>{children(item)}</li>
        ))}
      </ul>
      {shown.length < items.length ? (
        <button class="quiet" onClick={() => setWhole(true)}>
          Show {number(items.length - shown.length)} more
        </button>
      ) : all ? (
        <a class="button quiet" href={all}>
          Show all
        </a>
      ) : (
        total > items.length && <p class="where">{counted(total - items.length, "more is", "more are")} not listed.</p>
      )}
    </section>
  );
}

const SPARE_ROWS = 10;

interface LongListProps<Item> {
  readonly label: string;
  readonly items: readonly Item[];
  /** In pixels. Every row has it. */
  readonly height: number;
  /** The index of a row that is to be in view. */
  readonly chosen?: number;
  readonly children: (item: Item) => ComponentChildren;
}

/** Draws only the rows that can be seen, so that it stays quick with thousands. */
export function LongList<Item>({ label, items, height, chosen = -1, children }: LongListProps<Item>): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => setTop(box.current!.scrollTop), [items.length]);
  useLayoutEffect(() => {
    const { scrollTop, clientHeight } = box.current!;
    const isInView = chosen * height >= scrollTop && (chosen + 1) * height <= scrollTop + clientHeight;
    if (chosen >= 0 && !isInView) box.current!.scrollTop = chosen * height - clientHeight / 2;
  }, [chosen]);
  const first = Math.max(0, Math.floor(top / height) - SPARE_ROWS);
  const shown = items.slice(first, first + Math.ceil(innerHeight / height) + 2 * SPARE_ROWS);
  return (
    <div class="long" ref={box} onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}>
      <ul
        class="rows"
        aria-label={label}
        style={{ height: `${items.length * height}px`, paddingTop: `${first * height}px` }}
      >
        {shown.map((item, i) => (
          <li key={first + i} style={{ height: `${height}px` }}>
            {children(item)}
          </li>
        ))}
      </ul>
    </div>
  );
}
