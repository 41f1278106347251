/** Links a few files in memory in two versions, so that a review can compare their routes. */
import { extractCode, type Facts } from "../languages/extract.ts";
import { PRELUDES, isTestPath, languageOf } from "../languages/registry.ts";
import type { RewireInput, Rewiring } from "../query/core/host.ts";
import type { Extensions } from "../schema/extensions.ts";
import type { WiringRow } from "../schema/tables/frameworks.ts";
import { composeRoutes } from "../stages/frameworks/compose.ts";
import { RouteMatcher } from "../stages/frameworks/match.ts";
import { createFileLinker } from "../stages/link/link-file.ts";
import { memorySource } from "../stages/link/memory-source.ts";

async function factsOf(texts: Iterable<readonly [string, string]>, own?: Extensions): Promise<[string, Facts][]> {
  const facts: [string, Facts][] = [];
  for (const [path, text] of texts) {
    const language = languageOf(path, own, text.split("\n", 1)[0]);
    if (language) facts.push([path, (await extractCode(path, text, language)).facts]);
  }
  return facts;
}

function isTest(path: string, own: Extensions | undefined): boolean {
  const language = languageOf(path, own);
  return language !== undefined && isTestPath(path, language);
}

export async function rewire({ wiring, paths, others, before, after, extensions }: RewireInput): Promise<Rewiring> {
  const textsOf = (kind: string): [string, string][] =>
    others.filter((file) => file.kind === kind).map(({ path, text }) => [path, text]);
  const context = [...(await factsOf(PRELUDES)), ...(await factsOf(textsOf("code"), extensions))];
  const kept = wiring.filter(({ file }) => !paths.includes(file));

  async function wiringWith(versions: ReadonlyMap<string, string>): Promise<WiringRow[]> {
    const facts = new Map([...context, ...(await factsOf(versions, extensions))]);
    const linker = createFileLinker(memorySource(facts, new Map(textsOf("manifest"))));
    const own = paths.filter((path) => facts.has(path)).flatMap((path) => linker.link(path).wiring);
    return [...kept, ...own.filter((row) => row.kind === "request" || !isTest(row.file, extensions))];
  }

  const [old, now] = [await wiringWith(before), await wiringWith(after)];
  const [oldRoutes, routes] = [composeRoutes(old), composeRoutes(now)];
  const [oldMatcher, matcher] = [new RouteMatcher(oldRoutes), new RouteMatcher(routes)];
  const byId = new Map(oldRoutes.map(({ row }) => [row.id, row]));
  const stranded = now
    .filter((row) => row.kind === "request" && !matcher.rowsOf(row).some(({ route_id }) => route_id))
    .flatMap((request) =>
      oldMatcher.rowsOf({ ...request, is_guess: request.is_guess || !!request.target_id }).slice(0, 1),
    )
    .flatMap((row) => (row.route_id ? [{ ...row, route: byId.get(row.route_id)! }] : []));
  return { before: [...byId.values()], after: routes.map(({ row }) => row), stranded };
}
