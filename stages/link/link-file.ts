import type { FileModuleRow, ImportRow, RefRow, RelationRow } from "../../schema/tables/code.ts";
import type { ApiLinkRow } from "../profile/api-links.ts";
import { decodeBodies, type DecodedBodies } from "../facts/decode.ts";
import { moduleIdOf, modulePathOf } from "../facts/extract.ts";
import type { Decl, Import, Outline } from "../facts/model.ts";
import { languages } from "../languages/registry.ts";
import { evaluate, lookUp } from "./evaluate.ts";
import { Memo } from "./memo.ts";
import { foldersAbove } from "./modules.ts";
import { Index } from "./outlines.ts";
import type { Linker } from "./policy.ts";
import { apiLinkRows } from "./public-api.ts";
import { inheritance } from "./relations.ts";
import type { FactSource } from "./source.ts";
import { bind, symbolOf } from "./targets.ts";
import { isTyped, type Meaning } from "./values.ts";

export interface LinkedFile {
  readonly modules: FileModuleRow[];
  readonly imports: ImportRow[];
  readonly refs: RefRow[];
  readonly relations: RelationRow[];
  /** Empty unless the public API is asked for. */
  readonly apiLinks: ApiLinkRow[];
  /** The keys that these rows depend on, sorted. */
  readonly reads: Uint32Array;
  /** Something was left unresolved for want of stack. */
  readonly overflowed: boolean;
}

/** Outlines and their memoised results take some forty times their encoded size. Past this, the linker starts afresh. */
const MAX_LOADED_BYTES = 12 * 2 ** 20;

const moduleOf = (cx: Linker, file: Outline): string =>
  cx.memo.cached(file.root, "module id", () =>
    moduleIdOf(languages[file.language], modulePathOf(languages[file.language], file.path)),
  )!;

const inProject = (decl: Decl | undefined): decl is Decl => decl !== undefined && !decl.file.isPrelude;

function moduleRows(cx: Linker, file: Outline): FileModuleRow[] {
  const language = languages[file.language];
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

function importRows(
  cx: Linker,
  file: Outline,
  { line, col, specifier, name, alias, isReexport, feature, ...exprs }: Import,
): [ImportRow, RefRow] {
  const module = evaluate(cx, exprs.module);
  const named = exprs.target ? lookUp(cx, exprs.target) : module;
  const [source, target] = [placeOf(module), placeOf(named)].map((place) => (inProject(place) ? place : undefined));
  // What is imported may be a module itself, and then that is the imported file.
  const imported = target?.kind === "file" ? target : (source ?? target);
  const id = target?.id ?? (imported ? moduleOf(cx, imported.file) : null);
  const isOutside = (named ?? module)?.kind === "external" || placeOf(module)?.file.isPrelude;
  const { path } = file;
  return [
    {
      path,
      line,
      specifier,
      name,
      alias,
      is_reexport: isReexport,
      target_path: imported?.file.path ?? null,
      target_id: id,
      feature,
    },
    {
      path,
      line,
      col,
      name: name && name !== "*" ? name : specifier,
      kind: "import",
      source_id: moduleOf(cx, file),
      target_id: id,
      resolution: id ? "scope" : isOutside ? "external" : "unresolved",
    },
  ];
}

function referenceRows(cx: Linker, file: Outline, { nextReference }: DecodedBodies): RefRow[] {
  const moduleId = moduleOf(cx, file);
  const rows: RefRow[] = [];
  for (let next = nextReference(); next; next = nextReference()) {
    const reference = next;
    const binding = cx.memo.guarded(() => bind(cx, reference, file));
    const target = binding?.target;
    if (!target && reference.kind !== "call" && reference.kind !== "macro_call") continue;
    const kind = binding?.kind ?? reference.kind;
    rows.push({
      path: file.path,
      line: reference.line,
      col: reference.col,
      name: reference.name,
      kind: kind === "call" && target && cx.isForeign(target) ? "ffi_call" : kind,
      source_id: reference.source?.id ?? moduleId,
      target_id: target?.id ?? null,
      resolution: binding?.resolution ?? "unresolved",
    });
  }
  return rows;
}

function relationRows(cx: Linker, file: Outline, { definitions }: DecodedBodies): RelationRow[] {
  const isSymbol = (decl: Decl): boolean => inProject(decl) && decl.id !== undefined;
  return definitions.flatMap(({ decl, line }) =>
    (cx.memo.guarded(() => (cx.policy.relations ?? inheritance)(cx, decl)) ?? [])
      .filter(({ source, target }) => isSymbol(source) && isSymbol(target) && source !== target)
      .map(({ kind, source, target }) => ({
        source_id: source.id!,
        target_id: target.id!,
        kind,
        path: file.path,
        line,
      })),
  );
}

/** The outlines in memory, and what has been worked out from them. */
class Session {
  private readonly memo = new Memo();
  private readonly linkers = new Map<string, Linker>();
  readonly index: Index;

  constructor(private readonly source: FactSource) {
    this.index = new Index(source, this.memo);
  }

  private linkerFor(file: Outline): Linker {
    const { family, policy, prelude } = languages[file.language];
    if (!this.linkers.has(family)) {
      this.linkers.set(family, {
        index: this.index,
        memo: this.memo,
        policy,
        preludePath: prelude?.path,
        project: { memo: undefined },
        region: "",
        isForeign: (decl) => decl.file.language !== file.language && languages[decl.file.language].family !== family,
      });
    }
    return this.linkers.get(family)!;
  }

  /** Whether a file lies in another region than those of its family that were linked so far. */
  leavesRegion(path: string): boolean {
    const file = this.index.load(path)?.outline;
    const cx = file && this.linkers.get(languages[file.language].family);
    let region = cx?.region;
    if (cx?.policy.region) this.memo.recording(() => (region = cx.policy.region!(cx, file!)));
    return region !== cx?.region;
  }

  link(path: string, withPublicApi: boolean): LinkedFile {
    const decoded = this.index.load(path);
    const bytes = this.source.bodies(path);
    if (!decoded || !bytes) throw new Error(`no facts are stored for ${path}`);
    const file = decoded.outline;
    const bodies = decodeBodies(decoded, bytes);
    const cx = this.linkerFor(file);
    let rows!: Omit<LinkedFile, "reads" | "overflowed">;
    const { overflows } = this.memo;
    const reads = this.memo.recording(() => {
      cx.region = cx.policy.region?.(cx, file) ?? "";
      const imports = bodies.imports.flatMap((each) => this.memo.guarded(() => [importRows(cx, file, each)]) ?? []);
      rows = {
        modules: moduleRows(cx, file),
        imports: imports.map(([row]) => row),
        refs: [...imports.map(([, ref]) => ref), ...referenceRows(cx, file, bodies)],
        relations: relationRows(cx, file, bodies),
        apiLinks: withPublicApi ? apiLinkRows(cx, file, bodies) : [],
      };
    });
    return { ...rows, reads, overflowed: this.memo.overflows > overflows };
  }
}

/** Links files one at a time. A file's rows do not depend on which files were linked before it. */
export function createFileLinker(source: FactSource, withPublicApi: boolean = false): (path: string) => LinkedFile {
  let session = new Session(source);
  return (path) => {
    if (session.index.loadedBytes > MAX_LOADED_BYTES || session.leavesRegion(path)) session = new Session(source);
    try {
      return session.link(path, withPublicApi);
    } catch (error) {
      // Half-computed results must not reach the next file.
      session = new Session(source);
      throw error;
    }
  };
}
