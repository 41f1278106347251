import type { JSX } from "preact";
import type { AnswerOf } from "../state/answers.ts";
import { PlaceLink, Section } from "./lists.tsx";

type Violation = AnswerOf<"review">["violations"][number] & { is_known?: boolean };

export const Violations = ({
  items,
  total,
  first,
}: {
  items: readonly Violation[] | undefined;
  total?: number | undefined;
  first?: number;
}): JSX.Element => (
  <Section title="Broken rules" items={items} total={total} first={first}>
    {(violation) => (
      <>
        <PlaceLink
          at={violation}
          name={violation.rule}
          tags={[violation.is_known && "in the baseline"]}
          text={violation.message}
        />
        {violation.chain && (
          <details class="chain">
            <summary class="where">The {violation.chain.length} steps</summary>
            {violation.chain.map((hop) => (
              <PlaceLink at={hop} text={`→ ${hop.target}`} />
            ))}
          </details>
        )}
      </>
    )}
  </Section>
);
