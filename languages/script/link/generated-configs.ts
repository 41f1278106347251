/**
 * What frameworks write by default into the configurations that they generate. Git ignores those, so they are not read,
 * and a fresh clone has none. One that is in the project all the same is read in place of this.
 */
import type { Json } from "./manifests.ts";

const aliases = (folders: Readonly<Record<string, readonly string[]>>): Json => {
  const entries = Object.entries(folders).flatMap(([name, targets]) => [
    [name, targets],
    [`${name}/*`, targets.map((target) => `${target}/*`)],
  ]);
  return { compilerOptions: { paths: Object.fromEntries(entries) as Json } };
};

/** Nuxt 4 keeps the application in `app/`, and Nuxt 3 in the root. */
const NUXT_SOURCE = ["../app", ".."];

export const GENERATED_CONFIGS: readonly (readonly [path: RegExp, config: Json])[] = [
  [/(^|\/)\.svelte-kit\/tsconfig\.json$/, aliases({ $lib: ["../src/lib"] })],
  [
    /(^|\/)\.nuxt\/tsconfig(\.app)?\.json$/,
    {
      ...aliases({ "~": NUXT_SOURCE, "@": NUXT_SOURCE, "~~": [".."], "@@": [".."], "#shared": ["../shared"] }),
      include: [".."],
    },
  ],
];
