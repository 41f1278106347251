/** The URLs of routes and requests, in which `{name}` is a parameter and `{}` a part that is not known. */

/** Two parts of a URL, with one slash between them. */
export const joinUrl = (head: string, tail: string): string =>
  head === "" || tail === "" ? head + tail : `${head.replace(/\/+$/, "")}/${tail.replace(/^\/+/, "")}`;

/** A name and a password before a host. A password may hold any sign, so only its `@` and not being a port tell it. */
const USER = /(?<=^[^/]*\/\/)([^/?#]*|[^/?#:]*:(?!(\d+|\{\})([/?#]|$))[^@]*)@/;

/** A long segment with a run of letters and digits, as the key of a webhook is. */
const KEY = /(?<=(^|[^/])\/)(?=[^/]{20})[^/]*?(?=[a-z\d]{12})[a-z]*\d[^/]*/gi;

/** A request's URL without the parts that may hold credentials: the user, a key, the query and the fragment. */
export const withoutSecrets = (url: string): string =>
  url
    .replace(USER, "")
    .replace(/[?#].*/s, "")
    .replace(KEY, "{}");

/** Begins the URL of a request whose client may be given a base somewhere else. Unlike `{}`, it is not shown. */
export const ANY_BASE = "{~}";

/** Ends the URL of a route that takes its letters in any case. It is not shown. */
export const ANY_CASE = "{aA}";

/** Ends the URL of a request where that is what the enclosing function was given. */
export const GIVEN_URL = "{url}";

export const segmentsOf = (url: string): string[] => url.split("/").filter(Boolean);

const OPEN_PART = /\{[^}]*\}/;

export const isLiteral = (segment: string): boolean => !OPEN_PART.test(segment);

/** Whether a written segment can be what one with open parts stands for. */
function fills(literal: string, open: string): boolean {
  const [first, ...others] = open.split(OPEN_PART);
  const last = others.pop()!;
  let at = literal.startsWith(first!) ? first!.length : -1;
  for (const part of others) at = at < 0 || !literal.includes(part, at) ? -1 : literal.indexOf(part, at) + part.length;
  return at >= 0 && literal.length - last.length >= at && literal.endsWith(last);
}

export const shapeOf = (url: string): string => url.split(OPEN_PART).join("{}");

/** Whether two segments with open parts can stand for one. `{}.json` and `{name}.csv` cannot. */
function mayBeAlike(one: string, other: string): boolean {
  const [a, b] = [one.split(OPEN_PART), other.split(OPEN_PART)];
  const [headA, headB, tailA, tailB] = [a[0]!, b[0]!, a.at(-1)!, b.at(-1)!];
  return (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA));
}

/** What it takes for a segment of a request to be that of a route. A router prefers a written one to a parameter. */
function costOfSegment(asked: string, served: string): number {
  if (isLiteral(asked))
    return isLiteral(served) ? (asked === served ? 0 : Infinity) : fills(asked, served) ? 1 : Infinity;
  if (!isLiteral(served)) return shapeOf(asked) === shapeOf(served) ? 0 : mayBeAlike(asked, served) ? 1 : Infinity;
  // `/users{}` is `/users` with a query, and `/{}` could be any word, but is more likely a parameter.
  return fills(served, asked) ? (asked.startsWith(served) ? 0 : UNSURE) : Infinity;
}

/** A match that costs this much rests on a part that is not known. */
export const UNSURE = 100;
const COST_OF_REST = 20;

/** What is written before the rest, as in `/files{*}`, must begin the request's segment there. */
function costOfHead(asked: string | undefined, served: string): number {
  const head = served.slice(0, served.indexOf("{"));
  if (head === "") return 0;
  if (asked === undefined) return Infinity;
  const start = asked.split(OPEN_PART)[0]!;
  if (start.startsWith(head)) return 1 / (1 + head.length) - 1;
  return start !== asked && head.startsWith(start) ? UNSURE : Infinity;
}

/** How badly a request fits a route: 0 at best, and `Infinity` if it cannot reach it. `{*name}` takes all the rest. */
export function costOfMatch(asked: readonly string[], served: readonly string[]): number {
  const rest = served.findIndex((segment) => segment.includes("{*"));
  const length = rest < 0 ? served.length : rest;
  if (rest < 0 ? asked.length !== length : asked.length < length) return Infinity;
  let cost = rest < 0 ? 0 : COST_OF_REST - Math.min(length, COST_OF_REST / 2) + costOfHead(asked[rest], served[rest]!);
  for (let i = 0; i < length && cost < Infinity; i++) cost += costOfSegment(asked[i]!, served[i]!);
  return cost;
}
