/** Makes a link of each resolved name. A long file has very many, so only those near the view are asked for. */
import { StateEffect, StateField, type Extension, type Range, type Text } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type DecorationSet } from "@codemirror/view";
import type { NameLink } from "../../../query/screens/file-links.ts";
import type { Place } from "../state/address.ts";
import { ask } from "../state/answers.ts";

const LINES_IN_BLOCK = 400;

export interface Marking {
  /** The line that the address names, and the symbol whose uses stand out. */
  readonly line: number | undefined;
  readonly symbol: string | null;
  hrefOf(link: NameLink): string;
}

export const setMarking = StateEffect.define<Marking>();
const addLinks = StateEffect.define<readonly NameLink[]>();

function decorate(doc: Text, links: readonly NameLink[], { line, symbol, hrefOf }: Marking): DecorationSet {
  const marks = links.flatMap((link): Range<Decoration>[] => {
    const own = link.line <= doc.lines ? doc.line(link.line) : undefined;
    if (!own || link.col - 1 + link.length > own.length) return [];
    const title =
      link.resolution === "definition" ? link.title : `${link.title}\n${link.defined_in}:${link.defined_at}`;
    const attributes = {
      href: hrefOf(link),
      title: link.resolution === "inferred" ? `${title}\nInferred from use` : title,
    };
    const mark = Decoration.mark({
      tagName: "a",
      class: `ref ${link.resolution}${link.id === symbol && symbol ? " chosen" : ""}`,
      attributes,
    });
    return [mark.range(own.from + link.col - 1, own.from + link.col - 1 + link.length)];
  });
  const named = line && line <= doc.lines ? [Decoration.line({ class: "named" }).range(doc.line(line).from)] : [];
  return Decoration.set([...named, ...marks], true);
}

export function linksOf({ repository, path }: Place, first: Marking): Extension {
  const field = StateField.define<{ links: readonly NameLink[]; marking: Marking; set: DecorationSet }>({
    create: ({ doc }) => ({ links: [], marking: first, set: decorate(doc, [], first) }),
    update(value, { effects, newDoc }) {
      let { links, marking } = value;
      for (const effect of effects) {
        if (effect.is(addLinks)) links = effect.value;
        if (effect.is(setMarking)) marking = effect.value;
      }
      return links === value.links && marking === value.marking
        ? value
        : { links, marking, set: decorate(newDoc, links, marking) };
    },
    provide: (self) => EditorView.outerDecorations.from(self, ({ set }) => set),
  });

  const loader = ViewPlugin.define((view) => {
    let wanted = "";
    async function load(): Promise<void> {
      const { state, viewport } = view;
      const blockAt = (offset: number): number => Math.floor((state.doc.lineAt(offset).number - 1) / LINES_IN_BLOCK);
      const blocks = [...new Set([blockAt(viewport.from), blockAt(viewport.to)])];
      if (wanted === (wanted = blocks.join())) return;
      const answers = await Promise.all(
        blocks.map((block) =>
          ask("fileLinks", {
            repository,
            path,
            start_line: block * LINES_IN_BLOCK + 1,
            end_line: (block + 1) * LINES_IN_BLOCK,
          }),
        ),
      );
      if (wanted === blocks.join())
        view.dispatch({ effects: addLinks.of(answers.flatMap(({ answer }) => answer?.links ?? [])) });
    }
    void load();
    return { update: () => void load(), destroy: () => void (wanted = "") };
  });
  return [field, loader];
}
