/** Places boxes and arrows, from left to right. */
import { Graph, layout } from "@dagrejs/dagre";

export interface Action {
  readonly label: string;
  readonly sign: string;
  readonly side: "left" | "right";
  readonly href: string;
}

export interface Box {
  readonly id: string;
  readonly title: string;
  readonly subtitle?: string;
  readonly href: string;
  /** A `frame` is a titled border around the boxes that name it as their parent. */
  readonly look?: "root" | "more" | "frame" | undefined;
  readonly parent?: string;
  readonly isChosen?: boolean;
  readonly actions?: readonly Action[];
}

export const ARROW_LOOKS = {
  proven: "Proven",
  inferred: "Inferred",
  possible: "Possible",
  cycle: "On a cycle",
  broken: "Breaks a rule",
};

export interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly look: keyof typeof ARROW_LOOKS;
  readonly label: string;
  readonly weight?: number;
  readonly href?: string;
  readonly isChosen?: boolean;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export type PlacedBox = Box & Point & { readonly width: number; readonly height: number };

export interface Layout {
  readonly boxes: readonly PlacedBox[];
  readonly arrows: readonly (Arrow & { readonly path: string })[];
  readonly width: number;
  readonly height: number;
}

/** Of the monospaced fonts of a title and a subtitle. */
export const [TITLE_CHARACTER, SUBTITLE_CHARACTER] = [7.3, 6.1];

const FRAME_TITLE_PIXELS = 24;
/** An arrow that leads back runs this much lower, or it would hide the one that comes the other way. */
const BACK_PIXELS = 9;

/** A smooth line that leaves and arrives level. */
const curveThrough = (points: readonly Point[]): string =>
  points
    .map(({ x, y }, i) => {
      const last = points[i - 1];
      return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join("");

export function layOut(boxes: readonly Box[], arrows: readonly Arrow[]): Layout {
  // An id may be any path, `__proto__` too, and the library keeps them in plain objects.
  const keys = new Map(boxes.map(({ id }, i) => [id, `n${i}`]));
  const graph = new Graph({ compound: true, multigraph: true });
  graph.setGraph({
    rankdir: "LR",
    acyclicer: "greedy",
    nodesep: 14,
    edgesep: 6,
    ranksep: 72,
    marginx: 24,
    marginy: 32,
  });
  // What is added last is drawn at the top.
  for (const { id, title, subtitle = "", parent } of boxes.toReversed()) {
    const width = 40 + Math.max(title.length * TITLE_CHARACTER, subtitle.length * SUBTITLE_CHARACTER);
    graph.setNode(keys.get(id)!, { width, height: subtitle ? 42 : 28 });
    if (parent) graph.setParent(keys.get(id)!, keys.get(parent)!);
  }
  const edges = arrows.map(({ from, to }, i) => ({ v: keys.get(from)!, w: keys.get(to)!, name: String(i) }));
  for (const [i, edge] of [...edges.entries()].reverse()) graph.setEdge(edge, { weight: arrows[i]!.weight ?? 1 });
  layout(graph);

  // The boxes of a column are as wide as its widest, so that no arrow passes behind one.
  const nodeOf = ({ id }: Box): Point & { width: number; height: number } => graph.node(keys.get(id)!) as PlacedBox;
  const widest = new Map<number, number>();
  for (const { x, width } of boxes.filter(({ look }) => look !== "frame").map(nodeOf))
    widest.set(x, Math.max(width, widest.get(x) ?? 0));
  // The library leaves no room for a frame's title, so all that lies below the top of a frame moves down.
  const topOf = (box: Box): number => nodeOf(box).y - nodeOf(box).height / 2;
  const frameTops = [...new Set(boxes.filter(({ look }) => look === "frame").map(topOf))];
  const lowered = (y: number): number => y + FRAME_TITLE_PIXELS * frameTops.filter((top) => top < y).length;
  const placed = new Map(
    boxes.map((box): [string, PlacedBox] => {
      const [{ x, ...own }, y] = [nodeOf(box), lowered(topOf(box))];
      const [width, height] =
        box.look === "frame" ? [own.width, lowered(topOf(box) + own.height) - y] : [widest.get(x)!, own.height];
      return [box.id, { ...box, x: x - width / 2, y, width, height }];
    }),
  );
  const drawn = arrows.map((arrow, i) => {
    const [from, to] = [placed.get(arrow.from)!, placed.get(arrow.to)!];
    const between = (graph.edge(edges[i]!) as { points: Point[] }).points.slice(1, -1);
    const isOnward = from.x < to.x;
    const sideOf = ({ x, y, width, height }: PlacedBox, isRight: boolean): Point => ({
      x: isRight ? x + width + 9 : x - 9,
      y: y + height / 2 + (isOnward ? 0 : BACK_PIXELS),
    });
    const across = ({ x, y }: Point): Point[] =>
      [-1, 1].map((side) => ({ x: x + ((isOnward ? side : -side) * widest.get(x)!) / 2, y: lowered(y) }));
    const bends = between.filter(({ x }) => widest.has(x)).flatMap(across);
    const start = sideOf(from, isOnward);
    const loop = `M${from.x + from.width - 36},${from.y} c0,-20 22,-20 22,-2`;
    return { ...arrow, path: from === to ? loop : curveThrough([start, ...bends, sideOf(to, !isOnward)]) };
  });
  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  return { boxes: [...placed.values()], arrows: drawn, width, height: lowered(height) };
}
