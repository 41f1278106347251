import { unescape } from "node:querystring";
import { download, lastName } from "../attachment.ts";
import { Unavailable } from "../errors.ts";
import { htmlToMarkdown } from "../html.ts";
import type { OpenSource } from "../source.ts";
import { type PageAddress, addressOf, contextPath, holderOf } from "./confluence-address.ts";
import { type ConfluenceApi, connect } from "./confluence-api.ts";
import { gatewayOf } from "../confluence-gateway.ts";

/** Confluence, both Cloud and Data Center. */
export const openConfluence: OpenSource = (start, client, env) => {
  const context = contextPath(start);
  if (context === undefined) return undefined;
  const base = start.origin + context;

  let connection: Promise<ConfluenceApi> | undefined;
  const api = (): Promise<ConfluenceApi> => (connection ??= connect(client, base, gatewayOf(env)));
  const urlOf = (id: string): URL => new URL(`${base}/pages/viewpage.action?pageId=${id}`);
  const keyOf = (address: PageAddress): string =>
    "id" in address ? `${base}/${address.id}` : `${base}/${address.space}/${address.title}`;

  const pageAt = (url: URL): PageAddress => addressOf(url, base) as PageAddress;

  async function idOf(address: PageAddress): Promise<string> {
    if ("id" in address) return address.id;
    const [id] = await (await api()).withTitle(address.space, address.title);
    if (!id) throw new Unavailable("no page that this login may see has that title");
    return id;
  }

  return {
    target(url) {
      if (url.href.startsWith(`${base}/download/`)) return { kind: "attachment" };
      const address = addressOf(url, base);
      if (!address) return undefined;
      return "id" in address || "title" in address ? { kind: "page", key: keyOf(address) } : { kind: "space" };
    },

    async page(url) {
      const { id, title, body, space, _links } = await (await api()).content(await idOf(pageAt(url)));
      const spaceKey = space?.key ?? /^\/spaces\/([^/]+)/.exec(_links?.webui ?? "")?.[1];
      return {
        keys: [keyOf({ id }), ...(spaceKey ? [keyOf({ space: unescape(spaceKey), title })] : [])],
        url: urlOf(id),
        title,
        markdown: htmlToMarkdown(body.export_view.value),
      };
    },

    children: async ({ url }) => (await (await api()).children(await idOf(pageAt(url)))).map(urlOf),

    async topPages(url) {
      const address = addressOf(url, base) as { space: string } | { folder: string };
      const site = await api();
      return (await ("folder" in address ? site.inFolder(address.folder) : site.topPages(address.space))).map(urlOf);
    },

    async attachment(url) {
      const [site, holder, name] = [await api(), holderOf(url, base), lastName(url)];
      if (!holder || !site.attachmentUrl) return download(client, url);
      const served = await site.attachmentUrl(await idOf(holder), name);
      const version = url.searchParams.get("version");
      if (version) served.searchParams.set("version", version);
      return download(client, served, name);
    },
  };
};
