/** Puts the parts that files have declared together into whole routes. */
import { groupBy } from "../../schema/group.ts";
import { makeId } from "../../schema/ids.ts";
import type { RouteRow, WiringRow } from "../../schema/tables/frameworks.ts";
import { ANY_CASE, joinUrl } from "../../schema/urls.ts";

export interface WholeRoute {
  readonly row: RouteRow;
  /** The URL as `wiring` has it, which tells a parameter that takes all the rest. */
  readonly pattern: string;
  readonly ignoresCase: boolean;
  readonly middleware: readonly string[];
  readonly steps: Way["steps"];
}

/** One way down to a router: each router on it with the prefix that it has there, the outermost first. */
interface Way {
  readonly steps: readonly { readonly router: string; readonly prefix: string }[];
  readonly namespaces: readonly string[];
}

/** Routers that are each mounted twice in the next would have ways without number. */
const MOST_WAYS = 64;

const placeOf = ({ path, line, col, url }: WiringRow): string => `${path} ${line} ${col} ${url}`;

const withSlash = (url: string): string => (url.startsWith("/") ? url : `/${url}`);

const isUnder = (url: string, prefix: string): boolean =>
  `${withSlash(url)}/`.startsWith(withSlash(prefix).replace(/\/?(\{\*\w*\})?$/, "/"));

/**
 * The rows whose router is one: it is known to be, or one is passed or mounted there. Several frameworks may each guess
 * that `app.get(…)` is theirs, and then it is that of the router which is passed.
 */
function proven(rows: readonly WiringRow[]): WiringRow[] {
  const mounts = groupBy(
    rows.filter(({ inner }) => inner !== null),
    ({ router }) => router,
  );
  const frameworks = new Map(
    rows.flatMap(({ router, framework, is_guess }) => (is_guess ? [] : [[router, framework]])),
  );
  for (const [router, framework] of frameworks)
    for (const { inner } of mounts.get(router) ?? []) if (!frameworks.has(inner)) frameworks.set(inner, framework);
  const isOwn = ({ router, framework }: WiringRow): boolean => frameworks.get(router) === framework;
  const claimed = new Set(rows.filter((row) => row.kind === "route" && isOwn(row)).map(placeOf));
  const isMistaken = (row: WiringRow): boolean =>
    row.kind === "route" && row.is_guess && !isOwn(row) && claimed.has(placeOf(row));
  return rows.filter((row) => (row.router === null || frameworks.has(row.router)) && !isMistaken(row));
}

/**
 * Turns each `share` and `home` into a mount. What is done to a router under a second key is done to the router: after
 * `setUp(app)`, the middleware that `setUp` adds to its parameter is that of `app`, and so is a place where it mounts it.
 */
function asMounts(rows: readonly WiringRow[]): WiringRow[] {
  const shares = groupBy(
    rows.filter(({ kind }) => kind === "share"),
    ({ inner }) => inner,
  );
  const ownersOf = (key: string | null): string[] => {
    const keys = new Set([key]);
    for (const each of keys) for (const { router } of shares.get(each) ?? []) keys.add(router);
    return [...keys].slice(1) as string[];
  };
  const mounted = new Set(rows.flatMap(({ kind, inner }) => (kind === "mount" ? inner : [])));
  return rows.flatMap((row): WiringRow[] => {
    if (row.kind === "home" && mounted.has(row.inner)) return [];
    if (row.kind === "home" || row.kind === "share") return [{ ...row, kind: "mount" }];
    if (row.kind === "middleware") return [row, ...ownersOf(row.router).map((router) => ({ ...row, router }))];
    const owners = row.kind === "mount" ? ownersOf(row.inner) : [];
    return owners.length > 0 ? owners.map((inner) => ({ ...row, inner })) : [row];
  });
}

export function composeRoutes(all: readonly WiringRow[]): WholeRoute[] {
  const byKind = groupBy(asMounts(proven(all)), ({ kind }) => kind);
  const ofKind = (kind: WiringRow["kind"]): WiringRow[] => byKind.get(kind) ?? [];
  const mountsOf = groupBy(ofKind("mount"), ({ inner }) => inner);
  const middleware = groupBy(ofKind("middleware"), (row) =>
    row.router === "*" ? `* ${row.framework}` : (row.router ?? placeOf(row)),
  );
  const unprefixed = groupBy(ofKind("unprefixed"), ({ router }) => router);

  const [known, open] = [new Map<string, Way[]>(), new Set<string>()];
  function waysTo(router: string): Way[] {
    if (known.has(router)) return known.get(router)!;
    open.add(router);
    const mounts = (mountsOf.get(router) ?? []).filter((mount) => !open.has(mount.router!));
    const ways = mounts.flatMap(({ router: outer, url, name }) =>
      waysTo(outer!).map(({ steps, namespaces }) => ({
        steps: [...steps, { router, prefix: joinUrl(steps.at(-1)!.prefix, url!) }],
        namespaces: name ? [...namespaces, name] : namespaces,
      })),
    );
    open.delete(router);
    known.set(
      router,
      mounts.length > 0 ? ways.slice(0, MOST_WAYS) : [{ steps: [{ router, prefix: "" }], namespaces: [] }],
    );
    return known.get(router)!;
  }

  /** The whole URL, less the prefix of a mount that leaves this route out. */
  function urlOf(own: string, { steps }: Way): string {
    const whole = joinUrl(steps.at(-1)!.prefix, own);
    for (const [i, { router, prefix }] of steps.slice(0, -1).entries()) {
      const rest = whole.slice(steps[i + 1]!.prefix.length);
      const isLeftOut = ({ url }: WiringRow): boolean =>
        steps.slice(i + 1).some((step) => {
          const tail = whole.slice(step.prefix.length);
          return isUnder(tail, url!) && (url!.includes("{*") || isUnder(url!, tail));
        });
      if (unprefixed.get(router)?.some(isLeftOut)) return withSlash(joinUrl(prefix, rest));
    }
    return withSlash(whole);
  }

  const routes = ofKind("route").flatMap((route) =>
    waysTo(route.router!).map((way): WholeRoute => {
      const { protocol, method, target_id: handler_id, framework, path, line, first_line, last_line } = route;
      const pattern = urlOf(route.url!.replace(ANY_CASE, ""), way);
      const url = pattern.replace("{**}", "").replaceAll("{*", "{").replaceAll("?}", "}");
      const around = [{ router: `* ${framework}`, prefix: "" }, ...way.steps].flatMap(({ router, prefix }) =>
        (middleware.get(router) ?? []).filter((each) => isUnder(pattern, joinUrl(prefix, each.url!))),
      );
      const id = makeId("route", [method, url, path, handler_id].join("\0"));
      const name = route.name && [...way.namespaces, route.name].join(":").replaceAll(".:", ".");
      return {
        row: {
          id,
          kind: protocol!,
          method: method!,
          url,
          handler_id,
          framework,
          path,
          line,
          name,
          first_line,
          last_line,
        },
        pattern,
        ignoresCase: route.url!.endsWith(ANY_CASE),
        steps: way.steps,
        middleware: [...new Set([...around, ...(middleware.get(placeOf(route)) ?? [])].map((each) => each.target_id!))],
      };
    }),
  );
  return [...groupBy(routes, ({ row }) => row.id).values()].map(([first]) => first!);
}
