/** Asks the server's queries. Their inputs and answers have the types that the queries themselves declare. */
import { useLayoutEffect, useState } from "preact/hooks";
import type { z } from "zod";
import type { Placed } from "../../../query/core/workspace.ts";
import type { SCREEN_QUERIES } from "../../../query/screens/list.ts";
import type { Outcome } from "../../../query/serving/outcome.ts";
import type { Status } from "../../protocol.ts";
import { repositoryHere } from "./address.ts";
import { withRepositories } from "./placed.ts";
import { connection, request, status } from "./server.ts";

type Queries = typeof SCREEN_QUERIES;
export type QueryName = keyof Queries;
export type InputOf<Name extends QueryName> = z.input<Queries[Name]["input"]> & {
  limit?: number;
  /** Without the key, the one in the address is asked. Undefined asks the whole workspace. */
  repository?: string | undefined;
};
export type AnswerOf<Name extends QueryName> = Awaited<ReturnType<Queries[Name]["run"]>> &
  Omit<Outcome, "error"> &
  Placed;
export type Failure = NonNullable<Outcome["error"]>;

/** With neither, it is on its way. */
export interface Asked<Answer> {
  readonly answer?: Answer;
  readonly error?: Failure;
  /** The answer is an earlier one, and stays until the new one comes. */
  readonly isOld?: boolean;
}

const UNREACHABLE: Failure = { code: "QUERY_FAILED", message: "The server does not answer. Start `brain ui` again." };
const MOST_KEPT = 60;

/** So that Back is immediate. What also reads the working tree is asked for each time. */
const kept = new Map<string, Promise<Asked<unknown>>>();
const READS_CHECKOUT: readonly QueryName[] = ["review", "fileVersions", "listGenerations"];

async function send(name: QueryName, body: string): Promise<Asked<unknown>> {
  const outcome = (await request(name, { method: "POST", body }).catch(() => ({ error: UNREACHABLE }))) as Outcome;
  const placed = status.get()?.repositories ? withRepositories(outcome) : outcome;
  return placed.error ? { error: placed.error } : { answer: placed };
}

/** An answer holds for as long as this stays the same. */
const versionOf = (now: Status | undefined): string => `${now?.generated_at} ${now?.rules}`;

const bodyOf = (input: object): string =>
  JSON.stringify(status.get()?.repositories ? { repository: repositoryHere(), ...input } : input);

export function ask<Name extends QueryName>(name: Name, input: InputOf<Name>): Promise<Asked<AnswerOf<Name>>> {
  const body = bodyOf(input);
  const key = `${versionOf(status.get())} ${name} ${body}`;
  const asking = kept.get(key) ?? send(name, body);
  kept.set(key, asking);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value!);
  void asking.then(({ error }) => (error || READS_CHECKOUT.includes(name)) && kept.delete(key));
  return asking as Promise<Asked<AnswerOf<Name>>>;
}

export interface Asking {
  /** Keeps showing the last answer while the input changes, as when the user types. */
  readonly isSteady?: boolean;
  readonly delayMs?: number;
  /** Asks again whenever this changes. */
  readonly attempt?: number;
}

/** Does some work for a key, and again for each new generation or edit of the rules, which leaves what is shown in place until then. */
export function useAsked<Answer>(
  key: string | undefined,
  work: () => Promise<Asked<Answer>>,
  { isSteady = false, delayMs = 0, attempt }: Asking = {},
): Asked<Answer> {
  const [version, isOpen] = [versionOf(status.use()), connection.use() === "open"];
  const [last, setLast] = useState<{ key?: string; asked: Asked<Answer> }>({ asked: {} });
  useLayoutEffect(() => {
    let isWanted = true;
    // When the server goes, what is shown stays.
    const isNews = (asked: Asked<Answer>): boolean => isWanted && !(asked.error === UNREACHABLE && last.key === key);
    const start = (): unknown => work().then((asked) => isNews(asked) && setLast({ key, asked }));
    const timer = key !== undefined && isOpen ? setTimeout(start, delayMs) : undefined;
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, version, isOpen, attempt]);
  if (last.key === key) return last.asked;
  return isSteady && key !== undefined && last.asked.answer ? { ...last.asked, isOld: true } : {};
}

/** Without an input, nothing is asked. */
export const useAnswer = <Name extends QueryName>(
  name: Name,
  input: InputOf<Name> | undefined,
  options?: Asking,
): Asked<AnswerOf<Name>> => useAsked(input && name + bodyOf(input), () => ask(name, input!), options);
