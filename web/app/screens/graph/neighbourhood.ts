/** The boxes and arrows around a symbol, from the answers about each symbol that has been opened. */
import type { Neighbour } from "../../../../query/code/neighbours.ts";
import type { BriefSymbol } from "../../../../query/core/symbols.ts";
import type { Placed } from "../../../../query/core/workspace.ts";
import type { Action, Arrow, Box } from "../../diagram/layout.ts";
import { baseNameOf, counted, number, tail } from "../../parts/words.ts";
import { hrefHere, type Place } from "../../state/address.ts";
import { ask, type Asked } from "../../state/answers.ts";

export const SIDES = ["callers", "callees"] as const;
type Side = (typeof SIDES)[number];

export type Cited = Pick<BriefSymbol<string>, "id" | "qualified_name" | "kind" | "path" | "line"> & Placed;

export interface Link {
  readonly from: Cited;
  readonly to: Cited;
  readonly look: Arrow["look"];
  readonly via?: string | undefined;
  readonly sites: readonly (Place & { readonly text?: string | undefined })[];
}

export interface Neighbourhood {
  readonly root: Cited;
  readonly links: readonly Link[];
  /** For each opened side that has more than it shows. */
  readonly rests: readonly { readonly of: string; readonly side: Side; readonly count: number }[];
  readonly note?: string | undefined;
  readonly blind_spots?: string[] | undefined;
}

/** Each time that the address names a symbol under a side, so many more of its neighbours there are shown. */
const PAGE = 8;
const MOST_POSSIBLE = 3;

/** The top of each file of a package has the package's id. */
export const keyOf = ({ repository, id, kind, path }: Cited): string =>
  kind === "module" ? [repository, path].filter(Boolean).join(":") : id;

export async function neighbourhoodOf(symbol: string, opened: Record<Side, string[]>): Promise<Asked<Neighbourhood>> {
  const first = await ask("calls", { target: symbol, limit: PAGE });
  if (!first.answer) return { error: first.error };
  const root = first.answer.symbol;
  const [links, rests]: [Link[], Neighbourhood["rests"][number][]] = [[], []];
  for (const side of SIDES) {
    const named = [root.id, ...opened[side]];
    const asking = [...new Set(named)].map((target) => {
      const pages = named.filter((each) => each === target).length;
      return target === root.id && pages === 1 ? first : ask("calls", { target, direction: side, limit: pages * PAGE });
    });
    for (const { answer } of await Promise.all(asking)) {
      if (!answer) continue;
      const near = answer.symbol;
      const pages = named.filter((each) => each === near.id).length;
      const linkTo = (far: Neighbour, look: Link["look"]): Link => {
        const [from, to] = side === "callers" ? [far, near] : [near, far];
        return {
          from,
          to,
          look,
          via: far.via ?? far.reason,
          sites: far.sites.map((site) => ({ path: far.path, ...site, repository: from.repository })),
        };
      };
      const known = answer[side];
      const possible =
        side === "callers"
          ? answer.possible_callers.slice(0, Math.max(0, pages * PAGE - known.length) + MOST_POSSIBLE)
          : [];
      links.push(
        ...known.map((far) => linkTo(far, far.inferred ? "inferred" : "proven")),
        ...possible.map((far) => linkTo(far, "possible")),
      );
      const allPossible = side === "callers" ? (answer.totals?.possible_callers ?? answer.possible_callers.length) : 0;
      const count = (answer.totals?.[side] ?? known.length) - known.length + allPossible - possible.length;
      if (count > 0) rests.push({ of: near.id, side, count });
    }
  }
  const distinct = new Map(links.map((link) => [`${keyOf(link.from)} ${keyOf(link.to)} ${link.look}`, link]));
  return { answer: { ...first.answer, root, links: [...distinct.values()], rests } };
}

export async function pathBetween(symbol: string, to: string): Promise<Asked<Neighbourhood>> {
  const { answer, error } = await ask("trace", { name: symbol, to, limit: 1 });
  if (!answer) return { error };
  const { symbol: root, steps = [] } = answer;
  const links = steps.map((step, i): Link => ({
    from: steps[i - 1] ?? root,
    to: step,
    look: step.inferred ? "inferred" : "proven",
    via: step.via,
    sites: [{ ...step.called_at, repository: ((steps[i - 1] ?? root) as Cited).repository }],
  }));
  return { answer: { ...answer, root, links, rests: [] } };
}

const MOST_NAME_CHARACTERS = 28;

const clipped = (text: string, most: number): string =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** A long name loses the end of its owner's name first. */
function shortName(name: string): string {
  const [, owner = "", own = name] = /^(\S+?)((?:\.|::)\w+)$/.exec(name) ?? [];
  return clipped(clipped(owner, Math.max(8, MOST_NAME_CHARACTERS - own.length)) + own, MOST_NAME_CHARACTERS);
}

function subtitleOf({ repository, kind, path, line }: Cited, root: Cited): string {
  const place = kind === "module" ? "top of the file" : `${baseNameOf(path)}:${line}`;
  return repository === root.repository ? tail(place, 32) : `${clipped(repository!, 16)} · ${tail(place, 20)}`;
}

export const nodesOf = ({ root, links }: Neighbourhood): Map<string, Cited> =>
  new Map([root, ...links.flatMap(({ from, to }) => [from, to])].map((node) => [keyOf(node), node]));

export function draw(
  around: Neighbourhood,
  opened: Record<Side, string[]> | undefined,
  chosen: { node: string | null; edge: string[] },
): { boxes: Box[]; arrows: Arrow[] } {
  const { root, links, rests } = around;
  const isOnward = (key: string, side: Side): boolean =>
    links.some((link) => keyOf(side === "callers" ? link.from : link.to) === key);
  function actionsOf(key: string, { kind, qualified_name }: Cited): Action[] {
    if (!opened || key === root.id || kind === "module") return [];
    return SIDES.filter((side) => isOnward(key, side)).map((side) => {
      const isOpen = opened[side].includes(key);
      const href = hrefHere({ [side]: isOpen ? opened[side].filter((each) => each !== key) : [...opened[side], key] });
      return {
        label: `${isOpen ? "Hide" : "Show"} the ${side} of ${qualified_name}`,
        sign: isOpen ? "−" : "+",
        side: side === "callers" ? "left" : "right",
        href,
      };
    });
  }
  const boxes = [...nodesOf(around)].map(([key, node]): Box => ({
    id: key,
    title: shortName(node.qualified_name),
    subtitle: subtitleOf(node, root),
    href: hrefHere({ node: key, edge: null }),
    look: key === root.id ? "root" : undefined,
    isChosen: key === chosen.node,
    actions: actionsOf(key, node),
  }));
  const arrows = links.map(({ from, to, look, sites }): Arrow => {
    const edge = [keyOf(from), keyOf(to)] as const;
    const label = `${from.qualified_name} to ${to.qualified_name}: ${counted(sites.length, `${look} call`)}`;
    return {
      from: edge[0],
      to: edge[1],
      look,
      label,
      href: hrefHere({ edge, node: null }),
      isChosen: edge.join() === chosen.edge.join(),
    };
  });
  for (const { of, side, count } of rests.filter((rest) => boxes.some(({ id }) => id === rest.of))) {
    const id = `${side} ${of}`;
    boxes.push({
      id,
      title: `${number(count)} more…`,
      look: "more",
      href: hrefHere({ [side]: [...opened![side], of] }),
    });
    arrows.push({
      ...(side === "callers" ? { from: id, to: of } : { from: of, to: id }),
      look: "proven",
      label: `more ${side}`,
    });
  }
  return { boxes, arrows };
}
