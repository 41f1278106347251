/** The rows that linking gives for one file. */
import type { FileModuleRow, ImportRow, RefRow, RelationRow } from "../../schema/tables/code.ts";
import type { WiringRow } from "../../schema/tables/frameworks.ts";
import { RuleRunner, type Rule } from "../../languages/evaluator/rule-runner.ts";
import type { Wiring } from "../../languages/evaluator/wiring.ts";
import type { TypeLinkRow } from "../../schema/tables/languages.ts";
import type { DecodedBodies } from "../../languages/facts/decode.ts";
import { moduleIdOf, modulePathOf } from "../../languages/extract.ts";
import type { Decl, Import, Outline, Reference } from "../../languages/facts/model.ts";
import { languages } from "../../languages/registry.ts";
import { evaluate, lookUp } from "../../languages/evaluator/evaluate.ts";
import { foldersAbove } from "../../languages/evaluator/modules.ts";
import type { Linker } from "../../languages/evaluator/policy.ts";
import { inheritance } from "../../languages/evaluator/relations.ts";
import { bind, symbolOf, type Binding } from "../../languages/evaluator/targets.ts";
import { typeLinksOf } from "../../languages/evaluator/type-links.ts";
import { isTyped, type Meaning } from "../../languages/evaluator/values.ts";
import { NO_ORIGIN, Origins, type Origin } from "./origins.ts";

export interface CodeRows {
  readonly modules: FileModuleRow[];
  readonly imports: ImportRow[];
  refs: RefRow[];
  readonly relations: RelationRow[];
  readonly typeLinks: TypeLinkRow[];
  readonly testOnlyFiles: { path: string }[];
  readonly applicationFiles: { path: string }[];
  wiring: WiringRow[];
}

const moduleOf = (cx: Linker, file: Outline): string =>
  cx.memo.cached(file.root, "module id", () =>
    moduleIdOf(languages[file.language]!, modulePathOf(languages[file.language]!, file.path)),
  )!;

const ifInProject = (decl: Decl | undefined): Decl | undefined => (decl?.file.isPrelude ? undefined : decl);

function moduleRows(cx: Linker, file: Outline): FileModuleRow[] {
  const language = languages[file.language]!;
  const modules = cx.policy.modules?.(cx, file) ?? foldersAbove(modulePathOf(language, file.path));
  return modules.map(({ path, name }, i) => ({
    file: file.path,
    id: moduleIdOf(language, path),
    name,
    path,
    language: file.language,
    parent_id: i + 1 < modules.length ? moduleIdOf(language, modules[i + 1]!.path) : null,
  }));
}

/** The declaration by which a meaning has a place in the project. */
const placeOf = (meaning: Meaning): Decl | undefined =>
  meaning?.kind === "package" ? meaning.file : isTyped(meaning) ? meaning.decl : symbolOf(meaning);

function addImport(cx: Linker, file: Outline, entry: Import, origins: Origins, rows: CodeRows): void {
  const { line, col, specifier, name, alias, feature } = entry;
  const module = evaluate(cx, entry.module);
  const named = entry.target ? lookUp(cx, entry.target) : module;
  const source = placeOf(module);
  const target = ifInProject(placeOf(named));
  // What is imported may be a module itself, and then that is the imported file.
  const imported = target?.kind === "file" ? target : (ifInProject(source) ?? target);
  const target_id = target?.id ?? (imported ? moduleOf(cx, imported.file) : null);
  const target_path = imported?.file.path ?? null;
  const isOutside = (named ?? module)?.kind === "external" || (source ?? placeOf(named))?.file.isPrelude;
  const outer = module?.kind === "external" || ifInProject(source) ? module : named;
  if (outer?.kind === "external") origins.addImport(specifier, outer.name);
  const origin = !target_id && isOutside ? origins.ofImport(entry, named) : NO_ORIGIN;
  const { path } = file;
  rows.imports.push({
    path,
    line,
    specifier,
    name,
    alias,
    is_reexport: entry.isReexport,
    is_type_only: entry.isTypeOnly || (cx.policy.isErased?.(cx, file, entry) ?? false),
    is_deferred: entry.isDeferred,
    target_path,
    target_id,
    feature,
  });
  rows.refs.push({
    path,
    line,
    col,
    name: name && name !== "*" ? name : specifier,
    kind: "import",
    source_id: moduleOf(cx, file),
    target_id,
    resolution: target_id ? "scope" : isOutside ? "external" : "unresolved",
    dispatches: false,
    package: origin.package,
    external_name: origin.external_name,
  });
}

/** What the latest reference with some expression came to. */
interface Bound extends Pick<Reference, "kind" | "name" | "source"> {
  readonly binding: Binding | undefined;
  readonly origin: Origin;
  readonly rules: readonly Rule[] | undefined;
}

function addReferences(
  cx: Linker,
  file: Outline,
  { nextReference, places }: DecodedBodies,
  runner: RuleRunner | undefined,
  origins: Origins,
  rows: CodeRows,
): void {
  const moduleId = moduleOf(cx, file);
  let reference = nextReference();
  const bindReference = (): Binding => bind(cx, reference!, file);
  const bound = new Array<Bound | undefined>(places).fill(undefined);
  for (; reference; reference = nextReference()) {
    const isCall = reference.kind === "call" || reference.kind === "macro_call";
    let known = bound[reference.place];
    if (
      known?.kind !== reference.kind ||
      known.name !== reference.name ||
      (cx.policy.targetsBySource && known.source !== reference.source)
    ) {
      const binding = cx.memo.guarded(bindReference);
      const origin = isCall ? origins.ofCall(binding?.outside, reference.expr) : NO_ORIGIN;
      const { kind, name, source } = reference;
      known = bound[reference.place] = { kind, name, source, binding, origin, rules: runner?.rulesFor(reference) };
    }
    const { binding, origin } = known;
    if (reference.kind === "call") runner?.readCall(reference, known.rules!);
    const target = binding?.targets[0];
    if (reference.expr.kind === "text") runner?.readString(reference, target);
    if (!target && !isCall) continue;
    const kind = binding?.kind ?? reference.kind;
    const row: RefRow = {
      path: file.path,
      line: reference.line,
      col: reference.col,
      name: reference.name,
      kind: kind === "call" && target && cx.isForeign(target) ? "ffi_call" : kind,
      source_id: reference.source?.id ?? moduleId,
      target_id: target?.id ?? null,
      resolution: binding?.resolution ?? "unresolved",
      dispatches: binding?.dispatches ?? true,
      package: origin.package,
      external_name: origin.external_name,
    };
    rows.refs.push(row);
    for (let i = 1; binding && i < binding.targets.length; i++)
      rows.refs.push({ ...row, target_id: binding.targets[i]!.id! });
  }
}

function addRelations(cx: Linker, decl: Decl, line: number, rows: CodeRows): void {
  for (const { kind, source, target } of (cx.policy.relations ?? inheritance)(cx, decl)) {
    const [source_id, target_id] = [ifInProject(source)?.id, ifInProject(target)?.id];
    if (source_id && target_id && source !== target)
      rows.relations.push({ source_id, target_id, kind, path: decl.file.path, line });
  }
  rows.typeLinks.push(...typeLinksOf(cx, decl, languages[decl.file.language]!.conventions.inertBases));
}

function addWiring(wiring: Wiring, moduleId: string, rows: CodeRows): void {
  const distinct = <Row>(all: readonly Row[]): Row[] => [
    ...new Map(all.map((row) => [JSON.stringify(row), row])).values(),
  ];
  const made = wiring.references.map(({ line, col, name, kind, source, target }): RefRow => ({
    ...{ path: wiring.file.path, line, col, name, kind, source_id: source?.id ?? moduleId, target_id: target.id! },
    ...{ resolution: "framework", dispatches: true, ...NO_ORIGIN },
  }));
  const places = new Set(made.map(({ line, col }) => `${line} ${col}`));
  const isKept = ({ target_id, line, col }: RefRow): boolean => target_id !== null || !places.has(`${line} ${col}`);
  if (made.length > 0) rows.refs = [...rows.refs.filter(isKept), ...distinct(made)];
  rows.wiring = distinct(wiring.rows);
}

export function codeRows(cx: Linker, file: Outline, bodies: DecodedBodies): CodeRows {
  const testOnlyFiles = cx.policy.isTestOnly?.(cx, file) ? [{ path: file.path }] : [];
  const rows: CodeRows = {
    modules: moduleRows(cx, file),
    imports: [],
    refs: [],
    relations: [],
    typeLinks: [],
    testOnlyFiles,
    applicationFiles: languages[file.language]!.isApplication?.(cx, file) ? [{ path: file.path }] : [],
    wiring: [],
  };
  const runner =
    cx.frameworks.length > 0 ? new RuleRunner(cx, { outline: file, bodies }, (of) => moduleOf(cx, of)) : undefined;
  const origins = new Origins(cx, file);
  for (const entry of bodies.imports) cx.memo.guarded(() => addImport(cx, file, entry, origins, rows));
  addReferences(cx, file, bodies, runner, origins, rows);
  for (const { decl, line } of bodies.definitions) cx.memo.guarded(() => addRelations(cx, decl, line, rows));
  runner?.readDefinitions();
  if (runner) addWiring(runner.wiring, moduleOf(cx, file), rows);
  return rows;
}
