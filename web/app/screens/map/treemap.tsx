import { hierarchy, treemap, type HierarchyRectangularNode } from "d3-hierarchy";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { MapNode, Measure } from "../../../../query/screens/folder-map.ts";
import { counted } from "../../parts/words.ts";
import { hrefHere, hrefOf, hrefOfCode } from "../../state/address.ts";

const HEADER_PIXELS = 20;
const OWNER_COLOURS = 7;
const NO_FUNCTIONS = "tests, or no functions";

interface Scale {
  /** A class of the style sheet. */
  colourOf(node: MapNode): string;
  describe(node: MapNode): string | undefined;
  readonly legend: readonly (readonly [colour: string, title: string])[];
}

function steps(limits: readonly number[], spell: (value: number) => string, unit: string, none?: string): Scale {
  return {
    colourOf: ({ value }) => (value === null ? "none" : `heat${limits.filter((limit) => value >= limit).length}`),
    describe: ({ value }) => (value === null ? undefined : `${spell(value)} ${unit}`),
    legend: [
      ["heat0", `under ${spell(limits[0]!)}`],
      ...limits.map(
        (limit, i) => [`heat${i + 1}`, `${spell(limit)}+${i === limits.length - 1 ? ` ${unit}` : ""}`] as const,
      ),
      ...(none ? [["none", none] as const] : []),
    ],
  };
}

function scaleOf(measure: Measure, leaves: readonly MapNode[]): Scale {
  const rounded = (value: number): string => String(Math.round(10 * value) / 10);
  if (measure === "complexity") return steps([2, 3, 5, 8], rounded, "branches a function", NO_FUNCTIONS);
  if (measure === "tests")
    return steps(
      [0.01, 0.25, 0.5, 0.75],
      (share) => `${Math.round(100 * share)}%`,
      "of functions without a known test",
      NO_FUNCTIONS,
    );
  if (measure === "churn") {
    const most = Math.max(8, ...leaves.map(({ value }) => value ?? 0));
    return steps(
      [0.35, 0.5, 0.7, 0.85].map((power) => Math.round(most ** power)),
      rounded,
      "commits a file",
    );
  }
  const lines = new Map<string, number>();
  for (const { owner, lines: own } of leaves) if (owner) lines.set(owner, (lines.get(owner) ?? 0) + own);
  const owners = [...lines.keys()].sort((a, b) => lines.get(b)! - lines.get(a)!).slice(0, OWNER_COLOURS);
  return {
    colourOf: ({ owner }) => (owners.includes(owner!) ? `kind${owners.indexOf(owner!)}` : "none"),
    describe: ({ owner }) => owner ?? undefined,
    legend: [...owners.map((owner, i) => [`kind${i}`, owner] as const), ["none", "others"]],
  };
}

function Tile({ node, scale }: { node: HierarchyRectangularNode<MapNode>; scale: Scale }): JSX.Element | null {
  const { data, x0, y0, x1, y1, children, depth } = node;
  if (x1 - x0 < 2 || y1 - y0 < 2) return null;
  const href =
    data.kind === "file"
      ? hrefOfCode(data)
      : data.kind === "rest" && depth === 1
        ? hrefOf("code", { folder: data.path })
        : hrefHere({ folder: data.path });
  const facts = [
    data.path,
    counted(data.lines, "line"),
    data.kind !== "file" && counted(data.files, "file"),
    scale.describe(data),
  ];
  const style = { left: `${x0}px`, top: `${y0}px`, width: `${x1 - x0}px`, height: `${y1 - y0}px` };
  const title = facts.filter(Boolean).join(", ");
  return (
    <a
      class={`tile ${children ? "holder" : scale.colourOf(data)}`}
      href={href}
      style={style}
      title={title}
      aria-label={title}
      tabIndex={depth > 2 ? -1 : undefined}
    >
      {x1 - x0 > 34 && y1 - y0 > 17 && (data.kind === "folder" ? `${data.name}/` : data.name)}
    </a>
  );
}

export function Treemap({ entries, measure }: { entries: MapNode[]; measure: Measure }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<[number, number]>([0, 0]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setSize([entry!.contentRect.width, entry!.contentRect.height]));
    observer.observe(box.current!);
    return () => observer.disconnect();
  }, []);
  const root = hierarchy({ children: entries } as MapNode).sum(({ lines, children }) =>
    children ? 0 : Math.max(1, lines),
  );
  const tiled = treemap<MapNode>()
    .size(size)
    .round(true)
    .paddingInner(({ depth }) => (depth === 0 ? 4 : 1))
    .paddingOuter(({ depth }) => (depth === 0 ? 0 : 2))
    .paddingTop(({ depth }) => (depth === 0 ? 0 : HEADER_PIXELS))(root);
  const scale = scaleOf(
    measure,
    tiled.leaves().map(({ data }) => data),
  );
  return (
    <>
      <div class="treemap" ref={box}>
        {tiled
          .descendants()
          .slice(1)
          .map((node) => (
            <Tile key={`${node.data.kind} ${node.data.path}`} node={node} scale={scale} />
          ))}
      </div>
      <ul class="legend">
        <li>Area: lines.</li>
        {scale.legend.map(([colour, title]) => (
          <li>
            <i class={`swatch ${colour}`} /> {title}
          </li>
        ))}
      </ul>
    </>
  );
}
