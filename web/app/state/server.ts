/** The connection to the server: the token, and news of the graph. */
import type { Status } from "../../protocol.ts";
import { go } from "./address.ts";
import { store } from "./store.ts";

export type Connection = "starting" | "open" | "refused" | "lost";

export const connection = store<Connection>("starting");
export const status = store<Status | undefined>(undefined);

const TOKEN_KEY = "token";
const POLL_MS = 1000;

export async function request(path: string, init: RequestInit = {}): Promise<unknown> {
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY) ?? ""}` };
  const response = await fetch(`/api/${path}`, { ...init, headers });
  if (response.status === 401) connection.set("refused");
  return response.json();
}

async function poll(): Promise<void> {
  try {
    const news = (await request("status")) as Status | { error: unknown };
    if ("error" in news) return;
    if (JSON.stringify(news) !== JSON.stringify(status.get())) status.set(news);
    connection.set("open");
  } catch {
    connection.set("lost");
  }
}

export function signIn(token: string): Promise<void> {
  localStorage.setItem(TOKEN_KEY, token);
  return poll();
}

/** The token comes after the `#`, which a browser never sends, and leaves the address at once. */
async function takeToken(): Promise<void> {
  const given = new URLSearchParams(location.hash.slice(1));
  if (location.hash) go(location.pathname + location.search, "replace");
  const ticket = given.get("ticket");
  const traded = ticket
    ? await fetch("/api/ticket", { method: "POST", body: ticket }).catch(() => undefined)
    : undefined;
  const token = traded?.ok ? ((await traded.json()) as { token: string }).token : given.get("token");
  await (token ? signIn(token) : poll());
}

export async function connect(): Promise<void> {
  addEventListener("hashchange", () => void takeToken());
  await takeToken();
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!document.hidden) await poll();
  }
}
