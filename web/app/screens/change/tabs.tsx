import type { ComponentChildren, JSX } from "preact";
import { Choices } from "../../parts/controls.tsx";
import { hrefOf } from "../../state/address.ts";

const TITLES = { change: "Working tree", impact: "Impact", generations: "Generations" };

export const ChangeBar = ({
  chosen,
  children,
}: {
  chosen: keyof typeof TITLES;
  children?: ComponentChildren;
}): JSX.Element => (
  <div class="bar ruled">
    <h1 class="unseen">{TITLES[chosen]}</h1>
    <Choices
      label="Kinds of change"
      choices={(Object.keys(TITLES) as (typeof chosen)[]).map((screen) => ({
        title: TITLES[screen],
        href: hrefOf(screen),
        isChosen: screen === chosen,
      }))}
    />
    <div class="bar">{children}</div>
  </div>
);
