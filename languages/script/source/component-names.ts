/** The names that a component has from the path of its file. */
import { pascalCase } from "./translation.ts";
import { componentKey } from "../vocabulary.ts";

export const COMPONENT_FILE = /\.(vue|svelte|astro)$/i;

/** The folders and the base name. `index.vue` is known by its folder, and `Map.client.vue` as `Map`. */
function stepsOf(path: string): string[] {
  const steps = path.replace(/(\.(client|server|global))*\.\w+$/, "").split("/");
  return steps.length > 1 && steps.at(-1) === "index" ? steps.slice(0, -1) : steps;
}

const nameOf = (step: string): string => pascalCase(step.replace(/[^\p{L}\p{N}]+/gu, "-")).replaceAll("-", "");

/** SvelteKit calls every page `+page.svelte`, so that takes in the name of its folder, as in `LoginPage`. */
export function componentName(path: string): string {
  const steps = stepsOf(path);
  const folder = steps.at(-1)!.startsWith("+") && steps.at(-2) !== "routes" ? (steps.at(-2) ?? "") : "";
  return nameOf(`${folder}-${steps.at(-1)}`) || "Component";
}

/** Nuxt puts the folders before the name, unless that repeats them: `base/form/FormInput.vue` is `BaseFormInput`. */
function prefixedName(steps: readonly string[]): string {
  const [own, folders] = [nameOf(steps.at(-1)!), steps.slice(0, -1).map(nameOf)];
  const repeated = folders.findIndex((_, i) => `${own}A`.match(`^${folders.slice(i).join("")}[A-Z]`));
  return folders.slice(0, repeated < 0 ? undefined : repeated).join("") + own;
}

/** The keys by which a template finds a Vue component below `components/`, if the project imports those by itself. */
export function componentKeys(path: string): string[] {
  const below = /(?:^|\/)components\/(.+\.vue)$/.exec(path)?.[1];
  if (below === undefined) return [];
  return [componentKey("file", componentName(path)), componentKey("path", prefixedName(stepsOf(below)))];
}
