import type { JSX } from "preact";
import type { Risk } from "../../../query/change/risk.ts";
import type { RunCommands } from "../../../query/change/run-commands.ts";
import { Copyable } from "./controls.tsx";
import { Caveats, Sentence } from "./states.tsx";

export const RiskCard = ({ risk, title }: { risk: Risk; title: string }): JSX.Element => (
  <section class="risk" data-level={risk.level}>
    <h2>
      <span class="level">{risk.level} risk</span> {title}
    </h2>
    <ul>
      {risk.reasons.map((reason) => (
        <li>
          <Sentence text={reason} />
        </li>
      ))}
    </ul>
    <Caveats of={risk} />
  </section>
);

export const Commands = ({ commands, commands_note }: RunCommands): JSX.Element => (
  <>
    {commands.map(({ command, source }) => (
      <>
        {source && <p class="where">As {source} sets it:</p>}
        <Copyable text={command} />
      </>
    ))}
    <Caveats of={{ note: commands_note }} />
  </>
);
