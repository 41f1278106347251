/**
 * The mappings of interfaces that the build generates from an OpenAPI description. They are not in the repository, but
 * the description is, and each of their methods is named after an `operationId` there.
 */
import { ancestorsOf } from "../../evaluator/members.ts";
import { nearestPaths } from "../../evaluator/foreign.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { Flag, has, type Decl } from "../../facts/model.ts";
import { BUILD_FILES, specsNamedIn } from "../link/resources.ts";
import { yamlDocuments } from "../../common/yaml.ts";
import { moduleOf } from "./application.ts";

export interface Mapping {
  readonly methods: readonly string[];
  readonly urls: readonly string[];
}

const entriesOf = (value: unknown): [string, unknown][] =>
  typeof value === "object" && value ? Object.entries(value) : [];
const fieldOf = (value: unknown, name: string): unknown => entriesOf(value).find(([key]) => key === name)?.[1];

/** The generator makes `listPets` of `list_pets` and of `ListPets`. */
const loosely = (name: string): string => name.toLowerCase().replace(/[\W_]/g, "");

function operationsOf(cx: Linker, module: string): Map<string, Mapping> {
  const specs = BUILD_FILES.flatMap((name) => specsNamedIn(cx.index.manifest(module + name) ?? ""))
    .flatMap((name) => nearestPaths(module, cx.index.manifestsNamed(name)))
    .map((path) => yamlDocuments(cx.index.manifest(path) ?? "")[0]);
  const operations = new Map<string, Mapping>();
  for (const [url, item] of specs.flatMap((spec) => entriesOf(fieldOf(spec, "paths"))))
    for (const [method, operation] of entriesOf(item)) {
      const id = fieldOf(operation, "operationId");
      if (typeof id === "string") operations.set(loosely(id), { methods: [method], urls: [url] });
    }
  return operations;
}

export function generatedMapping(cx: Linker, method: Decl): Mapping | undefined {
  const isGenerated = ancestorsOf(cx, method.parent!).some(
    (base) => base.kind === "external" && base.name.endsWith("Api"),
  );
  if (!isGenerated || !has(method, Flag.Exported)) return undefined;
  const module = moduleOf(method.file.path);
  return cx.memo.cachedIn(cx.project, "operations", module, () => operationsOf(cx, module))?.get(loosely(method.name));
}
