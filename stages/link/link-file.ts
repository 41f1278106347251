import { decodeBodies } from "../../languages/facts/decode.ts";
import type { Decl, Outline } from "../../languages/facts/model.ts";
import { languages } from "../../languages/registry.ts";
import type { ApiLinkRow } from "../../schema/tables/api-links.ts";
import { Memo } from "../../languages/evaluator/memo.ts";
import { OutlineIndex } from "../../languages/evaluator/outline-index.ts";
import type { Linker, Policy } from "../../languages/evaluator/policy.ts";
import { apiLinkRows } from "../../languages/evaluator/public-api.ts";
import { codeRows, type CodeRows } from "./rows.ts";
import type { FactSource } from "../../languages/evaluator/source.ts";

export interface LinkedFile extends CodeRows {
  /** Empty unless the public API is asked for. */
  readonly apiLinks: ApiLinkRow[];
  /** The keys that these rows depend on, sorted. */
  readonly reads: Uint32Array;
  /** Something was left unresolved for want of stack. */
  readonly overflowed: boolean;
}

type Languages = typeof languages;

/** Outlines and their memoised results take some forty times their encoded size. Past this, the linker starts afresh. */
const MOST_LOADED_BYTES = 12 * 2 ** 20;

/** The outlines in memory, and what has been worked out from them. */
class Session {
  private readonly memo = new Memo();
  private readonly linkers = new Map<Policy, Linker>();
  readonly index: OutlineIndex;

  constructor(
    private readonly source: FactSource,
    private readonly languages: Languages,
  ) {
    this.index = new OutlineIndex(source, this.memo);
  }

  private linkerFor(file: Outline): Linker {
    const { family, policy, prelude } = this.languages[file.language]!;
    const known = this.linkers.get(policy);
    if (known) return known;
    const isForeign = ({ file: { language } }: Decl): boolean =>
      language !== file.language && this.languages[language]!.family !== family;
    const cx: Linker = {
      index: this.index,
      memo: this.memo,
      policy,
      preludePath: prelude?.path,
      project: { memo: undefined },
      region: "",
      isForeign,
      homeOf: (decl) => (decl.file.language === file.language || isForeign(decl) ? cx : this.linkerFor(decl.file)),
    };
    this.linkers.set(policy, cx);
    return cx;
  }

  /** Undefined if the file lies in another region than those of its family that this session has linked. */
  link(path: string, withPublicApi: boolean): LinkedFile | undefined {
    const decoded = this.index.borrow(path);
    const bytes = this.source.bodies(path);
    if (!decoded || !bytes) throw new Error(`no facts are stored for ${path}`);
    const file = decoded.outline;
    const isFirst = !this.linkers.has(this.languages[file.language]!.policy);
    const cx = this.linkerFor(file);
    const region = cx.policy.region?.(cx, file) ?? "";
    if (!isFirst && region !== cx.region) return undefined;
    cx.region = region;
    const bodies = decodeBodies(decoded, bytes);
    const { overflows } = this.memo;
    const rows = codeRows(cx, file, bodies);
    const apiLinks = withPublicApi ? apiLinkRows(cx, file, bodies) : [];
    const reads = this.memo.takeReads();
    return { ...rows, apiLinks, reads, overflowed: this.memo.overflows > overflows };
  }
}

/** Links files one at a time. A file's rows do not depend on which files were linked before it. */
export function createFileLinker(
  source: FactSource,
  withPublicApi: boolean = false,
  registry: Languages = languages,
): (path: string) => LinkedFile {
  let session = new Session(source, registry);
  return (path) => {
    if (session.index.loadedBytes > MOST_LOADED_BYTES) session = new Session(source, registry);
    try {
      return session.link(path, withPublicApi) ?? (session = new Session(source, registry)).link(path, withPublicApi)!;
    } catch (error) {
      // Half-computed results must not reach the next file.
      session = new Session(source, registry);
      throw error;
    }
  };
}
