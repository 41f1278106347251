/** Choosing among the repositories of a workspace. For a single project, none of this shows. */
import type { ComponentChildren, JSX } from "preact";
import type { Screen } from "../../protocol.ts";
import { address, go, hrefHere, hrefOf, useParams } from "../state/address.ts";
import { status } from "../state/server.ts";
import { Section } from "./lists.tsx";

/** Whether the view is of a workspace, and of no one repository in it. */
export function useWholeWorkspace(): boolean {
  const [params, now] = [useParams(), status.use()];
  return now?.repositories !== undefined && !params.has("repository");
}

export function RepositoryChooser(): JSX.Element | null {
  const [{ pathname, searchParams }, names] = [address.use(), status.use()?.repositories];
  if (!names) return null;
  // Paths and symbols are those of the repository that is left. A question is not.
  const open = (name: string): void =>
    go(hrefOf(pathname.slice(1) as Screen, { repository: name || null, q: searchParams.get("q") }));
  return (
    <select
      aria-label="Repository"
      value={searchParams.get("repository") ?? ""}
      onChange={({ currentTarget }) => open(currentTarget.value)}
    >
      <option value="">All repositories</option>
      {names.map((name) => (
        <option value={name}>{name}</option>
      ))}
    </select>
  );
}

/** For what only a single repository has. */
export function InRepository({ children }: { children: ComponentChildren }): JSX.Element {
  const names = status.use()?.repositories;
  if (!useWholeWorkspace()) return <>{children}</>;
  return (
    <div class="page narrow">
      <Section title="Choose a repository" items={names} first={50}>
        {(repository) => (
          <a class="place" href={hrefHere({ repository })}>
            <span class="name">{repository}</span>
          </a>
        )}
      </Section>
    </div>
  );
}
