/** Parses files under their mounts, and links a consumer's files to its providers'. */
import { nearestPaths } from "../../../languages/evaluator/foreign.ts";
import type { FactSource } from "../../../languages/evaluator/source.ts";
import { extractCode, type Facts } from "../../../languages/extract.ts";
import { FLOWS_KEY } from "../../../languages/facts/keys.ts";
import { PRELUDES, languageOf, languages } from "../../../languages/registry.ts";
import { readCacheFile } from "../../../project/cache-file.ts";
import { groupBy, memoise } from "../../../schema/group.ts";
import { blameFile, type Batch, type BatchResult, type Runner } from "../../job.ts";
import { createFileLinker, type LinkedFile } from "../link-file.ts";
import { inferInMemory, memorySource } from "../memory-source.ts";
import { crossJob, mountJob } from "./job.ts";
import type { Consumer, KnownSymbol, Linked, Mounted, Parsed, Unparsed, Use } from "./job.ts";

async function mountFile({ path, text, language, module_id, symbols }: Unparsed): Promise<Parsed> {
  const extracted = await extractCode(path, text, language);
  const known = groupBy(symbols, ({ line, kind, hash }) => `${line} ${kind} ${hash}`);
  // A name alone would not do: a default export may be named after its folder, which the mount has changed.
  function ownId({ line, kind, hash, qualified_name }: KnownSymbol): string | undefined {
    const alike = known.get(`${line} ${kind} ${hash}`) ?? [];
    return (alike.length === 1 ? alike[0] : alike.find((each) => each.qualified_name === qualified_name))?.id;
  }
  const ids = new Map([[extracted.moduleId, module_id]]);
  for (const symbol of extracted.symbols) {
    const id = ownId(symbol);
    if (id) ids.set(symbol.id, id);
  }
  return { path, facts: extracted.facts, ids };
}

async function inTurn<Item, Outcome>(
  items: readonly Item[],
  work: (item: Item) => Promise<Outcome>,
): Promise<BatchResult<Outcome>> {
  const outcomes: Outcome[] = [];
  for (const item of items) outcomes.push(await work(item));
  return { outcomes, rowFiles: [] };
}

export const mountBatch = ({ items }: Batch<null, Unparsed>, runner: Runner): Promise<BatchResult<Parsed>> =>
  inTurn(items, (item) =>
    mountFile(item).catch((error: unknown) => mountJob.lose(item, blameFile(error, runner), null)),
  );

const preludesOf = memoise(async (family: string): Promise<[string, Facts][]> => {
  const own = [...PRELUDES].filter(([path]) => languages[languageOf(path)!]!.family === family);
  const facts: [string, Facts][] = [];
  for (const [path, text] of own) facts.push([path, (await extractCode(path, text, languageOf(path)!)).facts]);
  return facts;
});

/** The files that the last consumer needed. The next mostly needs the same libraries. */
let held = { run: "", files: new Map<string, Mounted>() };

function hold(run: string, names: readonly string[]): ReadonlyMap<string, Mounted> {
  function load(name: string): Mounted {
    const mounted = (held.run === run ? held.files.get(name) : undefined) ?? readCacheFile<Mounted>(name);
    if (!mounted) throw new Error(`${name} is damaged`);
    return mounted;
  }
  held = { run, files: new Map(names.map((name) => [name, load(name)])) };
  return held.files;
}

type Target = Pick<Use, "target_repository" | "target_id" | "folder">;

/** A call that may be of more of a library's functions than this looks one up in a table, and uses none in particular. */
const MOST_TARGETS = 3;

function usesIn(
  { refs, relations }: LinkedFile,
  own: ReadonlyMap<string, string>,
  targets: ReadonlyMap<string, Target>,
): Use[] {
  const shared = new Set(refs.flatMap(({ target_id, line, col }) => (own.has(target_id!) ? `${line} ${col}` : [])));
  const atPlaces = groupBy(refs, ({ line, col }) => `${line} ${col}`);
  const few = [...atPlaces.values()].filter(
    (all) => all.filter((ref) => targets.has(ref.target_id!)).length <= MOST_TARGETS,
  );
  const stated = relations.map((relation) => ({ ...relation, col: 0, name: "", dispatches: false }));
  return [...few.flat(), ...stated].flatMap(({ path, line, col, name, kind, dispatches, ...ends }) => {
    const [source_id, target] = [own.get(ends.source_id), targets.get(ends.target_id!)];
    if (!source_id || !target) return [];
    return { path, line, col, name, kind, dispatches, source_id, ...target, isShared: shared.has(`${line} ${col}`) };
  });
}

async function linkConsumer(run: string, consumer: Consumer, runner: Runner): Promise<Linked> {
  const { cacheFile, providers, provided, family } = consumer;
  const files = hold(run, [cacheFile, ...providers.map((each) => each.cacheFile)]);
  const { code } = files.get(cacheFile)!;
  const facts = new Map(await preludesOf(family));
  const [own, targets] = [new Map<string, string>(), new Map<string, Target>()];
  for (const [path, file] of code) {
    facts.set(path, file.facts);
    for (const [mounted, id] of file.ids) own.set(mounted, id);
  }
  for (const { repository: target_repository, cacheFile, folders } of providers) {
    const { code, shipped } = files.get(cacheFile)!;
    for (const folder of folders)
      for (const path of shipped.get(folder) ?? []) {
        facts.set(path, code.get(path)!.facts);
        for (const [mounted, target_id] of code.get(path)!.ids)
          targets.set(mounted, { target_repository, target_id, folder });
      }
  }
  const source: FactSource = {
    ...memorySource(facts, new Map([...files.values()].flatMap(({ manifests }) => [...manifests]))),
    provided(from, name) {
      const [only, other] = nearestPaths(`${from}/`, provided.get(name)?.map((folder) => `${folder}/`) ?? []);
      return other === undefined ? only?.slice(0, -1) : undefined;
    },
  };
  const linker = createFileLinker(source);
  const untyped = source.publishers(FLOWS_KEY).filter((path) => code.has(path));
  const slotTypes = await inferInMemory(linker, untyped);
  let failure: string | undefined;
  const uses = [...code.keys()].flatMap((path) => {
    try {
      const linked = linker.link(path, slotTypes);
      if (linked.overflowed) runner.outOfStack();
      return usesIn(linked, own, targets);
    } catch (error) {
      failure ??= `${path.slice(path.indexOf("/") + 1)}: ${blameFile(error, runner)}`;
      return [];
    }
  });
  return { place: consumer.place, uses, failure };
}

export const crossBatch = ({ shared, items }: Batch<string, Consumer>, runner: Runner): Promise<BatchResult<Linked>> =>
  inTurn(items, (item) =>
    linkConsumer(shared, item, runner).catch((error: unknown) => crossJob.lose(item, blameFile(error, runner), shared)),
  );
