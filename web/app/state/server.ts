/** The connection to the server: the key, and news of the graph. */
import type { Status } from "../../protocol.ts";
import { go } from "./address.ts";
import { store } from "./store.ts";

export type Connection = "starting" | "open" | "refused" | "lost";

export const connection = store<Connection>("starting");
export const status = store<Status | undefined>(undefined);

const STORED_KEY = "access";
const POLL_MS = 1000;

export async function request(path: string, init: RequestInit = {}): Promise<unknown> {
  const headers = { Authorization: `Bearer ${localStorage.getItem(STORED_KEY) ?? ""}` };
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

/** Trades a ticket or the token for the key. Tabs share it, so one that signs in lets the others go on too. */
export async function signIn(secret: string): Promise<void> {
  const headers = { Authorization: `Bearer ${secret}` };
  const traded = await fetch("/api/key", { method: "POST", headers }).catch(() => undefined);
  if (traded?.ok) localStorage.setItem(STORED_KEY, ((await traded.json()) as { key: string }).key);
  return poll();
}

/** The key or a ticket comes after the `#`, which a browser never sends, and leaves the address at once. */
function takeKey(): Promise<void> {
  const given = new URLSearchParams(location.hash.slice(1));
  if (location.hash) go(location.pathname + location.search, "replace");
  const secret = given.get("key") ?? given.get("ticket");
  return secret ? signIn(secret) : poll();
}

export async function connect(): Promise<void> {
  addEventListener("hashchange", () => void takeKey());
  await takeKey();
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (!document.hidden) await poll();
  }
}
