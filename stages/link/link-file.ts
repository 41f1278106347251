import { decodeBodies } from "../../languages/facts/decode.ts";
import type { Outline } from "../../languages/facts/model.ts";
import { languages } from "../../languages/registry.ts";
import type { ApiLinkRow } from "../../schema/tables/api-links.ts";
import { Memo } from "../../languages/evaluator/memo.ts";
import { Index } from "../../languages/evaluator/outlines.ts";
import type { Linker } from "../../languages/evaluator/policy.ts";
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

/** Outlines and their memoised results take some forty times their encoded size. Past this, the linker starts afresh. */
const MAX_LOADED_BYTES = 12 * 2 ** 20;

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

  /** Undefined if the file lies in another region than those of its family that this session has linked. */
  link(path: string, withPublicApi: boolean): LinkedFile | undefined {
    const decoded = this.index.borrow(path);
    const bytes = this.source.bodies(path);
    if (!decoded || !bytes) throw new Error(`no facts are stored for ${path}`);
    const file = decoded.outline;
    const isFirst = !this.linkers.has(languages[file.language].family);
    const cx = this.linkerFor(file);
    const region = cx.policy.region?.(cx, file) ?? "";
    if (!isFirst && region !== cx.region) return undefined;
    cx.region = region;
    const bodies = decodeBodies(decoded, bytes);
    const { overflows } = this.memo;
    const { modules, imports, refs, relations } = codeRows(cx, file, bodies);
    const apiLinks = withPublicApi ? apiLinkRows(cx, file, bodies) : [];
    const reads = this.memo.takeReads();
    return { modules, imports, refs, relations, apiLinks, reads, overflowed: this.memo.overflows > overflows };
  }
}

/** Links files one at a time. A file's rows do not depend on which files were linked before it. */
export function createFileLinker(source: FactSource, withPublicApi: boolean = false): (path: string) => LinkedFile {
  let session = new Session(source);
  return (path) => {
    if (session.index.loadedBytes > MAX_LOADED_BYTES) session = new Session(source);
    try {
      return session.link(path, withPublicApi) ?? (session = new Session(source)).link(path, withPublicApi)!;
    } catch (error) {
      // Half-computed results must not reach the next file.
      session = new Session(source);
      throw error;
    }
  };
}
