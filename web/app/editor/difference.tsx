import { unifiedMergeView } from "@codemirror/merge";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { viewerOf } from "./base.ts";

/** A file as it is, with what it has lost between its lines. */
export function Difference({ path, before, after }: { path: string; before: string; after: string }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const merge = unifiedMergeView({ original: before, mergeControls: false, collapseUnchanged: { margin: 3 } });
    const view = viewerOf(box.current!, path, after, merge);
    return () => view.destroy();
  }, [path, before, after]);
  return <div class="editor" ref={box} />;
}
