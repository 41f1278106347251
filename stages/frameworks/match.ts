/** Finds the routes that a request may reach. */
import { groupBy, preferring } from "../../schema/group.ts";
import type { RequestRow, WiringRow } from "../../schema/tables/frameworks.ts";
import { UNSURE, costOfMatch, isLiteral, segmentsOf } from "../../schema/urls.ts";
import type { WholeRoute } from "./compose.ts";

/** A host without a dot, or with an unknown part, is on this machine or beside it. Any other is another's program. */
const OWN_HOST = /^([\w-]+|127\.0\.0\.1|0\.0\.0\.0|.*\{\}.*|.*\.(localhost|local|test|internal))(:.*)?$/;
const ORIGIN = /^(?:\w+|\{\}):\/\/(?:[^/]*@)?([^/]*)/;

/** Past this many, the routes that a request may reach say no more than that it is not known. */
const MOST_MATCHES = 12;

interface Address {
  /** Without credentials, a query or a fragment. */
  readonly url: string;
  readonly segments: readonly string[];
  readonly isElsewhere: boolean;
  /** Whether it begins with a base that is not known, and that may have a path of its own. */
  readonly isOpen: boolean;
}

function addressOf(written: string): Address {
  const url = written
    .replace(/[?#].*/, "")
    .replace(/(?<=:\/\/)[^/]*@/, "")
    .replace(/%[sdv]|\{\w*\}/g, "{}")
    .replace(/(\{\})+/g, "{}");
  const host = ORIGIN.exec(url)?.[1];
  const path = url.replace(ORIGIN, "");
  const isOpen = host === undefined && !path.startsWith("/");
  const segments = segmentsOf(isOpen ? path.replace(/^\{\}/, "") : path);
  return { url, segments, isElsewhere: host !== undefined && !OWN_HOST.test(host), isOpen };
}

interface Served {
  readonly route: WholeRoute;
  readonly segments: readonly string[];
}

interface Match {
  readonly routes: readonly WholeRoute[];
  readonly isCertain: boolean;
}

export class RouteMatcher {
  /** By the last segment, where that is written out; the others under "". */
  private readonly byEnd: Map<string, Served[]>;
  private readonly all: readonly Served[];
  private readonly byName: Map<string | null, WholeRoute[]>;
  private readonly known = new Map<string, Match>();

  constructor(routes: readonly WholeRoute[]) {
    this.all = routes.map((route) => ({ route, segments: segmentsOf(route.pattern) }));
    this.byEnd = groupBy(this.all, ({ segments }) => (isLiteral(segments.at(-1) ?? "{}") ? segments.at(-1)! : ""));
    this.byName = groupBy(routes, ({ row }) => row.name);
  }

  private match({ segments, isElsewhere, isOpen }: Address, { method, protocol }: WiringRow): Match {
    if (isElsewhere) return { routes: [], isCertain: true };
    const written = segments.filter(isLiteral).length;
    if (isOpen && written === 0) return { routes: [], isCertain: false };
    const last = segments.at(-1) ?? "{}";
    const candidates = isLiteral(last) ? [...(this.byEnd.get(last) ?? []), ...(this.byEnd.get("") ?? [])] : this.all;
    const scored = candidates.flatMap(({ route, segments: served }) => {
      // A base that is not known may hold the first segments of the route, as may a prefix that is not.
      const skipped = isOpen ? Math.max(0, served.length - segments.length) : 0;
      const asked = served[0] === "{}" ? segments.slice(Math.max(0, segments.length - served.length + 1)) : segments;
      const rest = served.slice(asked === segments ? skipped : 1);
      const isAnchored = (skipped === 0 && asked === segments) || rest.some((each, i) => each === asked[i]);
      const cost = isAnchored ? costOfMatch(asked, rest) + skipped / MOST_MATCHES : Infinity;
      return route.row.kind === protocol && cost < Infinity && takes(route, method!) ? [{ route, cost }] : [];
    });
    const least = scored.reduce((best, { cost }) => Math.min(best, cost), Infinity);
    const routes = scored.filter(({ cost }) => cost === least).map(({ route }) => route);
    if (routes.length > MOST_MATCHES) return { routes: [], isCertain: false };
    return { routes, isCertain: routes.length > 0 ? least < UNSURE : !isOpen && written === segments.length };
  }

  /** A row for each route that it may reach, or else one without a route. */
  rowsOf(request: WiringRow): RequestRow[] {
    const { protocol, method, name, source_id, path, line, col, is_guess } = request;
    const address = addressOf(request.url ?? "{}");
    const key = `${protocol} ${method} ${address.url}`;
    if (name === null && !this.known.has(key)) this.known.set(key, this.match(address, request));
    const named = preferring(this.byName.get(name) ?? [], (route) => takes(route, method!));
    const { routes, isCertain } = name === null ? this.known.get(key)! : { routes: named, isCertain: named.length > 0 };
    const row = { kind: protocol!, method: method!, url: address.url, source_id, path, line, col };
    if (routes.length === 0) return [{ ...row, route_id: null, is_certain: isCertain }];
    return routes.map(({ row: { id, url } }) => ({
      ...row,
      ...(name !== null && { url }),
      route_id: id,
      is_certain: isCertain && !is_guess,
    }));
  }
}

const takes = ({ row }: WholeRoute, method: string): boolean =>
  row.method === method || row.method === "ANY" || method === "ANY" || (method === "HEAD" && row.method === "GET");
