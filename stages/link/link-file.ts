import type { Flow } from "../../languages/evaluator/flows.ts";
import { flowsOf } from "../../languages/evaluator/flows.ts";
import type { Decl, MemoOwner, Outline } from "../../languages/facts/model.ts";
import { NONE } from "../../languages/facts/model.ts";
import type { Framework } from "../../languages/evaluator/framework.ts";
import { frameworkName, languages } from "../../languages/registry.ts";
import type { ApiLinkRow } from "../../schema/tables/api-links.ts";
import { Memo } from "../../languages/evaluator/memo.ts";
import { OutlineIndex, type OpenFile } from "../../languages/evaluator/outline-index.ts";
import type { Linker, Policy } from "../../languages/evaluator/policy.ts";
import { apiLinkRows } from "../../languages/evaluator/public-api.ts";
import { codeRows, type CodeRows } from "./rows.ts";
import type { FactSource, SlotTypes } from "../../languages/evaluator/source.ts";

interface Visit {
  /** The keys that the result depends on, sorted. */
  readonly reads: Uint32Array;
  /** Something was left unresolved for want of stack. */
  readonly overflowed: boolean;
}

export interface LinkedFile extends CodeRows, Visit {
  /** Empty unless the public API is asked for. */
  readonly apiLinks: ApiLinkRow[];
}

export interface FileFlows extends Visit {
  readonly flows: readonly Flow[];
}

type Work<Result> = (cx: Linker, file: OpenFile) => Result;

type Languages = typeof languages;

/** Outlines and their memoised results take some forty times their encoded size. Past this, the linker starts afresh. */
const MOST_LOADED_BYTES = 12 * 2 ** 20;

/** The outlines in memory, and what has been worked out from them. */
class Session {
  private readonly memo = new Memo();
  private readonly linkers = new Map<Policy, Linker>();
  private readonly project: MemoOwner = { memo: undefined };
  readonly index: OutlineIndex;

  constructor(
    private readonly source: FactSource,
    private readonly languages: Languages,
  ) {
    this.index = new OutlineIndex(source, this.memo);
  }

  private frameworksOf(file: Outline): Framework[] {
    const language = this.languages[file.language]!;
    const isUsed = (each: Framework): boolean => this.index.usesFramework(frameworkName(language, each));
    return this.memo.cached(this.project, file.language, () => (language.frameworks ?? []).filter(isUsed))!;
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
      frameworks: this.frameworksOf(file),
      project: { memo: undefined },
      region: "",
      isForeign,
      homeOf: (decl) => (decl.file.language === file.language || isForeign(decl) ? cx : this.linkerFor(decl.file)),
    };
    this.linkers.set(policy, cx);
    return cx;
  }

  /** Undefined if the file lies in another region than those of its family that this session has linked. */
  visit<Result>(path: string, slotTypes: SlotTypes, work: Work<Result>): (Result & Visit) | undefined {
    this.index.useSlotTypes(slotTypes);
    const file = this.index.open(path);
    const isFirst = !this.linkers.has(this.languages[file.outline.language]!.policy);
    const cx = this.linkerFor(file.outline);
    const region = cx.policy.region?.(cx, file.outline) ?? "";
    if (!isFirst && region !== cx.region) return undefined;
    cx.region = region;
    // The list is known by now, but each file must record that it depends on it.
    this.frameworksOf(file.outline);
    const { overflows } = this.memo;
    return { ...work(cx, file), reads: this.memo.takeReads(), overflowed: this.memo.overflows > overflows };
  }
}

const NO_SLOT_TYPES: SlotTypes = () => NONE;

export interface FileLinker {
  link(path: string, slotTypes?: SlotTypes): LinkedFile;
  flows(path: string, slotTypes: SlotTypes): FileFlows;
}

/** Takes files one at a time. What it gives for a file does not depend on which files came before it. */
export function createFileLinker(
  source: FactSource,
  withPublicApi: boolean = false,
  registry: Languages = languages,
): FileLinker {
  let session = new Session(source, registry);
  function visit<Result>(path: string, slotTypes: SlotTypes, work: Work<Result>): Result & Visit {
    if (session.index.loadedBytes > MOST_LOADED_BYTES) session = new Session(source, registry);
    try {
      return (
        session.visit(path, slotTypes, work) ?? (session = new Session(source, registry)).visit(path, slotTypes, work)!
      );
    } catch (error) {
      // Half-computed results must not reach the next file.
      session = new Session(source, registry);
      throw error;
    }
  }
  return {
    link: (path, slotTypes = NO_SLOT_TYPES) =>
      visit(path, slotTypes, (cx, { outline, bodies }) => ({
        ...codeRows(cx, outline, bodies),
        apiLinks: withPublicApi ? apiLinkRows(cx, outline, bodies) : [],
      })),
    flows: (path, slotTypes) => visit(path, slotTypes, (cx, file) => ({ flows: flowsOf(cx, file) })),
  };
}
