/** Which packages each repository has and requires, and so which of the others' it sees. */
import type { Declared, OwnPackage, Packaging, Requirement } from "../../languages/common/packages.ts";
import { languages } from "../../languages/registry.ts";
import { EXAMPLE_FOLDER, FIXTURE_FOLDER, TEST_FOLDER } from "../../schema/folders.ts";
import { groupBy, memoise, preferring } from "../../schema/group.ts";
import { sqlString } from "../../schema/sql-text.ts";
import { contents } from "../../schema/tables/code.ts";
import type { RepositoryLinkRow } from "../../schema/tables/workspace.ts";
import type { Select } from "./pinned.ts";

/** By family. */
export type Packagings = ReadonlyMap<string, Packaging>;

export async function loadPackagings(): Promise<Packagings> {
  const packagings = new Map<string, Packaging>();
  for (const { family, packaging } of Object.values(languages))
    if (packaging) packagings.set(family, await packaging());
  return packagings;
}

/** By family. */
export async function readPackages(select: Select, packagings: Packagings): Promise<Record<string, Declared>> {
  const pattern = Array.from(packagings.values(), ({ manifests }) => manifests.source).join("|");
  const files = await select<{ path: string; text: string }>(
    [contents],
    `SELECT path, text FROM contents WHERE regexp_matches(path, ${sqlString(pattern)}) ORDER BY length(path), path`,
  );
  return Object.fromEntries(
    [...packagings].flatMap(([family, packaging]) => {
      const own = files.filter(({ path }) => packaging.manifests.test(path));
      return own.length > 0 ? [[family, packaging.read(new Map(own.map(({ path, text }) => [path, text])))]] : [];
    }),
  );
}

const isOfTests = ({ folder }: { folder: string }): boolean =>
  TEST_FOLDER.test(`${folder}/`) || FIXTURE_FOLDER.test(`${folder}/`);

/** Whether a package, or what requires one, is of the product, and not of its tests, examples or copies. */
const isOfProduct = (own: { folder: string }): boolean =>
  !isOfTests(own) && !EXAMPLE_FOLDER.test(`${own.folder}/`) && !/(^|\/)(vendor|node_modules)\//.test(`${own.folder}/`);

export interface Offer extends OwnPackage {
  readonly repository: string;
}

/** What one repository sees of the others' packages of one family. */
export interface Sight {
  /** With the names by which code asks for each. */
  readonly seen: ReadonlyMap<Offer, ReadonlySet<string>>;
  /** For what it requires itself. */
  readonly links: readonly RepositoryLinkRow[];
}

const NOTHING: Declared = { packages: [], requirements: [] };

/** `declared` is by repository, for one family. */
export function sights(declared: ReadonlyMap<string, Declared>, packaging: Packaging): (repository: string) => Sight {
  /** Of two with one name in one repository, the one nearer to the root counts. */
  const ownPackages = memoise((repository: string): ReadonlyMap<string, Offer> => {
    const packages = (declared.get(repository) ?? NOTHING).packages.filter((each) => !isOfTests(each));
    const ranked = [...packages.filter(isOfProduct), ...packages].reverse();
    return new Map(ranked.map((each) => [each.name, { ...each, repository }]));
  });
  const offered = [...declared.keys()].flatMap((repository) =>
    [...ownPackages(repository).values()].filter(isOfProduct),
  );
  const byName = groupBy(offered, ({ name }) => name);
  const passedOn = memoise((repository: string) =>
    groupBy(
      declared.get(repository)!.requirements.filter(({ isDev }) => !isDev),
      ({ folder }) => folder,
    ),
  );

  function offersFor(repository: string, { name, namesSource }: Requirement): Offer[] {
    const own = ownPackages(repository).get(name);
    return own ? [own] : (byName.get(name) ?? []).filter(({ isPrivate }) => namesSource || !isPrivate);
  }

  return (repository) => {
    const seen = new Map<Offer, Set<string>>();
    const isForeign = ({ name }: Requirement): boolean => !ownPackages(repository).has(name);
    function follow(from: string, requirement: Requirement): void {
      const [offer, other] = offersFor(from, requirement);
      if (offer && !other) seen.set(offer, (seen.get(offer) ?? new Set()).add(requirement.alias ?? offer.name));
    }
    const required = (declared.get(repository) ?? NOTHING).requirements.filter(isForeign);
    for (const requirement of required) follow(repository, requirement);
    // The iteration of a map takes in what is added on the way.
    for (const { repository: provider, folder } of seen.keys())
      for (const requirement of passedOn(provider).get(folder)?.filter(isForeign) ?? []) follow(provider, requirement);

    // The version that an example pins says nothing of the product.
    const stated = [...groupBy(required, ({ name }) => name).values()].flatMap((all) => preferring(all, isOfProduct));
    const links = stated.flatMap((requirement) => {
      const { name, range } = requirement;
      return offersFor(repository, requirement).map(({ repository: target_repository, version }, _, offers) => {
        const isOutside = range !== undefined && version !== undefined && packaging.excludes(range, version);
        const problem = offers.length > 1 ? "ambiguous" : isOutside ? "version" : null;
        const versions = { required: range ?? null, indexed: version ?? null };
        return { repository, target_repository, kind: "package", name, ...versions, problem } as const;
      });
    });
    return { seen, links };
  };
}
