/** Finds the routes that a request may reach. */
import { groupBy, preferring } from "../../schema/group.ts";
import type { RequestRow, WiringRow } from "../../schema/tables/frameworks.ts";
import {
  ANY_BASE,
  UNSURE,
  costOfMatch,
  isLiteral,
  joinUrl,
  segmentsOf,
  shapeOf,
  withoutSecrets,
} from "../../schema/urls.ts";
import type { WholeRoute } from "./compose.ts";

/** A host without a dot, or whose end is not known, is on this machine or beside it. Any other is another's program. */
const OWN_HOST = /^([\w-]*|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|[^:]*\{\}|.*\.(localhost|local|test|internal))(:.*)?$/;
const ORIGIN = /^(?:(?:\w+|\{\}):)?\/\/([^/]*)/;

/** Past this many, the routes that a request may reach say no more than that it is not known. */
const MOST_MATCHES = 12;
const MOST_OPTIONAL_SEGMENTS = 4;

interface Address {
  readonly url: string;
  readonly segments: readonly string[];
  readonly isElsewhere: boolean;
  /** Whether it begins with a base that is not known, and that may have a path of its own. */
  readonly isOpen: boolean;
  /** Whether it may have such a base, though it is whole without one. */
  readonly mayHaveBase: boolean;
}

export function addressOf(written: string): Address {
  const url = withoutSecrets(written)
    .replace(ANY_BASE, "")
    .replace(/%[sdv]|\{\w*\}/g, "{}")
    .replace(/(\{\})+/g, "{}")
    .replace(/(?<=[^:])\/\/+/g, "/");
  const host = ORIGIN.exec(url)?.[1];
  const path = url.replace(ORIGIN, "");
  // In `https://example.com{}` and in `http://{}`, what is not known may be all the path.
  const hasPath = host?.endsWith("{}") === true && (path === "" || /\w\{\}$/.test(host));
  const isElsewhere = host !== undefined && !OWN_HOST.test(host.replace(/(?<=\w)\{\}$/, ""));
  const segments = segmentsOf(path.replace(/^\{\}/, ""));
  const isOpen = hasPath || (host === undefined && !path.startsWith("/"));
  return { url, segments, isElsewhere, isOpen, mayHaveBase: isOpen || written.startsWith(ANY_BASE) };
}

interface Served {
  readonly route: WholeRoute;
  readonly segments: readonly string[];
}

/** A route with and without each parameter that may be left out. */
function servedBy(route: WholeRoute): Served[] {
  let ways: string[][] = [[]];
  const pattern = route.ignoresCase ? route.pattern.toLowerCase() : route.pattern;
  for (const segment of segmentsOf(pattern.replace(/^\/\{\}(?=\w)/, "/{}/"))) {
    const rest = segment.replace(/\{[^{}]*\?\}$/, "");
    const isOptional = rest !== segment && ways.length < 2 ** MOST_OPTIONAL_SEGMENTS;
    const without = isOptional ? ways.map((way) => (rest ? [...way, rest] : way)) : [];
    ways = [...ways.map((way) => [...way, segment]), ...without];
  }
  return ways.map((segments) => ({ route, segments }));
}

/**
 * How badly a request fits a route. A base that is not known may hold the first segments of the route, and a prefix that is
 * not known may hold those of the request. What is left of the two must then have a written segment in common.
 */
function costOf({ segments: asked, isOpen, mayHaveBase }: Address, served: readonly string[]): number {
  const anchored = (a: readonly string[], b: readonly string[]): number =>
    a.some((segment, i) => isLiteral(segment) && segment === b[i]) ? costOfMatch(a, b) : Infinity;
  const hasPrefix = served[0] === "{}";
  let cost = hasPrefix
    ? Infinity
    : Math.min(anchored(asked, served), costOfMatch(asked, served) + (isOpen ? UNSURE : 0));
  for (let i = 0; hasPrefix && i < asked.length; i++)
    cost = Math.min(cost, anchored(asked.slice(i), served.slice(1)) + 1);
  for (let i = 1; mayHaveBase && i < served.length; i++) {
    // A base seldom holds the value of a parameter.
    const doubt = served.slice(0, i).every((segment) => isLiteral(segment) || segment === "{}") ? 0 : UNSURE;
    cost = Math.min(cost, anchored(asked, served.slice(i)) + i / MOST_MATCHES + doubt);
  }
  return cost;
}

interface Match {
  readonly routes: readonly WholeRoute[];
  readonly isCertain: boolean;
  /** How badly they fit, if there are any. */
  readonly cost?: number;
}

export class RouteMatcher {
  /** By the last segment, in lower case, where that is written out; the others under "". */
  private readonly byEnd: Map<string, Served[]>;
  private readonly all: readonly Served[];
  private readonly byName: Map<string | null, WholeRoute[]>;
  /** Where each router lies. */
  private readonly prefixes: Map<string | null, string>;
  private readonly known = new Map<string, Match>();

  constructor(routes: readonly WholeRoute[]) {
    this.all = routes.flatMap(servedBy);
    this.byEnd = groupBy(this.all, ({ segments }) =>
      segments.every((each) => !each.includes("{*")) && isLiteral(segments.at(-1) ?? "{}")
        ? segments.at(-1)!.toLowerCase()
        : "",
    );
    this.byName = groupBy(routes, ({ row }) => row.name);
    this.prefixes = new Map(routes.flatMap(({ steps }) => steps.map(({ router, prefix }) => [router, prefix])));
  }

  match(address: Address, { method, protocol }: Pick<WiringRow, "method" | "protocol">): Match {
    const { segments, isElsewhere, isOpen } = address;
    if (isElsewhere) return { routes: [], isCertain: true };
    const written = segments.filter(isLiteral).length;
    if (isOpen && written === 0) return { routes: [], isCertain: false };
    const inLowerCase = { ...address, segments: segments.map((segment) => segment.toLowerCase()) };
    const last = inLowerCase.segments.at(-1) ?? "{}";
    const candidates = isLiteral(last) ? [...(this.byEnd.get(last) ?? []), ...(this.byEnd.get("") ?? [])] : this.all;
    const scored = candidates.flatMap(({ route, segments: served }) => {
      const asked = route.ignoresCase ? inLowerCase : address;
      const cost = route.row.kind === protocol && takes(route, method!) ? costOf(asked, served) : Infinity;
      return cost < Infinity ? [{ route, cost }] : [];
    });
    const least = scored.reduce((best, { cost }) => Math.min(best, cost), Infinity);
    const routes = [...new Set(scored.filter(({ cost }) => cost === least).map(({ route }) => route))];
    if (routes.length > MOST_MATCHES) return { routes: [], isCertain: false };
    if (routes.length === 0) return { routes, isCertain: !isOpen && written === segments.length };
    const kinds = routes.map(
      ({ row }) => `${method === "ANY" ? row.method : ""} ${segmentsOf(shapeOf(row.url)).join("/")}`,
    );
    return { routes, cost: least, isCertain: least < UNSURE && new Set(kinds).size === 1 };
  }

  /** A row for each route that it may reach, or else one without a route. */
  rowsOf(request: WiringRow): RequestRow[] {
    const { protocol, method, name, source_id, path, line, col, is_guess } = request;
    const url = request.url ?? "{}";
    const isRelative = request.router !== null && url.startsWith("/");
    const address = addressOf(isRelative ? joinUrl(this.prefixes.get(request.router) ?? "", url) : url);
    const key = `${protocol} ${method} ${address.mayHaveBase} ${address.url}`;
    if (name === null && !this.known.has(key)) this.known.set(key, this.match(address, request));
    const named = preferring(this.byName.get(name) ?? [], (route) => takes(route, method!));
    const { routes, isCertain } = name === null ? this.known.get(key)! : { routes: named, isCertain: named.length > 0 };
    const row = { kind: protocol!, method: method!, url: address.url, source_id, path, line, col };
    if (routes.length === 0) return [{ ...row, route_id: null, is_certain: isCertain }];
    return (address.url.startsWith("/") ? nearest(routes, path) : routes).map(({ row: { id, url } }) => ({
      ...row,
      ...(name !== null && { url }),
      route_id: id,
      is_certain: isCertain && !is_guess,
    }));
  }
}

/** Where several programs serve one URL, a request that names no host is for the one whose folder it lies in. */
function nearest(routes: readonly WholeRoute[], path: string): readonly WholeRoute[] {
  const [first, second] = path.split("/");
  const within = (all: readonly WholeRoute[], folder: string): readonly WholeRoute[] =>
    preferring(all, ({ row }) => row.path.startsWith(`${folder}/`));
  return within(within(routes, first!), `${first}/${second}`);
}

const takes = ({ row }: WholeRoute, method: string): boolean =>
  row.method === method || row.method === "ANY" || method === "ANY" || (method === "HEAD" && row.method === "GET");
