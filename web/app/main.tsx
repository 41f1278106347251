import { render, type ComponentType, type JSX } from "preact";
import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import type { Screen } from "../protocol.ts";
import { useWholeWorkspace } from "./parts/repositories.tsx";
import { Failed, Loading, Sentence } from "./parts/states.tsx";
import { baseNameOf } from "./parts/words.ts";
import { Header } from "./shell/header.tsx";
import { NoGraph, SignIn, troubleOf } from "./shell/obstacles.tsx";
import { address, followLinks } from "./state/address.ts";
import { connect, connection, status } from "./state/server.ts";

const SCREENS: Record<Screen | "workspace", () => Promise<{ default: ComponentType }>> = {
  "": () => import("./screens/map/index.tsx"),
  workspace: () => import("./screens/map/workspace.tsx"),
  search: () => import("./screens/search.tsx"),
  routes: () => import("./screens/routes.tsx"),
  code: () => import("./screens/code/index.tsx"),
  graph: () => import("./screens/graph/calls.tsx"),
  modules: () => import("./screens/graph/modules.tsx"),
  change: () => import("./screens/change/review.tsx"),
  impact: () => import("./screens/change/impact.tsx"),
  generations: () => import("./screens/change/generations.tsx"),
  sql: () => import("./screens/sql/index.tsx"),
};

const BROKEN = { code: "QUERY_FAILED", message: "This screen could not be shown. Reload the page." } as const;

function LoadedScreen({ screen }: { screen: keyof typeof SCREENS }): JSX.Element {
  const [loaded, setLoaded] = useState<{ default: ComponentType } | "failed">();
  const [error, recover] = useErrorBoundary((cause) => reportError(cause));
  useLayoutEffect(() => void (error && recover()), [address.use()]);
  useLayoutEffect(() => void SCREENS[screen]().then(setLoaded, () => setLoaded("failed")), []);
  if (error || loaded === "failed") return <Failed error={BROKEN} />;
  return loaded ? <loaded.default /> : <Loading />;
}

function App(): JSX.Element {
  const [{ pathname, searchParams }, state, now] = [address.use(), connection.use(), status.use()];
  const screen = useWholeWorkspace() && pathname === "/" ? "workspace" : (pathname.slice(1) as Screen);
  const subject = baseNameOf(searchParams.get("path") ?? searchParams.get("folder") ?? "") || screen;
  document.title = [subject, searchParams.get("repository"), now?.project, "brain"].filter(Boolean).join(" · ");
  const trouble = troubleOf(state, now);
  return (
    <>
      <Header />
      <main>
        {trouble && (
          <p class="caveat" role="alert">
            <Sentence text={trouble} />
          </p>
        )}
        {state === "refused" ? (
          <SignIn />
        ) : (
          now && (now.generated_at ? <LoadedScreen key={screen} screen={screen} /> : <NoGraph {...now} />)
        )}
      </main>
    </>
  );
}

followLinks();
void connect();
// The first screen loads while the server is asked for its state. A failure is met again when it is shown.
SCREENS[location.pathname.slice(1) as Screen]().catch(() => undefined);
render(<App />, document.body);
