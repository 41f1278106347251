import { EditorView } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Caveats, Empty, Sentence, Shown } from "../parts/states.tsx";
import { address, go, hrefHere, hrefOfCode, repositoryHere } from "../state/address.ts";
import { useAnswer } from "../state/answers.ts";
import { viewerOf } from "./base.ts";
import { linksOf, setMarking, type Marking } from "./links.ts";

const MOST_BYTES = 2 ** 24;

interface SourceProps {
  readonly repository?: string | undefined;
  readonly path: string;
  readonly line?: number | undefined;
  readonly symbol?: string | null;
}

function Viewer({
  repository,
  path,
  line,
  symbol = null,
  text,
  version,
}: SourceProps & { text: string; version: string | null }): JSX.Element {
  const [box, view] = [useRef<HTMLDivElement>(null), useRef<EditorView>(undefined)];
  const marking: Marking = {
    line,
    symbol,
    hrefOf: (link) => hrefOfCode({ ...link, path: link.defined_in, line: link.defined_at }),
  };
  const scrollTo = (number: number, yMargin: number): void => {
    const { doc } = view.current!.state;
    const { from } = doc.line(Math.max(1, Math.min(number, doc.lines)));
    view.current!.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start", yMargin }) });
  };
  /** The line that is so many pixels below the top of the view. */
  const lineAt = (pixels: number): number => {
    const { state, scrollDOM } = view.current!;
    return state.doc.lineAt(view.current!.lineBlockAtHeight(scrollDOM.scrollTop + pixels).from).number;
  };

  /** So that Back returns to the name that was followed, however far the reader had scrolled. */
  function keepPlace({ target }: MouseEvent): void {
    const link = (target as Element).closest("a");
    if (!link || link.matches(".definition") || address.get().pathname !== "/code") return;
    go(hrefHere({ line: view.current!.state.doc.lineAt(view.current!.posAtDOM(link)).number }), "replace");
  }

  // A new generation makes a new editor, at the place where the last one was.
  const top = useRef<number>(undefined);
  useLayoutEffect(() => {
    view.current = viewerOf(box.current!, path, text, [
      linksOf({ repository, path }, marking),
      EditorView.domEventHandlers({ scroll: () => void (top.current = lineAt(0)) }),
    ]);
    if (top.current) scrollTo(top.current, 0);
    return () => view.current!.destroy();
  }, [text, version]);
  useLayoutEffect(() => view.current!.dispatch({ effects: setMarking.of(marking) }), [line, symbol, location.search]);
  useLayoutEffect(() => {
    const isInView = top.current !== undefined && line! > lineAt(0) && line! < lineAt(box.current!.clientHeight);
    if (line && !isInView) scrollTo(line, box.current!.clientHeight / 4);
  }, [line]);
  return <div class="editor" ref={box} onClick={keepPlace} />;
}

/** A file in which every resolved name is a link. */
export function Source({ repository = repositoryHere(), path, line, symbol = null }: SourceProps): JSX.Element {
  const stored = useAnswer("content", { repository, target: path, kind: "file", max_bytes: MOST_BYTES });
  // The mini profile stores no code.
  const lacksCopy = stored.error?.code === "tool_unavailable";
  const onDisk = useAnswer(
    "content",
    lacksCopy ? { repository, target: path, kind: "file", source: "file", max_bytes: MOST_BYTES } : undefined,
  );
  return (
    <Shown asked={lacksCopy ? onDisk : stored} param="path">
      {({ content, content_unavailable_reason, generated_at, stale_files, path: whole, repository: home }) =>
        content === undefined ? (
          <Empty>
            <Sentence text={content_unavailable_reason ?? ""} />
          </Empty>
        ) : (
          <>
            <Caveats
              of={{ stale_files, note: lacksCopy ? `Read from the working tree. ${stored.error!.message}` : undefined }}
            />
            <Viewer
              key={`${home} ${whole}`}
              repository={home}
              path={whole}
              line={line}
              symbol={symbol}
              text={content}
              version={generated_at}
            />
          </>
        )
      }
    </Shown>
  );
}
