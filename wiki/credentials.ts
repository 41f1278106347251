import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Cookie, CookieJar } from "tough-cookie";
import { z } from "zod";
import { readText } from "../project/decode.ts";
import { putFile } from "../project/replace-file.ts";
import { wikiFailed } from "./errors.ts";
import { gatewayOf } from "./confluence-gateway.ts";

export interface Credentials {
  /** The headers that belong to this address, and no others. Asked anew at every redirect. */
  headersFor(url: URL): Record<string, string>;
  /** Takes in the cookies that an answer sets, for this pull only. */
  remember(url: URL, headers: Headers): void;
}

/** A cookie as browser automation saves it (`expires`) or as browser extensions export it (`expirationDate`). */
const savedCookie = z.object({
  name: z.string(),
  value: z.string().regex(/^[\x20-\xff]*$/),
  domain: z.string().nullish(),
  path: z.string().nullish(),
  secure: z.boolean().nullish(),
  expires: z.number().nullish(),
  expirationDate: z.number().nullish(),
});
export type SavedCookie = z.infer<typeof savedCookie>;

const cookieList = z.array(savedCookie);
const cookieFileContent = z.union([cookieList, z.object({ cookies: cookieList }).transform((file) => file.cookies)]);

/** The cookie file for the configured value, which may be empty, relative to the project or start with `~`. */
export function cookieFilePath(projectRoot: string, configured: string): string {
  if (configured === "") return join(homedir(), ".botbrain", "wiki_cookies.json");
  return /^~[/\\]/.test(configured) ? join(homedir(), configured.slice(2)) : resolve(projectRoot, configured);
}

export function readCookies(file: string): SavedCookie[] {
  if (!existsSync(file)) return [];
  try {
    return cookieFileContent.parse(JSON.parse(readText(file)));
  } catch {
    // A parser's own message quotes the text, which is secret.
    throw wikiFailed(
      `${file} is not a readable JSON list of cookies; export them again, or delete it and use --login.`,
    );
  }
}

/** Replaces the file in one step, readable by its owner alone. */
export function writeCookies(file: string, cookies: readonly SavedCookie[]): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  putFile(file, JSON.stringify({ saved_at: Date.now() / 1000, cookies }, null, 2), 0o600);
}

export function credentialsFrom(cookies: readonly SavedCookie[], env: NodeJS.ProcessEnv): Credentials {
  const jar = jarOf(cookies);
  const token = confluenceToken(env);
  const gateway = gatewayOf(env);
  const takesToken = (url: URL): boolean =>
    url.origin === token?.origin || (!!gateway && url.href.startsWith(gateway.prefix));
  return {
    headersFor(url) {
      const cookie = jar.getCookieStringSync(url.href);
      return { ...(cookie && { cookie }), ...(token && takesToken(url) && { authorization: token.authorization }) };
    },
    remember(url, headers) {
      for (const cookie of headers.getSetCookie()) jar.setCookieSync(cookie, url.href, { ignoreError: true });
    },
  };
}

function jarOf(cookies: readonly SavedCookie[]): CookieJar {
  const jar = new CookieJar();
  for (const { name, value, domain, path, secure, expires, expirationDate } of cookies) {
    // Without a domain, nothing says whose cookie this is.
    if (!domain) continue;
    const host = domain.replace(/^\./, "");
    const seconds = expirationDate ?? expires ?? -1;
    const cookie = new Cookie({
      key: name,
      value,
      domain: host === domain ? null : host,
      path: path ?? "/",
      secure: secure ?? false,
      expires: seconds > 0 ? new Date(seconds * 1000) : "Infinity",
    });
    jar.setCookieSync(cookie, `https://${host}/`, { ignoreError: true });
  }
  return jar;
}

/** Confluence Cloud takes an email address with an API token; Data Center takes a personal access token alone. */
function confluenceToken(env: NodeJS.ProcessEnv): { origin: string; authorization: string } | undefined {
  const token = env.CONFLUENCE_TOKEN?.trim();
  const site = URL.parse(env.CONFLUENCE_URL ?? "");
  if (!token || !site) return undefined;
  if (!/^[\x21-\x7e]+$/.test(token)) {
    throw wikiFailed("CONFLUENCE_TOKEN holds characters that no token has; copy it again.");
  }
  const email = env.CONFLUENCE_EMAIL?.trim();
  const authorization = email ? `Basic ${Buffer.from(`${email}:${token}`).toString("base64")}` : `Bearer ${token}`;
  return { origin: site.origin, authorization };
}
