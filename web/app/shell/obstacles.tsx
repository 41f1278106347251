/** What keeps the screens from being shown, and what is wrong with the graph that they show. */
import type { JSX } from "preact";
import type { Status } from "../../protocol.ts";
import { Sentence } from "../parts/states.tsx";
import { signIn, type Connection } from "../state/server.ts";

export function SignIn(): JSX.Element {
  function submit(event: Event): void {
    event.preventDefault();
    void signIn((new FormData(event.currentTarget as HTMLFormElement).get("token") as string).trim());
  }
  return (
    <form class="page narrow" onSubmit={submit}>
      <h1>This needs a key</h1>
      <p>
        Open the address that <code>brain ui</code> printed at its last start, or paste what{" "}
        <code>brain mcp token</code> prints.
      </p>
      <div class="bar start">
        <input name="token" type="password" aria-label="Token" autocomplete="off" />
        <button class="main">Continue</button>
      </div>
    </form>
  );
}

export function NoGraph({ progress, project }: Status): JSX.Element {
  const isBuilding = progress?.state === "building";
  return (
    <div class="page narrow" role="status">
      <h1>
        {isBuilding
          ? `Building the graph of ${project}`
          : progress?.state === "failed"
            ? "The graph could not be built"
            : "There is no graph yet"}
      </h1>
      {isBuilding && <progress aria-label="Building" />}
      <p>
        <Sentence text={progress?.message ?? "Run `brain pipeline run`. This page opens the graph when it is there."} />
      </p>
      {isBuilding && <p class="where">The map opens once the code is read. History and search by meaning follow.</p>}
    </div>
  );
}

export function troubleOf(connection: Connection, now: Status | undefined): string | undefined {
  if (connection === "lost")
    return "The server does not answer. Start `brain ui` again; once its address is open, this page goes on from here.";
  if (!now?.generated_at) return undefined;
  if (now.progress?.state === "failed")
    return `The last refresh failed, so this graph may be out of date. ${now.progress.message}`;
  if (now.progress?.state === "held") return now.progress.message;
  return now.graph_status === "partial" ? "Some files or stages failed to index; `brain info` names them." : undefined;
}
