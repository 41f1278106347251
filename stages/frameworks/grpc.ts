/** Joins the rpcs that `.proto` files declare with the code that implements or calls a service of that name. */
import { groupBy, memoise, preferring } from "../../schema/group.ts";
import { makeId } from "../../schema/ids.ts";
import { foldedName } from "../../schema/tables/frameworks.ts";
import type { ProtoRow, RequestRow, RouteRow, WiringRow } from "../../schema/tables/frameworks.ts";
import { isProto } from "../../languages/protobuf/declarations.ts";

/** An rpc, however many files declare it. */
interface Rpc {
  readonly url: string;
  /** With its package. */
  readonly service: string;
  readonly method: string;
  /** The original first: a `.proto` before generated code, and then the one nearest to the root. */
  readonly copies: readonly ProtoRow[];
}

const depthOf = ({ path }: ProtoRow): number => (isProto(path) ? path.split("/").length : Number.MAX_SAFE_INTEGER);

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];

/** Generators change the case of a service's name too. */
export const serviceKey = (service: string): string => foldedName(service.slice(service.lastIndexOf(".") + 1));

/**
 * Of services with one name, such as `shop.v1.Cart` and `shop.v2.Cart`, those that code may mean. That is the one which its
 * stubs declare. Failing that, the words of its trail and then of its path decide, from the last one backward: each keeps
 * the services that have it in their packages or paths.
 */
function meant(services: readonly Rpc[][], trail: string, file: string): Rpc[][] {
  const candidates = services.map((rpcs) => {
    const copies = rpcs.flatMap(({ copies }) => copies);
    const names = preferring(copies, ({ path }) => isProto(path)).flatMap(({ path, packages }) => [path, packages]);
    return { rpcs, copies, words: new Set([rpcs[0]!.service, ...names].flatMap(wordsOf)) };
  });
  let left = preferring(candidates, ({ copies }) => copies.some(({ path }) => trail.startsWith(`${path}.`)));
  for (const word of wordsOf(`${file} ${trail}`).reverse()) left = preferring(left, ({ words }) => words.has(word));
  return left.map(({ rpcs }) => rpcs);
}

/** A call on a parameter is one on each client that is passed there, itself or through other parameters. */
function throughParameters(parts: readonly WiringRow[]): WiringRow[] {
  const given = groupBy(parts, ({ name }) => name);
  return parts.flatMap((part) => {
    const sources = new Set(part.name!.startsWith("@") ? [] : [part]);
    for (const { router } of sources)
      if (router!.startsWith("@")) given.get(router)?.forEach((row) => sources.add(row));
    return [...sources].map(({ router, inner }) => ({ ...part, router, inner }));
  });
}

export function joinRpcs(
  declared: readonly ProtoRow[],
  parts: readonly WiringRow[],
): { routes: RouteRow[]; requests: RequestRow[] } {
  const rpcs = [...groupBy(declared, ({ name }) => name)].map(([url, copies]): Rpc => {
    const [, service, method] = url.split("/");
    return { url, service: service!, method: method!, copies: copies.toSorted((a, b) => depthOf(a) - depthOf(b)) };
  });
  const services = groupBy(groupBy(rpcs, ({ service }) => service).values(), ([rpc]) => serviceKey(rpc!.service));
  const servicesOf = memoise(
    ({ router, inner, file }: WiringRow) => meant(services.get(serviceKey(router!)) ?? [], inner!, file),
    ({ router, inner, file }) => [router, inner, file].join("\0"),
  );
  const uses = throughParameters(parts.filter(({ kind }) => kind === "rpc")).flatMap((part) => {
    const named = servicesOf(part)
      .flat()
      .filter(({ method }) => part.name === method || part.name === foldedName(method));
    const isCertain = named.length === 1;
    // A request can say that it is not certain, but a route cannot.
    return isCertain || !part.target_id ? named.map((rpc) => ({ rpc, part, isCertain })) : [];
  });

  const usesOf = groupBy(uses, ({ rpc }) => rpc);
  const joined = rpcs.map((rpc) => {
    const { url, copies } = rpc;
    const { path, line } = copies[0]!;
    const own = usesOf.get(rpc) ?? [];
    const handlers = new Set(own.flatMap(({ part }) => part.target_id ?? []));
    const common = { kind: "grpc", method: "POST", url } as const;
    const routes = (handlers.size > 0 ? [...handlers] : [null]).map((handler_id): RouteRow => {
      const id = makeId("route", [common.method, url, path, handler_id].join("\0"));
      return {
        ...common,
        id,
        handler_id,
        framework: "grpc",
        path,
        line,
        name: null,
        first_line: null,
        last_line: null,
      };
    });
    const requests = own.flatMap(({ part: { target_id, source_id, path, line, col }, isCertain: is_certain }) =>
      target_id ? [] : routes.map(({ id }) => ({ ...common, route_id: id, source_id, path, line, col, is_certain })),
    );
    return { routes, requests };
  });
  return { routes: joined.flatMap(({ routes }) => routes), requests: joined.flatMap(({ requests }) => requests) };
}
