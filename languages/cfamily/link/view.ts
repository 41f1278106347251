/**
 * What a file sees through its includes, and how surely.
 *
 * A header is parsed once, by itself, and publishes what it declares. Nothing is pasted in. Instead a file has a view:
 * the set of files that its includes lead to, and a name means what the files in that set publish under it. An include
 * under `#ifdef _WIN32` counts too, as a remote one, so its declarations serve only where no surer file has the name.
 */
import { has, type Decl, type Outline } from "../../facts/model.ts";
import type { Linker } from "../../evaluator/policy.ts";
import {
  ELSEWHERE,
  INCLUDES,
  NAMESPACES,
  NAME_PARTS,
  UNLIKELY,
  USINGS,
  includePath,
  isHeader,
  namespacePath,
} from "../vocabulary.ts";
import { includedFiles } from "./includes.ts";
import { isForOtherPlatform } from "./preference.ts";
import { applyUsing, type Namespaces } from "./usings.ts";

/** How far from a plain build something is: in it, under a condition that it leaves out, or for another platform. */
export const Remote = { No: 0, Unlikely: 1, Elsewhere: 2 } as const;

export const remoteness = (decl: Decl): number =>
  has(decl, ELSEWHERE) ? Remote.Elsewhere : has(decl, UNLIKELY) ? Remote.Unlikely : Remote.No;

interface Edge {
  readonly remoteness: number;
  /** As `includedFiles` gives them; `undefined` also if a macro names the file. */
  readonly files: readonly Decl[] | undefined;
}

/** What a file adds to each view that it is in. */
interface Contribution {
  readonly edges: readonly Edge[];
  readonly namespaces: readonly Decl[];
  readonly usings: readonly Decl[];
  readonly nameParts: readonly Decl[];
}

const contributionOf = (cx: Linker, root: Decl): Contribution =>
  cx.memo.cached(root, "#contribution", () => ({
    edges: cx.index.members(root, INCLUDES).map((include) => ({
      remoteness: remoteness(include),
      files: includePath.of(include) ? includedFiles(cx, root.file, includePath.of(include)) : undefined,
    })),
    namespaces: cx.index.members(root, NAMESPACES),
    usings: cx.index.members(root, USINGS),
    nameParts: cx.index.members(root, NAME_PARTS),
  }))!;

/** All that a file includes, directly or not. */
export interface View {
  readonly root: Decl;
  /** By path, the remoteness of the surest chain of includes to each file, this one and the prelude too. */
  readonly files: Map<string, number>;
  /** The roots of those that are not headers, and so publish no declarations. */
  readonly sources: Decl[];
  readonly namespaces: Namespaces;
  readonly usings: Decl[];
  /** The words from which macros may make the names of declarations. */
  readonly nameParts: Set<string>;
  readonly isForOtherPlatform: boolean;
  includesOutside: boolean;
  /** It may see more than its includes tell, as a header does that relies on those before it. */
  isOpen: boolean;
}

export const viewOf = (cx: Linker, { root }: Outline): View =>
  cx.memo.cached(root, "#view", () => collectView(cx, root))!;

/** Whether a file is another, or includes it. */
export const sees = (cx: Linker, from: Outline, other: Outline): boolean => viewOf(cx, from).files.has(other.path);

/** Adds a file to a view, and what it includes to the queue for the remoteness of that. */
function addToView(cx: Linker, view: View, root: Decl, level: number, queues: readonly Decl[][]): void {
  const { edges, namespaces, usings, nameParts } = contributionOf(cx, root);
  view.files.set(root.file.path, level);
  if (!isHeader(root.file.path)) view.sources.push(root);
  namespaces.forEach((each) => view.namespaces.declared.add(namespacePath.of(each)));
  usings.forEach((using) => view.usings.push(using));
  nameParts.forEach(({ name }) => view.nameParts.add(name));
  edges.forEach(({ files, remoteness }) => {
    view.includesOutside ||= files?.length === 0;
    view.isOpen ||= files === undefined;
    const own = view.isForOtherPlatform && remoteness === Remote.Elsewhere ? Remote.No : remoteness;
    if (files) queues[Math.max(level, own)]!.push(...files);
  });
}

function collectView(cx: Linker, root: Decl): View {
  const view: View = {
    root,
    files: new Map(),
    sources: [],
    namespaces: { declared: new Set(), brought: new Map(), aliases: new Map() },
    usings: [],
    nameParts: new Set(),
    isForOtherPlatform: isForOtherPlatform(root.file.path),
    includesOutside: false,
    isOpen: isHeader(root.file.path) || contributionOf(cx, root).edges.length === 0,
  };
  const prelude = root.file.language === "cpp" ? cx.index.file(cx.preludePath!) : undefined;
  // One queue for each remoteness, so that a file is first reached by its surest chain.
  const queues: Decl[][] = [prelude ? [root, prelude] : [root], [], []];
  queues.forEach((queue, level) => {
    for (const each of queue) if (!view.files.has(each.file.path)) addToView(cx, view, each, level, queues);
  });
  // The directives of the headers come before the file's own.
  view.usings.sort((a, b) => Number(a.file === root.file) - Number(b.file === root.file));
  for (const using of view.usings) applyUsing(view.namespaces, using);
  return view;
}

export const remotenessIn = (view: View, decl: Decl): number =>
  Math.max(remoteness(decl), view.files.get(decl.file.path) ?? 0);
