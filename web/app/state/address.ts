/** All that a view shows is in its address, so that links, Back and reload need nothing else. */
import type { Screen } from "../../protocol.ts";
import { store } from "./store.ts";

export type Params = Readonly<Record<string, string | number | readonly string[] | null | undefined>>;

export const address = store(new URL(location.href));

export const useParams = (): URLSearchParams => address.use().searchParams;

function withParams(url: URL, params: Params): string {
  for (const [name, value] of Object.entries(params)) {
    url.searchParams.delete(name);
    for (const each of value === null || value === undefined ? [] : [value].flat())
      url.searchParams.append(name, String(each));
  }
  return url.pathname + url.search.replaceAll("%2F", "/");
}

/** In a workspace, the repository that the view is about. */
export const repositoryHere = (): string | undefined => address.get().searchParams.get("repository") ?? undefined;

/** It stays in the repository, unless `params` has another or none. */
export const hrefOf = (screen: Screen, params: Params = {}): string =>
  withParams(new URL(`/${screen}`, location.href), { repository: repositoryHere(), ...params });

/** This view, with some of its parameters changed. */
export const hrefHere = (params: Params): string => withParams(new URL(address.get()), params);

export interface Place {
  /** Default: the one in the address. */
  readonly repository?: string | undefined;
  readonly path: string;
  readonly line?: number | undefined;
  readonly id?: string | null | undefined;
}

/** The panel stays with its symbol, unless the place has another. */
export function hrefOfCode({ repository = repositoryHere(), path, line, id: symbol }: Place): string {
  const { pathname, searchParams } = address.get();
  const kept = (name: string): string | null => (pathname === "/code" ? searchParams.get(name) : null);
  const chosen = symbol && !/(^|:)(mod|doc)_/.test(symbol) ? symbol : kept("symbol");
  const panel = chosen && chosen === kept("symbol") ? { filter: kept("filter"), commit: kept("commit") } : {};
  return hrefOf("code", { repository, path, line, symbol: chosen, tab: kept("tab"), ...panel });
}

/** `replace` is for what changes with each key that is typed. */
export function go(href: string, how: "push" | "replace" = "push"): void {
  const isSame = new URL(href, location.href).href === location.href;
  history[how === "push" && !isSame ? "pushState" : "replaceState"](null, "", href);
  address.set(new URL(location.href));
}

export function followLinks(): void {
  addEventListener("popstate", () => address.set(new URL(location.href)));
  addEventListener("click", (event) => {
    // The path, since a listener before this one may have had the target drawn anew.
    const link = event.composedPath().find((each): each is Element => each instanceof Element && each.matches("a"));
    const href = link?.getAttribute("href");
    if (!href?.startsWith("/") || event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(href);
  });
}
