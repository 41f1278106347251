/** What stands in the place of an answer: that it is on its way, has failed, or is empty; and what qualifies one. */
import type { ComponentChildren, JSX } from "preact";
import type { Outcome } from "../../../query/serving/outcome.ts";
import { hrefHere, hrefOf } from "../state/address.ts";
import type { Asked, Failure } from "../state/answers.ts";
import { status } from "../state/server.ts";
import { PlaceLink } from "./lists.tsx";
import { counted } from "./words.ts";

/** The server's sentences put commands between backticks. */
export const Sentence = ({ text }: { text: string }): JSX.Element => (
  <>{text.split("`").map((part, i) => (i % 2 ? <code>{part}</code> : part))}</>
);

export const Empty = ({ children }: { children: ComponentChildren }): JSX.Element => <p class="empty">{children}</p>;

export const Loading = (): JSX.Element => (
  <p class="empty loading" role="status">
    Loading…
  </p>
);

const TITLES: Partial<Record<Failure["code"], string>> = {
  AMBIGUOUS_EDGE: "Which one?",
  SYMBOL_NOT_FOUND: "Not found",
  tool_unavailable: "Not in this graph",
};

interface Candidate {
  readonly repository?: string;
  readonly id?: string;
  readonly name?: string;
  readonly qualified_name?: string;
  readonly path?: string;
  readonly line?: number;
}

/** `param` is the parameter of the address in which a candidate takes the place of what was asked for. */
export function Failed({ error, param }: { error: Failure; param?: string | undefined }): JSX.Element {
  const candidates = (param ? (error.candidates ?? []) : []) as Candidate[];
  const title = TITLES[error.code];
  return (
    <div class={title ? "notice" : "notice bad"} role="alert">
      <strong>{title ?? "That failed"}</strong>
      <p>
        {candidates.length > 0 && error.code === "AMBIGUOUS_EDGE" ? (
          "Several have that name. If yours is not listed, search for it with its class or its file."
        ) : (
          <Sentence text={error.message} />
        )}
      </p>
      <ul class="rows">
        {candidates.map(({ repository, id, name, qualified_name, path, line }) => (
          <li>
            <PlaceLink
              at={{ repository, path: path ?? "", line }}
              name={qualified_name ?? name}
              href={hrefHere({ repository, [param!]: (param === "path" ? undefined : id) ?? path })}
            />
          </li>
        ))}
      </ul>
      {error.code === "SYMBOL_NOT_FOUND" && <a href={hrefOf("search")}>Search for it</a>}
    </div>
  );
}

interface ShownProps<Answer> {
  readonly asked: Asked<Answer>;
  readonly param?: string;
  readonly children: (answer: Answer) => ComponentChildren;
}

export function Shown<Answer>({ asked: { answer, error }, param, children }: ShownProps<Answer>): JSX.Element {
  if (error) return <Failed error={error} param={param} />;
  return answer === undefined ? <Loading /> : <>{children(answer)}</>;
}

type Qualified = Pick<Outcome, "blind_spots" | "stale_files"> & { note?: string | undefined };

/** What an answer says of its own limits. */
export function Caveats({ of: { blind_spots = [], stale_files = [], note } }: { of: Qualified }): JSX.Element {
  const isRefreshing = status.use()?.progress?.state === "building";
  const remedy = isRefreshing ? "A refresh is under way." : "`brain pipeline run --changed` catches up.";
  const stale = `${counted(stale_files.length, "file")} here changed after the graph was built, so lines may have moved. ${remedy}`;
  const all = [note, stale_files.length > 0 && stale, ...blind_spots.map((spot) => `Blind spot: ${spot}`)];
  return (
    <>
      {all.map(
        (text) =>
          text && (
            <p class="caveat">
              <Sentence text={text} />
            </p>
          ),
      )}
    </>
  );
}
