/** Boxes and arrows that can be panned, zoomed and saved. Each is a link. */
import { select, type Selection } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { tail } from "../parts/words.ts";
import { exportSvg } from "./export.ts";
import { ARROW_LOOKS, TITLE_CHARACTER, layOut, type Arrow, type Box, type Layout, type PlacedBox } from "./layout.ts";

/** Below this, titles cannot be read, so a diagram that is opened is rather cut off. */
const LEAST_FIRST_SCALE = 0.6;
const [PAN_PIXELS, TOOLS_PIXELS] = [60, 42];

function DrawnBox({ box }: { box: PlacedBox }): JSX.Element {
  const { x, y, width, height, title, subtitle, look, actions = [] } = box;
  return (
    <g class={`box ${look ?? ""} ${box.isChosen ? "chosen" : ""}`} transform={`translate(${x},${y})`} data-box={box.id}>
      <a href={box.href}>
        <rect width={width} height={height} rx="6" />
        <text x="20" y="18">
          {title}
        </text>
        {subtitle && (
          <text class="subtitle" x="20" y="33">
            {subtitle}
          </text>
        )}
      </a>
      {actions.map(({ label, sign, side, href }) => (
        <a class="action" href={href} aria-label={label}>
          <title>{label}</title>
          <g transform={`translate(${side === "left" ? 0 : width},${height / 2})`}>
            <circle r="9" />
            <text y="4">{sign}</text>
          </g>
        </a>
      ))}
    </g>
  );
}

/** Its title closes it. */
function FrameTitle({ box: { id, x, y, width, title, subtitle, href } }: { box: PlacedBox }): JSX.Element {
  const room = Math.floor(width / TITLE_CHARACTER) - 5;
  return (
    <a class="caption" href={href} aria-label={`Close ${id}`} data-box={id}>
      <title>{[`Close ${id}`, subtitle].filter(Boolean).join("\n")}</title>
      <text x={x + 10} y={y + 19}>
        − {tail(title, room)}
        {subtitle && title.length + subtitle.length < room && <tspan dx="8">{subtitle}</tspan>}
      </text>
    </a>
  );
}

function DrawnArrow({ arrow }: { arrow: Layout["arrows"][number] }): JSX.Element {
  const { path, look, label, weight = 1, href } = arrow;
  return (
    <a class={`arrow ${look} ${arrow.isChosen ? "chosen" : ""}`} href={href} aria-label={href && label}>
      <title>{label}</title>
      <path class="hit" d={path} />
      <path d={path} stroke-width={Math.min(4, 1.2 + Math.log10(weight))} marker-end={`url(#head-${look})`} />
    </a>
  );
}

interface DiagramProps {
  /** When this changes, the view is fitted anew. */
  readonly subject: string;
  /** The box that is kept in view where the whole is too large to read. Default: the root. */
  readonly focus?: string | undefined;
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
  readonly legend: readonly Arrow["look"][];
}

export function Diagram({ subject, focus, boxes, arrows, legend }: DiagramProps): JSX.Element {
  const placed = useMemo(() => layOut(boxes, arrows), [JSON.stringify([boxes, arrows])]);
  const svg = useRef<SVGSVGElement>(null);
  const canvas = (): Selection<SVGSVGElement, unknown, null, undefined> => select(svg.current!);
  const zooming = useMemo(
    () =>
      zoom<SVGSVGElement, unknown>()
        .scaleExtent([0.1, 3])
        .clickDistance(4)
        .on("zoom", ({ transform }) =>
          svg.current?.querySelector(".view")!.setAttribute("transform", String(transform)),
        ),
    [],
  );
  function fit(least: number): void {
    const [clientWidth, clientHeight] = [svg.current!.clientWidth, svg.current!.clientHeight - TOOLS_PIXELS];
    const whole = Math.min(1.1, clientWidth / placed.width, clientHeight / placed.height);
    const root = whole < least ? placed.boxes.find(({ id, look }) => id === focus || look === "root") : undefined;
    // Of a frame that is taller than the view, the top is shown.
    const [x, y] = root
      ? [root.x + root.width / 2, root.y + Math.min(root.height, (0.9 * clientHeight) / least) / 2]
      : [placed.width / 2, placed.height / 2];
    const scale = root ? least : whole;
    canvas().call(
      zooming.transform,
      zoomIdentity
        .translate(clientWidth / 2, clientHeight / 2)
        .scale(scale)
        .translate(-x, -y),
    );
  }

  // As the diagram grows, the box that was clicked stays where it is.
  const anchor = useRef<PlacedBox>(undefined);
  useLayoutEffect(() => void canvas().call(zooming).on("dblclick.zoom", null), []);
  useLayoutEffect(() => {
    const [before, now] = [anchor.current, placed.boxes.find(({ id }) => id === anchor.current?.id)];
    if (before && now) canvas().call(zooming.translateBy, before.x - now.x, before.y - now.y);
    anchor.current = now;
  }, [placed]);
  useLayoutEffect(() => fit(LEAST_FIRST_SCALE), [subject]);
  function onClick({ target }: MouseEvent): void {
    const id = (target as Element).closest("[data-box]")?.getAttribute("data-box");
    anchor.current = placed.boxes.find((box) => box.id === id);
  }
  function onKey(event: KeyboardEvent): void {
    const [x, y] = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key] ?? [];
    const step = PAN_PIXELS / zoomTransform(svg.current!).k;
    if (x !== undefined) canvas().call(zooming.translateBy, x * step, y! * step);
  }

  const frames = placed.boxes.filter(({ look }) => look === "frame");
  return (
    <div class="diagram">
      <svg
        ref={svg}
        role="group"
        aria-label="Diagram. The arrow keys move it."
        tabindex={0}
        onClick={onClick}
        onKeyDown={onKey}
      >
        <defs>
          {legend.map((look) => (
            <marker
              id={`head-${look}`}
              class={look}
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0,0L8,4L0,8z" />
            </marker>
          ))}
        </defs>
        <g class="view">
          {frames.map(({ id, x, y, width, height }) => (
            <rect key={id} class="frame" x={x} y={y} width={width} height={height} rx="8" />
          ))}
          {placed.arrows.map((arrow) => (
            <DrawnArrow key={`${arrow.from} ${arrow.to} ${arrow.look}`} arrow={arrow} />
          ))}
          {placed.boxes.map((box) =>
            box.look === "frame" ? <FrameTitle key={box.id} box={box} /> : <DrawnBox key={box.id} box={box} />,
          )}
        </g>
      </svg>
      <div class="tools">
        <ul class="legend">
          {legend.map((look) => (
            <li>
              <i class={`line ${look}`} /> {ARROW_LOOKS[look]}
            </li>
          ))}
        </ul>
        <button aria-label="Zoom out" onClick={() => canvas().call(zooming.scaleBy, 0.75)}>
          −
        </button>
        <button aria-label="Zoom in" onClick={() => canvas().call(zooming.scaleBy, 1.33)}>
          +
        </button>
        <button onClick={() => fit(0)}>Fit</button>
        <button onClick={() => exportSvg(svg.current!, placed, "graph")}>Export SVG</button>
      </div>
    </div>
  );
}
