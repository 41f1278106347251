import { z } from "zod";
import { LoginNeeded, Unavailable } from "../errors.ts";
import type { Client } from "../http.ts";
import type { Gateway } from "../confluence-gateway.ts";

const CONTAINERS = ["folder", "whiteboard", "database", "embed"];

const id = z.coerce.string().regex(/^(att)?\d+$/);
const tenant = z.object({ cloudId: z.string().regex(/^[\w-]+$/) });
const item = z.object({
  id,
  title: z.string().nullish(),
  type: z.string().nullish(),
  parentType: z.string().nullish(),
});
const batch = z.object({ results: z.array(item), _links: z.object({ next: z.string().nullish() }).optional() });
const content = z.object({
  id,
  title: z.string(),
  body: z.object({ export_view: z.object({ value: z.string() }) }),
  space: z.object({ key: z.string() }).optional(),
  _links: z.object({ webui: z.string().optional() }).optional(),
});
type Item = z.infer<typeof item>;

/** What differs between the two REST APIs. Pages are named by their ids. */
export interface ConfluenceApi {
  /** The body comes as `export_view`: HTML with the macros already rendered. */
  content(id: string): Promise<z.infer<typeof content>>;
  withTitle(space: string, title: string): Promise<string[]>;
  children(id: string): Promise<string[]>;
  topPages(space: string): Promise<string[]>;
  inFolder(id: string): Promise<string[]>;
  /** Where an attachment is served, if not at the address that pages link to. */
  attachmentUrl?(page: string, name: string): Promise<URL>;
}

/** Cloud always lies under `/wiki`, but a Data Center site may too, and has no second version of the API. */
export async function connect(client: Client, base: string, gateway: Gateway | undefined): Promise<ConfluenceApi> {
  if (!base.endsWith("/wiki")) return dataCenter(client, base);
  const { origin } = new URL(base);
  const cloudId = async (): Promise<string> =>
    (await client.json(new URL(`${origin}/_edge/tenant_info`), tenant)).cloudId;
  if (gateway && "cloudId" in gateway.site) {
    // Another site's page of the same id would be saved under this one's address.
    const id = await cloudId().catch((error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error)));
    if (id === gateway.site.cloudId) return cloud(client, `${gateway.prefix}${id}/wiki`);
  }
  try {
    await client.json(new URL(`${base}/api/v2/spaces?limit=1`), batch);
    return cloud(client, base);
  } catch (error) {
    if (isRefusal(error) && gateway && "origin" in gateway.site && gateway.site.origin === origin) {
      return cloud(client, `${gateway.prefix}${await cloudId()}/wiki`);
    }
    if (!(error instanceof Unavailable)) throw error;
    return dataCenter(client, base);
  }
}

const isRefusal = (error: unknown): boolean => error instanceof Unavailable || error instanceof LoginNeeded;

function dataCenter(client: Client, base: string): ConfluenceApi {
  const api = `${base}/rest/api`;
  const ids = async (path: string): Promise<string[]> => (await list(client, api + path)).map(({ id }) => id);
  return {
    content: (id) => client.json(new URL(`${api}/content/${id}?expand=body.export_view,space`), content),
    withTitle: (spaceKey, title) => ids(`/content?${new URLSearchParams({ type: "page", spaceKey, title })}`),
    children: (id) => ids(`/content/${id}/child/page`),
    topPages: (space) => ids(`/space/${encodeURIComponent(space)}/content/page?depth=root`),
    inFolder: () => Promise.reject(new Unavailable("only Confluence Cloud has folders")),
  };
}

function cloud(client: Client, base: string): ConfluenceApi {
  const api = `${base}/api/v2`;

  async function pagesOf(space: string, filter: Record<string, string> = {}): Promise<Item[]> {
    const [found] = await list(client, `${api}/spaces?keys=${encodeURIComponent(space)}`);
    if (!found) throw new Unavailable("its space does not exist or this login may not see it");
    return list(client, `${api}/spaces/${found.id}/pages?${new URLSearchParams({ status: "current", ...filter })}`);
  }

  // A container has no text, so its pages count as children of the page above it.
  async function pagesBelow(top: string): Promise<string[]> {
    const pages: string[] = [];
    const parents = new Set([top]);
    for (const parent of parents) {
      for (const child of await list(client, `${api}/${parent}/direct-children`)) {
        if (child.type === "page") pages.push(child.id);
        if (CONTAINERS.includes(child.type ?? "")) parents.add(`${child.type}s/${child.id}`);
      }
    }
    return pages;
  }

  // Asking for `depth=root` would miss the pages in a folder at the top of the space.
  async function topPages(space: string): Promise<string[]> {
    const pages: string[] = [];
    for (const { id, parentType } of await pagesOf(space)) {
      if (parentType === "page") continue;
      const ancestors = parentType ? await list(client, `${api}/pages/${id}/ancestors`) : [];
      if (!ancestors.some(({ type }) => type === "page")) pages.push(id);
    }
    return pages;
  }

  // The addresses under `/download/` serve a browser alone, and answer 401 to a token.
  const attachmentsByPage = new Map<string, Item[]>();
  async function attachmentUrl(page: string, name: string): Promise<URL> {
    const all = attachmentsByPage.get(page) ?? (await list(client, `${api}/pages/${page}/attachments`));
    attachmentsByPage.set(page, all);
    const found = all.find(({ title }) => title?.normalize() === name.normalize());
    if (!found) throw new Unavailable("its page has no attachment of that name");
    return new URL(`${base}/rest/api/content/${page}/child/attachment/${found.id}/download`);
  }

  return {
    content: (id) => client.json(new URL(`${api}/pages/${id}?body-format=export_view`), content),
    withTitle: async (space, title) => (await pagesOf(space, { title })).map(({ id }) => id),
    children: (id) => pagesBelow(`pages/${id}`),
    inFolder: (id) => pagesBelow(`folders/${id}`),
    topPages,
    attachmentUrl,
  };
}

/** Every item of a paged list. */
async function list(client: Client, address: string): Promise<Item[]> {
  const url = new URL(address);
  url.searchParams.set("limit", "100");
  const items: Item[] = [];
  const asked = new Set<string>();
  while (!asked.has(url.search)) {
    asked.add(url.search);
    const { results, _links } = await client.json(url, batch);
    items.push(...results);
    // The two APIs disagree on what `next` is relative to, and only its query differs from this request.
    if (_links?.next) url.search = new URL(_links.next, url).search;
  }
  return items;
}
