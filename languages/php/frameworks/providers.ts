/** The values that PHPUnit's data providers give to the parameters of a test. */
import type { Linker } from "../../evaluator/policy.ts";
import { itemsOf, termOf, type Term } from "../../evaluator/terms.ts";
import type { Site } from "../../evaluator/wiring.ts";
import type { Decl } from "../../facts/model.ts";
import { MOST_ROWS, providers, yieldedBy } from "../vocabulary.ts";
import { methodOf } from "./reading.ts";

/** A row that cannot be read is undefined. */
function rowsOf(cx: Linker, provider: Decl | undefined): (Term | undefined)[] {
  const given = [...new Set(provider && [...provider.initials, ...provider.values])];
  const rows = given.flatMap((value) => {
    const row = yieldedBy(value);
    const items = row ? [termOf(row)] : itemsOf(cx, termOf(value));
    return items.length > 0 ? items : [undefined];
  });
  return rows.length > 0 && rows.length < MOST_ROWS ? rows : [...rows.slice(0, MOST_ROWS), undefined];
}

/** A call in a test, once for each row of its data. */
export function withProvidedData(cx: Linker, site: Site): Site[] {
  const test = site.source;
  if (!test) return [site];
  const rows = (providers.of(test) ?? []).flatMap((name) => rowsOf(cx, methodOf(cx, test.parent, name)));
  const withRow = (row: Term | undefined): Site => {
    const bound = new Map(site.bound);
    for (const [i, item] of itemsOf(cx, row).entries()) {
      const { expr } = item;
      const parameter = expr.kind === "named" ? test.params.find(({ name }) => name === expr.name) : test.params[i];
      if (parameter) bound.set(parameter, item);
    }
    return { ...site, bound };
  };
  return rows.length > 0 ? rows.map(withRow) : [site];
}
