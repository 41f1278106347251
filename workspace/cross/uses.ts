/** Finds the uses of other repositories' packages in a repository's code. */
import { inFolder } from "../../languages/facts/keys.ts";
import { addTo } from "../../languages/facts/model.ts";
import { groupBy } from "../../schema/group.ts";
import { isAmong } from "../../schema/sql-text.ts";
import { refs } from "../../schema/tables/code.ts";
import type { CrossRefRow, RepositoryLinkRow } from "../../schema/tables/workspace.ts";
import type { Consumer, Use } from "../../stages/link/mounted/job.ts";
import { cacheFileOf, mountOf } from "./mounts.ts";
import type { Offer, Sight } from "./packages.ts";
import type { Select } from "./pinned.ts";
import type { Joined } from "./requests.ts";

export const mountedFolder = ({ repository, folder }: Offer): string => inFolder(mountOf(repository), folder);

/** What a worker needs to know of the packages that are seen. */
export function providersOf(folder: string, family: string, { seen }: Sight): Pick<Consumer, "providers" | "provided"> {
  const provided = new Map<string, string[]>();
  for (const [offer, names] of seen) for (const name of names) addTo(provided, name, mountedFolder(offer));
  const providers = Array.from(
    groupBy(seen.keys(), ({ repository }) => repository),
    ([repository, offers]) => ({
      repository,
      cacheFile: cacheFileOf(folder, repository, family),
      folders: offers.map(mountedFolder),
    }),
  );
  return { providers, provided };
}

type Place = Pick<Use, "path" | "line" | "col">;

const placeOf = ({ path, line, col }: Place): string => `${line} ${col} ${path}`;

/**
 * The rows of a consumer's uses. Where its own graph names a function or a type and the mounted link names another
 * repository's instead, its own graph is believed. A variable or a module is only where that graph's knowledge ended.
 */
export async function rowsOfUses(
  repository: string,
  { seen, links }: Sight,
  mounted: readonly Use[],
  select: Select,
): Promise<Joined> {
  const uses = mounted.map((use) => ({ ...use, path: use.path.slice(mountOf(repository).length + 1) }));
  const paths = uses.map(({ path }) => path);
  const sql = `SELECT path, line, col FROM refs WHERE regexp_matches(target_id, '^(fn|cls)_') AND ${isAmong("path", paths)}`;
  const settled = new Set(uses.length > 0 ? (await select<Place>([refs], sql)).map(placeOf) : []);
  const offers = new Map(Array.from(seen.keys(), (offer) => [mountedFolder(offer), offer]));
  const direct = groupBy(links, ({ name }) => name);
  const indirect = new Set<Offer>();
  const rows = uses.flatMap(({ folder, isShared, ...use }): CrossRefRow[] => {
    const offer = offers.get(folder)!;
    const stated = direct.get(offer.name);
    if (stated?.some(({ problem }) => problem === "ambiguous") || (!isShared && settled.has(placeOf(use)))) return [];
    if (!stated) indirect.add(offer);
    return [{ ...use, repository, route_id: null }];
  });
  const through = Array.from(indirect, ({ repository: target_repository, name, version }): RepositoryLinkRow => {
    return {
      repository,
      target_repository,
      kind: "package",
      name,
      required: null,
      indexed: version ?? null,
      problem: null,
    };
  });
  return { refs: rows, links: through };
}
