import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { go, hrefHere, type Params } from "../state/address.ts";

interface ChoicesProps {
  readonly label: string;
  readonly choices: readonly { readonly title: string; readonly href: string; readonly isChosen: boolean }[];
}

/** Tabs that are links, since each is a view with an address. */
export const Choices = ({ label, choices }: ChoicesProps): JSX.Element => (
  <nav class="choices" aria-label={label}>
    {choices.map(({ title, href, isChosen }) => (
      <a href={href} aria-current={isChosen ? "page" : undefined}>
        {title}
      </a>
    ))}
  </nav>
);

/** Choices that set one parameter of this view. */
export const choicesOf = (
  param: string,
  titles: Readonly<Record<string, string>>,
  chosen: string,
): ChoicesProps["choices"] =>
  Object.entries(titles).map(([value, title]) => ({
    title,
    href: hrefHere({ [param]: value }),
    isChosen: value === chosen,
  }));

interface CrumbsProps {
  readonly root: string;
  readonly path: string;
  hrefOf(folder: string): string;
}

export function Crumbs({ root, path, hrefOf }: CrumbsProps): JSX.Element {
  const names = [root, ...path.split("/").filter(Boolean)];
  return (
    <nav class="crumbs" aria-label="Folders above">
      {names.slice(0, -1).map((name, i) => (
        <a href={hrefOf(names.slice(1, i + 1).join("/"))}>{name}</a>
      ))}
      <h1>{names.at(-1)}</h1>
    </nav>
  );
}

interface FieldProps {
  readonly label: string;
  readonly param: string;
  readonly value: string;
  readonly hint: string;
  /** The parameters that a new value makes pointless. */
  readonly resets?: Params;
}

/** A parameter of this view, which Enter sets. */
export function Field({ label, param, value, hint, resets }: FieldProps): JSX.Element {
  function submit(event: Event): void {
    event.preventDefault();
    const typed = new FormData(event.currentTarget as HTMLFormElement).get(param) as string;
    go(hrefHere({ ...resets, [param]: typed.trim() || null }));
  }
  return (
    <form class="field" onSubmit={submit}>
      <label>
        {label}{" "}
        <input key={value} name={param} defaultValue={value} placeholder={hint} spellcheck={false} autocomplete="off" />
      </label>
    </form>
  );
}

export function Copyable({ text }: { text: string }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  return (
    <div class="copyable">
      <pre tabIndex={0}>{text}</pre>
      {isSecureContext && (
        <button onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text))}>
          {copied === text ? "Copied" : "Copy"}
        </button>
      )}
    </div>
  );
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
