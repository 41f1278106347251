/**
 * Follows requests through the project's own functions.
 *
 * Of `post("/users")`, its file knows only that `post` is given a URL. Another file knows that `post` asks for
 * `/api` and then what it is given, by `POST`. Put together, that is a request for `POST /api/users` in the first.
 */
import { groupBy } from "../../schema/group.ts";
import type { WiringRow } from "../../schema/tables/frameworks.ts";
import { ANY_BASE, GIVEN_URL, joinUrl } from "../../schema/urls.ts";

export const MOST_WRAPPERS = 5;

const isPassedOn = ({ url }: WiringRow): boolean => url !== null && (url.endsWith(GIVEN_URL) || url.endsWith("{}"));

/** What a wrapper puts before the URL that it is given; empty if nothing of that is known. */
const baseOf = ({ url }: WiringRow): string => url!.replace(/(?<!\/\/)(\{[^}]*\}\/?)+$/, "");

/** A call of a wrapper, with what all of that wrapper's own requests agree on. */
function completed(call: WiringRow, inner: readonly WiringRow[]): WiringRow {
  const [base, otherBase] = new Set(inner.map(baseOf));
  const [method, otherMethod] = new Set(inner.map((each) => each.method));
  const head = [ANY_BASE, "{}"].find((each) => call.url?.startsWith(each));
  const isFixed = otherMethod === undefined && method !== "GET" && method !== "ANY";
  return {
    ...call,
    ...(head && base && otherBase === undefined && { url: joinUrl(base, call.url!.slice(head.length)) }),
    ...(isFixed && (call.method === "GET" || call.method === "ANY") && { method: method! }),
  };
}

/** The requests that are sent. `senders` are further functions that are known to send what they are given. */
export function throughWrappers(asked: readonly WiringRow[], senders: ReadonlySet<string>): WiringRow[] {
  const passedOn = groupBy(asked.filter(isPassedOn), ({ source_id }) => source_id);
  const sentBy = new Map<string, WiringRow[]>();
  const used = new Set<WiringRow>();

  function sent(call: WiringRow): WiringRow[] {
    const wrapper = call.target_id;
    if (wrapper === null) return [call];
    const own = passedOn.get(wrapper) ?? [];
    if (!sentBy.has(wrapper)) {
      // A wrapper that calls itself finds this.
      sentBy.set(wrapper, []);
      sentBy.set(wrapper, own.flatMap(sent));
    }
    const inner = sentBy.get(wrapper)!;
    if (inner.length === 0) return senders.has(wrapper) ? [call] : [];
    for (const each of own) used.add(each);
    return [completed(call, inner)];
  }

  // A wrapper's own request is its callers'. Alone, its `/api/{}` would seem to reach routes that none of them asks for.
  return asked
    .map((row) => ({ row, whole: sent(row) }))
    .flatMap(({ row, whole }) => (used.has(row) && row.url!.endsWith(GIVEN_URL) ? [] : whole));
}
