/**
 * What lets a browser in. A page never keeps the token, which outlives the server: the next program to listen on the port
 * would be sent it, and could read the page's storage. It gets a key that is worthless once this process has ended.
 */
import { hash, randomBytes } from "node:crypto";

const TICKET_MS = 120_000;

const secret = (): string => randomBytes(32).toString("base64url");

/** Digests are compared, so the time that it takes tells nothing. */
const digestOf = (word: string): string => hash("sha256", `Bearer ${word}`);
const shownBy = (request: Request): string => hash("sha256", request.headers.get("authorization") ?? "");

export class Keys {
  readonly key: string = secret();
  readonly #tickets = new Set<string>();

  opens(request: Request): boolean {
    return shownBy(request) === digestOf(this.key);
  }

  /** A word that one browser may trade for the key. A browser is started with it, since others can read a command line. */
  ticket(): string {
    const ticket = secret();
    this.#tickets.add(digestOf(ticket));
    setTimeout(() => this.#tickets.delete(digestOf(ticket)), TICKET_MS).unref();
    return ticket;
  }

  redeem(request: Request): boolean {
    return this.#tickets.delete(shownBy(request));
  }
}
