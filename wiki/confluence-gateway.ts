/** An API token with scopes is refused by its site, and works only at Atlassian's gateway, under the site's cloud id. */

const ATLASSIANS_GATEWAY = "https://api.atlassian.com";

export interface Gateway {
  /** What the addresses of all sites at the gateway begin with. */
  readonly prefix: string;
  /** The site that `CONFLUENCE_URL` names: by its origin, or as an address at the gateway. */
  readonly site: { readonly origin: string } | { readonly cloudId: string };
}

/** The gateway to which the token may be sent, if it is one for Confluence Cloud. */
export function gatewayOf(env: NodeJS.ProcessEnv): Gateway | undefined {
  const url = URL.parse(env.CONFLUENCE_URL ?? "");
  if (!url || !env.CONFLUENCE_TOKEN?.trim()) return undefined;
  const cloudId = /^\/ex\/confluence\/([\w-]+)/.exec(url.pathname)?.[1];
  if (cloudId) return { prefix: `${url.origin}/ex/confluence/`, site: { cloudId } };
  if (!/^https:\/\/[\w-]+\.atlassian\.net$/.test(url.origin)) return undefined;
  return { prefix: `${ATLASSIANS_GATEWAY}/ex/confluence/`, site: { origin: url.origin } };
}
