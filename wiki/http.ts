import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import type { Credentials } from "./credentials.ts";
import { LoginNeeded, Unavailable, shown, wikiFailed } from "./errors.ts";

const ATTEMPTS = 5;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 120_000;
const TIMEOUT_MS = 60_000;
const MOST_REDIRECTS = 10;
const MOST_ANSWER_MIB = 32;

interface Request {
  headers?: Record<string, string>;
  /** Sent as JSON, by POST. */
  body?: object;
}

interface Answer {
  status: number;
  headers: Headers;
  bytes: Buffer;
}

/** The only way to the network: it retries, and applies the host list and the credentials to every hop. */
export interface Client {
  json<T>(url: URL, shape: z.ZodType<T>, request?: Request): Promise<T>;
  file(url: URL, name: string): Promise<{ bytes: Uint8Array; mediaType: string }>;
}

export interface ClientOptions {
  credentials: Credentials;
  mayContact: (url: URL) => boolean;
  progress: (message: string) => void;
  signal?: AbortSignal | undefined;
}

export function createClient(options: ClientOptions): Client {
  return {
    async json(url, shape, request = {}) {
      const headers = { accept: "application/json", ...request.headers };
      const answer = await follow(url, { ...request, headers }, options, (next) => {
        // An API sends a caller to another host only to sign in.
        if (next.hostname !== url.hostname) throw new LoginNeeded();
      });
      if (answer.status === 401) throw new LoginNeeded();
      const text = new TextDecoder().decode(contentOf(answer));
      if (text.trimStart().startsWith("<")) throw new LoginNeeded();
      try {
        return shape.parse(JSON.parse(text));
      } catch {
        throw wikiFailed(`${shown(url)} answered in a form that brain does not know; check that this is a wiki page.`);
      }
    },
    async file(url, name) {
      const answer = await follow(url, {}, options);
      const bytes = contentOf(answer);
      const mediaType = answer.headers.get("content-type")?.split(";")[0] ?? "";
      if (mediaType === "text/html" && !/\.html?$/i.test(name)) {
        throw new Unavailable("the wiki sent a web page in its place");
      }
      return { bytes, mediaType };
    },
  };
}

function contentOf({ status, bytes }: Answer): Buffer {
  if (status >= 300) throw new Unavailable(`it does not exist or this login may not see it (HTTP ${status})`);
  return bytes;
}

async function follow(
  start: URL,
  request: Request,
  options: ClientOptions,
  onRedirect?: (next: URL) => void,
): Promise<Answer> {
  let url = start;
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    if (!options.mayContact(url)) throw new Unavailable(`${url.host} is not in wiki.hosts`);
    const answer = await sendWithRetries(url, request, options);
    const location = answer.status >= 300 && answer.status < 400 ? answer.headers.get("location") : null;
    if (location === null) return answer;
    const next = URL.parse(location, url.href);
    if (!next || next.username || next.password || ![url.protocol, "https:"].includes(next.protocol)) {
      throw new Unavailable("it redirects to an address that is not safe to follow");
    }
    onRedirect?.(next);
    if (answer.status < 307) request = { headers: request.headers };
    url = next;
  }
  throw new Unavailable("it redirects without end");
}

/** An attempt includes reading the body, which a library such as `ky` would not try again. */
async function sendWithRetries(url: URL, request: Request, options: ClientOptions): Promise<Answer> {
  for (let attempt = 1; ; attempt++) {
    let problem: string;
    let waitMs = FIRST_WAIT_MS * 2 ** (attempt - 1);
    try {
      const answer = await send(url, request, options);
      if (answer.status !== 429 && answer.status < 500) return answer;
      problem = `HTTP ${answer.status}`;
      waitMs = retryAfterMs(answer.headers) ?? waitMs;
    } catch (error) {
      options.signal?.throwIfAborted();
      if (error instanceof Unavailable) throw error;
      problem = networkProblem(error);
      if (/CERT|SIGNATURE/.test(problem)) {
        throw wikiFailed(`The certificate of ${url.host} is not trusted (${problem}); set NODE_EXTRA_CA_CERTS.`);
      }
    }
    if (waitMs > LONGEST_WAIT_MS) {
      throw wikiFailed(`${url.host} limits requests; pull again in ${Math.ceil(waitMs / 60_000)} minutes.`);
    }
    if (attempt === ATTEMPTS) {
      throw wikiFailed(`${shown(url)} failed ${ATTEMPTS} times (${problem}); check the connection and pull again.`);
    }
    options.progress(`${url.host}: ${problem}, trying again in ${waitMs / 1000} s`);
    await sleep(waitMs, undefined, { signal: options.signal });
  }
}

async function send(url: URL, { headers, body }: Request, { credentials, signal }: ClientOptions): Promise<Answer> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { ...headers, ...(body && { "content-type": "application/json" }), ...credentials.headersFor(url) },
    body: body && JSON.stringify(body),
    redirect: "manual",
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  });
  credentials.remember(url, response.headers);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MOST_ANSWER_MIB * 2 ** 20) throw new Unavailable(`it is larger than ${MOST_ANSWER_MIB} MiB`);
    chunks.push(chunk);
  }
  // This also keeps the timeout alive, which `AbortSignal.any` alone does not in every version of Node.
  timeout.throwIfAborted();
  return { status: response.status, headers: response.headers, bytes: Buffer.concat(chunks) };
}

/** `Retry-After` holds either seconds or a date. */
function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const waitMs = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}

/** Codes only: the messages of `fetch` can quote a header. */
function networkProblem(error: unknown): string {
  if (error instanceof Error && error.name === "TimeoutError") return "timed out";
  return (error as { cause?: { code?: string } }).cause?.code ?? "no connection";
}
