/** Joins the requests that no route of their own repository takes to the routes of the others. */
import { groupBy, memoise, preferring } from "../../schema/group.ts";
import { files } from "../../schema/tables/code.ts";
import { protos, requests, routes, wiring } from "../../schema/tables/frameworks.ts";
import type { ProtoRow, RequestRow, RouteRow, WiringRow } from "../../schema/tables/frameworks.ts";
import type { CrossRefRow, RepositoryLinkRow } from "../../schema/tables/workspace.ts";
import { ANY_BASE, isLiteral, segmentsOf } from "../../schema/urls.ts";
import { composeRoutes, type WholeRoute } from "../../stages/frameworks/compose.ts";
import { joinRpcs, serviceKey } from "../../stages/frameworks/grpc.ts";
import { RouteMatcher, addressOf } from "../../stages/frameworks/match.ts";
import { PARTS, RPCS } from "../../stages/frameworks/wire.ts";
import type { Select } from "./pinned.ts";

type Request = Omit<RequestRow, "route_id" | "is_certain">;

/** What a repository serves and asks for. */
export interface Traffic {
  readonly routes: readonly Pick<WholeRoute, "row" | "pattern" | "ignoresCase">[];
  readonly requests: readonly Request[];
  readonly rpcs: readonly ProtoRow[];
  /** Where its code implements or calls an rpc. */
  readonly rpcParts: readonly WiringRow[];
}

export interface Joined {
  readonly refs: readonly CrossRefRow[];
  readonly links: readonly RepositoryLinkRow[];
}

/** A test asks its own program if it gives a bare path, or if it names no host and its repository is a server. */
const OPEN_REQUESTS = `
  SELECT kind, method, source_id, path, line, col, if(based.path IS NULL, '', '${ANY_BASE}') || url AS url
  FROM requests LEFT JOIN (
    SELECT DISTINCT path, line, col FROM wiring WHERE kind = 'request' AND starts_with(url, '${ANY_BASE}')
  ) based USING (path, line, col)
  WHERE route_id IS NULL AND kind <> 'grpc' AND NOT (
    path IN (SELECT path FROM files WHERE is_test) AND NOT contains(url, '://')
    AND ((starts_with(url, '/') AND based.path IS NULL) OR EXISTS (FROM routes WHERE kind <> 'grpc')))
  ORDER BY ALL`;

export async function readTraffic(select: Select): Promise<Traffic> {
  const parts = await select<WiringRow>([wiring, files], `FROM (${PARTS}) WHERE kind <> 'request' ORDER BY ALL`);
  const composed = new Map(composeRoutes(parts).map((route) => [route.row.id, route]));
  const served = await select<RouteRow>([routes], "FROM routes ORDER BY ALL");
  return {
    routes: served.map((row) => {
      const { pattern = row.url, ignoresCase = false } = composed.get(row.id) ?? {};
      return { row, pattern, ignoresCase };
    }),
    requests: await select<Request>([requests, wiring, files, routes], OPEN_REQUESTS),
    rpcs: await select<ProtoRow>([protos, files], RPCS),
    rpcParts: parts.filter(({ kind }) => kind === "rpc"),
  };
}

/** Segments that any server may have, so that sharing one says nothing of who is asked. */
const COMMONPLACE =
  /^(api|rest|v\d+|health(z|check)?|(live|ready)z?|liveness|readiness|metrics|status|ping|version|info|actuator|static|index\.html|favicon\.ico)$/i;

/** In lower case, since some routes take any. */
const wordsIn = (segments: readonly string[]): string[] =>
  segments.filter((segment) => isLiteral(segment) && !COMMONPLACE.test(segment)).map((word) => word.toLowerCase());

/** A base that is not known may hold some words of a route. One word that is left, such as `search`, could be anyone's. */
function isNamedBy(asked: readonly string[], pattern: string): boolean {
  const words = wordsIn(segmentsOf(pattern));
  const shared = words.filter((word) => asked.includes(word)).length;
  return shared > 1 || (shared === 1 && words.length === 1);
}

/** Where a request may arrive. */
interface Arrival extends Pick<RouteRow, "method" | "url"> {
  readonly repository: string;
  readonly target_id: string;
  readonly route_id: string | null;
}

type Arrivals = (repository: string) => (readonly [Request, readonly Arrival[]])[];

type Served = Arrival & Pick<RouteRow, "path">;

/**
 * A repository may hold several programs, each in a folder, that serve one URL. A client means those that alone serve
 * some other request of it. `all` has the arrivals of each of its requests.
 */
function inProgramsAsked(all: readonly (readonly Served[])[], depth: number): (readonly Served[])[] {
  const programOf = ({ repository, path }: Served): string =>
    [repository, ...path.split("/").slice(0, -1).slice(0, depth)].join("/");
  const isAlike = (arrivals: readonly Served[], keyOf: (each: Served) => string): boolean =>
    new Set(arrivals.map(keyOf)).size === 1;
  const asked = new Set(all.flatMap((arrivals) => (isAlike(arrivals, programOf) ? programOf(arrivals[0]!) : [])));
  return all.map((arrivals) =>
    isAlike(arrivals, ({ repository }) => repository)
      ? preferring(arrivals, (each) => asked.has(programOf(each)))
      : arrivals,
  );
}

function httpArrivals(traffic: ReadonlyMap<string, Traffic>): Arrivals {
  const served = (repository: string): Traffic["routes"] =>
    traffic.get(repository)!.routes.filter(({ row }) => row.kind !== "grpc");
  const matcherOf = memoise(
    (repository: string) =>
      new RouteMatcher(served(repository).map((each) => ({ ...each, middleware: [], steps: [] }))),
  );
  const servers = groupBy(
    [...traffic.keys()].flatMap((repository) => {
      const words = new Set(served(repository).flatMap(({ pattern }) => wordsIn(segmentsOf(pattern))));
      return Array.from(words, (word) => ({ word, repository }));
    }),
    ({ word }) => word,
  );
  const matches = memoise(
    ({ kind, method, url }: Request) => {
      const address = addressOf(url);
      const words = wordsIn(address.segments);
      const candidates = new Set(words.flatMap((word) => servers.get(word) ?? []).map(({ repository }) => repository));
      return [...candidates].flatMap((repository) => {
        const { routes, isCertain, cost } = matcherOf(repository).match(address, { method, protocol: kind });
        const named = routes.filter(({ pattern }) => isNamedBy(words, pattern));
        // Fractions only tell how much of a route an unknown base would hold, which is no reason to prefer a server.
        return isCertain ? named.map(({ row }) => ({ repository, row, rank: Math.ceil(cost!) })) : [];
      });
    },
    ({ kind, method, url }) => `${kind} ${method} ${url}`,
  );
  return (asker) => {
    const asked = traffic.get(asker)!.requests;
    const all = asked.map((request): readonly Served[] => {
      const others = matches(request).filter(({ repository }) => repository !== asker);
      const best = Math.min(...others.map(({ rank }) => rank));
      return others.flatMap(({ repository, rank, row: { id, handler_id, method, url, path } }) =>
        rank === best ? [{ repository, method, url, path, route_id: id, target_id: handler_id ?? id }] : [],
      );
    });
    return inProgramsAsked(inProgramsAsked(all, 1), 2).map((arrivals, i) => [asked[i]!, arrivals]);
  };
}

/** A repository's code is read against its own `.proto` files, and for a service that those lack, against the others'. */
function grpcArrivals(traffic: ReadonlyMap<string, Traffic>): Arrivals {
  const serviceOf = ({ name }: ProtoRow): string => serviceKey(name.split("/")[1]!);
  const declared = groupBy(
    [...traffic.values()].flatMap(({ rpcs }) => rpcs),
    serviceOf,
  );
  const joined = memoise((repository: string) => {
    const { rpcs, rpcParts } = traffic.get(repository)!;
    const own = groupBy(rpcs, serviceOf);
    const services = [...new Set(rpcParts.map(({ router }) => serviceKey(router!)))];
    return joinRpcs(
      services.flatMap((service) => own.get(service) ?? declared.get(service) ?? []),
      rpcParts,
    );
  });
  const handlers = [...traffic].flatMap(([repository, { routes }]) =>
    joined(repository).routes.flatMap(({ method, url, handler_id }): Arrival[] => {
      if (!handler_id) return [];
      const route = routes.find(({ row }) => row.url === url && row.handler_id === handler_id);
      return [{ repository, method, url, target_id: handler_id, route_id: route?.row.id ?? null }];
    }),
  );
  const byUrl = groupBy(handlers, ({ url }) => url);
  return (asker) =>
    joined(asker).requests.flatMap((request) => {
      const arrivals = byUrl.get(request.url) ?? [];
      return request.is_certain && arrivals.every(({ repository }) => repository !== asker)
        ? [[request, arrivals]]
        : [];
    });
}

/** `traffic` is by repository. */
export function requestJoiner(traffic: ReadonlyMap<string, Traffic>): (repository: string) => Joined {
  const [http, grpc] = [httpArrivals(traffic), grpcArrivals(traffic)];
  return (repository) => {
    const [refs, links]: [CrossRefRow[], RepositoryLinkRow[]] = [[], []];
    for (const [{ kind, path, line, col, source_id }, arrivals] of [...http(repository), ...grpc(repository)]) {
      const problem = arrivals.some((each) => each.repository !== arrivals[0]!.repository) ? "ambiguous" : null;
      for (const { repository: target_repository, method, url, target_id, route_id } of arrivals) {
        const common = { repository, target_repository, name: `${method} ${url}` };
        links.push({ ...common, kind: kind === "grpc" ? kind : "http", required: null, indexed: null, problem });
        if (!problem)
          refs.push({ ...common, path, line, col, kind: "request", source_id, target_id, route_id, dispatches: true });
      }
    }
    return { refs, links };
  };
}
