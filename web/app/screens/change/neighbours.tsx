import type { JSX } from "preact";
import type { Neighbour } from "../../../../query/code/neighbours.ts";
import { PlaceLink, Section } from "../../parts/lists.tsx";

export const Neighbours = ({
  title,
  items,
  total,
}: {
  title: string;
  items: readonly Neighbour[];
  total?: number | undefined;
}): JSX.Element => (
  <Section title={title} items={items} total={total}>
    {({ repository, path, qualified_name, depth = 1, via, inferred, reason, sites: [site] }) => (
      <PlaceLink
        at={{ path, ...site, repository }}
        name={qualified_name}
        tags={[depth > 1 && `depth ${depth}`, inferred && "inferred", reason && "possible"]}
        text={via ? `via ${via}` : site?.text}
      />
    )}
  </Section>
);
