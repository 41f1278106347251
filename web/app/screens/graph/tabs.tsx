import type { JSX } from "preact";
import { Choices } from "../../parts/controls.tsx";
import { hrefOf, type Params } from "../../state/address.ts";

export const GraphTabs = ({ chosen, params }: { chosen: "graph" | "modules"; params?: Params }): JSX.Element => (
  <Choices
    label="Kinds of graph"
    choices={[
      { title: "Calls", href: hrefOf("graph", params), isChosen: chosen === "graph" },
      { title: "Modules", href: hrefOf("modules"), isChosen: chosen === "modules" },
    ]}
  />
);
