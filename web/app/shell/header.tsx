import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Screen } from "../../protocol.ts";
import { Choices } from "../parts/controls.tsx";
import { Finder } from "../parts/finder.tsx";
import { RepositoryChooser } from "../parts/repositories.tsx";
import { address, hrefOf, repositoryHere } from "../state/address.ts";
import { status } from "../state/server.ts";

/** Each part of the view, with its screens. */
const PARTS: Readonly<Record<string, readonly Screen[]>> = {
  Map: ["", "routes"],
  Code: ["code"],
  Graph: ["graph", "modules"],
  Change: ["change", "impact", "generations"],
  SQL: ["sql"],
};

/** So that coming back to a part finds it as it was left. */
const lastVisited = new Map<string, string>();

function Search(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState("");
  const [isOpen, setOpen] = useState(false);
  const here = address.use();
  function open(): void {
    dialog.current!.showModal();
    setOpen(true);
  }
  useLayoutEffect(() => dialog.current!.close(), [here]);
  useLayoutEffect(() => {
    addEventListener("keydown", (event) => {
      const isTyping = (event.target as Element).closest("input, select, [contenteditable=true]") !== null;
      if (event.key === "k" ? !event.metaKey && !event.ctrlKey : event.key !== "/" || isTyping) return;
      event.preventDefault();
      open();
    });
  }, []);
  return (
    <>
      <button class="search" onClick={open}>
        Search <kbd>/</kbd>
      </button>
      <dialog
        ref={dialog}
        aria-label="Search"
        onClose={() => setOpen(false)}
        onClick={({ target }) => target === dialog.current && dialog.current!.close()}
      >
        {isOpen && <Finder text={text} onText={setText} />}
        <p class="where">
          <kbd>↑</kbd> <kbd>↓</kbd> choose, <kbd>Enter</kbd> opens, <kbd>Esc</kbd> closes.{" "}
          <a href={hrefOf("search", { q: text })}>Keep as a page</a>
        </p>
      </dialog>
    </>
  );
}

function Theme(): JSX.Element {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const [chosen, setChosen] = useState(localStorage.getItem("theme"));
  document.documentElement.style.colorScheme = chosen ?? "";
  const other = (chosen ?? system) === "dark" ? "light" : "dark";
  function toggle(): void {
    if (other === system) localStorage.removeItem("theme");
    else localStorage.setItem("theme", other);
    setChosen(localStorage.getItem("theme"));
  }
  return (
    <button onClick={toggle} aria-label={`Use the ${other} theme`} title={`Use the ${other} theme`}>
      ◐
    </button>
  );
}

export function Header(): JSX.Element {
  const [{ pathname, search }, now] = [address.use(), status.use()];
  const choices = Object.entries(PARTS).map(([title, screens]) => {
    const isChosen = screens.some((screen) => pathname === `/${screen}`);
    const key = `${title} ${repositoryHere()}`;
    if (isChosen) lastVisited.set(key, pathname + search);
    return { title, isChosen, href: (!isChosen && lastVisited.get(key)) || hrefOf(screens[0]!) };
  });
  const isBuilding = now?.progress?.state === "building";
  return (
    <header>
      <a class="brand" href="/">
        brain
      </a>
      <RepositoryChooser />
      <Choices label="Screens" choices={choices} />
      {now?.generated_at && <Search />}
      {now?.generated_at && (
        <span
          class="freshness"
          data-building={isBuilding}
          title={isBuilding ? now.progress!.message : `Built ${new Date(now.generated_at).toLocaleString()}`}
        >
          {isBuilding ? "Refreshing" : `Generation ${now.generation}`}
        </span>
      )}
      <Theme />
    </header>
  );
}
