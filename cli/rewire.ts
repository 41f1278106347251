/** Links a few files in memory in two versions, so that a review can compare their routes and their dependencies. */
import { extractCode, type Facts } from "../languages/extract.ts";
import { PRELUDES, isTestPath, languageOf } from "../languages/registry.ts";
import type { Relinked, RewireInput, Rewiring, TwoVersions } from "../query/core/host.ts";
import type { Extensions } from "../schema/extensions.ts";
import type { WiringRow } from "../schema/tables/frameworks.ts";
import { composeRoutes } from "../stages/frameworks/compose.ts";
import { RouteMatcher } from "../stages/frameworks/match.ts";
import { createFileLinker, type LinkedFile } from "../stages/link/link-file.ts";
import { memorySource } from "../stages/link/memory-source.ts";

const parsedFor = new WeakMap<object, Map<string, Promise<Facts>>>();

async function factsOf(
  change: object,
  texts: Iterable<readonly [string, string]>,
  own?: Extensions,
): Promise<[string, Facts][]> {
  const parsed = parsedFor.get(change) ?? parsedFor.set(change, new Map()).get(change)!;
  const facts: [string, Facts][] = [];
  for (const [path, text] of texts) {
    const language = languageOf(path, own, text.split("\n", 1)[0]);
    if (!language) continue;
    const key = `${path}\0${text}`;
    if (!parsed.has(key))
      parsed.set(
        key,
        extractCode(path, text, language).then((code) => code.facts),
      );
    facts.push([path, await parsed.get(key)!]);
  }
  return facts;
}

function isTest(path: string, own: Extensions | undefined): boolean {
  const language = languageOf(path, own);
  return language !== undefined && isTestPath(path, language);
}

async function linkBoth({
  change,
  paths,
  others,
  before,
  after,
  extensions,
}: TwoVersions): Promise<[LinkedFile[], LinkedFile[]]> {
  const textsOf = (kind: string): [string, string][] =>
    others.filter((file) => file.kind === kind).map(({ path, text }) => [path, text]);
  const context = [...(await factsOf(change, PRELUDES)), ...(await factsOf(change, textsOf("code"), extensions))];
  async function link(versions: ReadonlyMap<string, string>): Promise<LinkedFile[]> {
    const facts = new Map([...context, ...(await factsOf(change, versions, extensions))]);
    const linker = createFileLinker(memorySource(facts, new Map(textsOf("manifest"))));
    return paths.filter((path) => facts.has(path)).map((path) => linker.link(path));
  }
  return [await link(before), await link(after)];
}

const rowsOf = (files: readonly LinkedFile[]): Relinked => ({
  imports: files.flatMap(({ imports }) => imports),
  refs: files.flatMap(({ refs }) => refs),
  relations: files.flatMap(({ relations }) => relations),
  modules: files.flatMap(({ modules }) => modules),
});

export async function relink(input: TwoVersions): Promise<Record<"before" | "after", Relinked>> {
  const [before, after] = await linkBoth(input);
  return { before: rowsOf(before), after: rowsOf(after) };
}

export async function rewire(input: RewireInput): Promise<Rewiring> {
  const kept = input.wiring.filter(({ file }) => !input.paths.includes(file));
  const wiringWith = (files: readonly LinkedFile[]): WiringRow[] => [
    ...kept,
    ...files
      .flatMap(({ wiring }) => wiring)
      .filter((row) => row.kind === "request" || !isTest(row.file, input.extensions)),
  ];
  const [old, now] = (await linkBoth(input)).map(wiringWith) as [WiringRow[], WiringRow[]];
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
