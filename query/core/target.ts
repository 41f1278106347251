import { posix } from "node:path";
import { BrainError } from "../../schema/errors.ts";
import { preferring } from "../../schema/group.ts";
import type { FileRow, SymbolRow } from "../../schema/tables/code.ts";
import type { SymbolKind } from "../../schema/vocabulary.ts";
import type { Graph } from "./graph.ts";
import { describeModule, filesOf, modulesMeant, type Module } from "./modules.ts";
import { notFound, wrongType } from "./near-names.ts";
import { isOfKind, splitName, symbolsInAnyCase, symbolsNamed } from "./names.ts";
import { inScope, passesThrough, matchFiles, tablePath } from "./paths.ts";
import { handlersMeant, routesMeant, titleOf } from "./routes.ts";
import { sql } from "./sql.ts";
import { brief, place, symbolsById, symbolsByPath, type CitedTarget } from "./symbols.ts";

export type Target =
  { type: "symbol"; symbol: SymbolRow } | { type: "file"; file: FileRow } | { type: "module"; module: Module };

export interface TargetInput {
  readonly target: string;
  /** A file or folder that chooses among namesakes. */
  readonly path?: string | undefined;
  /** Where symbols of these kinds match, the others are not considered. */
  readonly prefer?: readonly SymbolKind[];
  /** No symbol of another kind is meant. */
  readonly kind?: SymbolKind | undefined;
}

export const MOST_CANDIDATES = 20;
export const ID = /^(fn|cls|var|route)_[0-9a-f]{16}$/;
const POSITION = /^(.+?):(\d+)(?::\d+)?$/;

/** The symbol whose name stands on the line, or else the innermost one around it. */
async function symbolsAt(graph: Graph, path: string, line: number): Promise<SymbolRow[]> {
  const [file, ...others] = await matchFiles(graph, path);
  if (!file) return [];
  if (others.length > 0) throw ambiguous(path, [file, ...others].map(asFile));
  const around = (await graph.lookup(symbolsByPath, [file.path])).filter(
    (symbol) => symbol.start_line <= line && line <= symbol.end_line,
  );
  const named = around.filter((symbol) => symbol.line === line);
  const outermostNamed = named.filter((symbol) => !named.some((other) => other.id === symbol.parent_id));
  const innermost = around.toSorted((a, b) => a.end_line - a.start_line - (b.end_line - b.start_line));
  return (named.length > 0 ? outermostNamed : innermost).slice(0, 1);
}

/** Every symbol that a target could mean, prototypes included. */
export async function matchSymbols(graph: Graph, { target, path }: TargetInput): Promise<SymbolRow[]> {
  if (ID.test(target)) return graph.lookup(symbolsById, [target]);
  const handlers = await handlersMeant(graph, target);
  if (handlers.length > 0) return inScope(graph, handlers, path);
  const position = POSITION.exec(target);
  const placed = position ? await symbolsAt(graph, position[1]!, Number(position[2])) : [];
  if (placed.length > 0) return placed;
  const named = inScope(graph, await symbolsNamed(graph, target), path);
  const inFile = named.length === 0 && /^([^:]+\.\w+)(?:::?|#)(.+)$/.exec(target);
  return inFile ? inScope(graph, await symbolsNamed(graph, inFile[2]!), inFile[1]) : named;
}

export const matchInAnyCase = async (graph: Graph, { target, path }: TargetInput): Promise<SymbolRow[]> =>
  inScope(graph, await symbolsInAnyCase(graph, target), path);

/** Sets aside what nobody means by a name that has a better bearer: prototypes, constructors, tests' titles, locals. */
export function likeliest(symbols: SymbolRow[], { target, path, prefer, kind }: TargetInput): SymbolRow[] {
  let left = symbols.filter((symbol) => isOfKind(symbol, kind));
  left = preferring(left, (symbol) => !symbol.is_declaration);
  left = preferring(left, (symbol) => symbol.kind !== "constructor");
  left = preferring(left, (symbol) => symbol.test_role !== "suite" && symbol.test_role !== "case");
  if (prefer) left = preferring(left, (symbol) => prefer.includes(symbol.kind));
  left = preferring(left, (symbol) => !symbol.parent_id?.startsWith("fn_"));
  const isSpecific = path !== undefined || splitName(target).length > 1;
  return isSpecific ? preferring(left, (symbol) => symbol.qualified_name === target) : left;
}

const asSymbol = (symbol: SymbolRow): Target => ({ type: "symbol", symbol });
const asFile = (file: FileRow): Target => ({ type: "file", file });

const MATCHERS: Record<Target["type"], (graph: Graph, input: TargetInput) => Promise<Target[]>> = {
  symbol: async (graph, input) => likeliest(await matchSymbols(graph, input), input).map(asSymbol),
  file: async (graph, input) => inScope(graph, await matchFiles(graph, input.target), input.path).map(asFile),
  module: async (graph, input) => (await modulesMeant(graph, input)).map((module) => ({ type: "module", module })),
};

export function describeTarget(target: Target): CitedTarget {
  switch (target.type) {
    case "symbol":
      return brief(target.symbol);
    case "file":
      return { name: posix.basename(target.file.path), kind: "file", path: target.file.path };
    case "module":
      return describeModule(target.module);
  }
}

function ambiguous(target: string, matches: Target[]): BrainError {
  const rank = (match: Target): number =>
    match.type === "symbol" ? 2 * Number(match.symbol.is_test) + Number(match.symbol.qualified_name !== target) : 0;
  const { type } = matches[0]!;
  const choice =
    type === "symbol" ? "a qualified name, a path, name(parameter types), path:line or an id" : "the whole path";
  const message = `"${target}" matches ${matches.length} ${type}s; choose one by ${choice}.`;
  const nearest = matches.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_CANDIDATES);
  return new BrainError("AMBIGUOUS_EDGE", message, { candidates: nearest.map(describeTarget) });
}

/** A stack frame from another machine shares only the end of its path. That may be chance, so it gives candidates. */
async function foreignFrame(graph: Graph, target: string): Promise<BrainError | undefined> {
  const [, written, line] = POSITION.exec(target) ?? [];
  if (written === undefined) return undefined;
  const path = tablePath(graph, written);
  const namesakes = await matchFiles(graph, posix.basename(path));
  if (namesakes.some((file) => `/${file.path}`.endsWith(`/${path}`))) return undefined;
  const tail = path.split("/").slice(-2).join("/");
  const nearest = preferring(namesakes, (file) => passesThrough(file.path, tail)).slice(0, MOST_CANDIDATES);
  const symbols = await Promise.all(nearest.map((file) => symbolsAt(graph, file.path, Number(line))));
  if (symbols.flat().length === 0) return undefined;
  const message = `${written} is not in this project; the candidates are at that line in files of the same name.`;
  return new BrainError("SYMBOL_NOT_FOUND", message, { candidates: symbols.flat().map(brief) });
}

/** Finds the one thing that a target names, trying the accepted types in their order. */
export async function resolveTarget<Type extends Target["type"]>(
  graph: Graph,
  input: TargetInput,
  accepted: readonly Type[],
): Promise<Extract<Target, { type: Type }>> {
  for (const type of accepted) {
    const matches = await MATCHERS[type](graph, input);
    if (matches.length > 1) throw ambiguous(input.target, matches);
    if (matches[0]) return matches[0] as Extract<Target, { type: Type }>;
  }
  for (const type of (["file", "module"] as const).filter((other) => !accepted.includes(other as Type))) {
    const [match] = await MATCHERS[type](graph, input);
    if (match && describeTarget(match).path === tablePath(graph, input.target)) throw wrongType(input, type, accepted);
  }
  const alike = accepted.includes("symbol" as Type)
    ? likeliest(await matchInAnyCase(graph, input), input).map(asSymbol)
    : [];
  if (alike.length > 1) throw ambiguous(input.target, alike);
  if (alike[0]) return alike[0] as Extract<Target, { type: Type }>;
  const [route] = await routesMeant(graph, input.target);
  if (route) {
    const message = `${titleOf(route)} has no handler of its own in the project; it is declared at ${place(route)}.`;
    throw new BrainError("SYMBOL_NOT_FOUND", message);
  }
  if (/^[A-Z]+ +\/\S*$/.test(input.target))
    throw new BrainError(
      "SYMBOL_NOT_FOUND",
      `No route matches "${input.target}"; \`brain routes\` lists those that are known.`,
    );
  throw (await foreignFrame(graph, input.target)) ?? (await notFound(graph, input, accepted, input.kind));
}

export const resolveSymbol = async (graph: Graph, input: TargetInput): Promise<SymbolRow> =>
  (await resolveTarget(graph, input, ["symbol"])).symbol;

export const resolveFile = async (graph: Graph, path: string): Promise<FileRow> =>
  (await resolveTarget(graph, { target: path }, ["file"])).file;

/** The files of a target: a symbol's own, or all those in a module and the modules below it. */
export async function pathsOf(graph: Graph, target: Target): Promise<string[]> {
  if (target.type !== "module") return [describeTarget(target).path];
  return graph.column<string>(sql`${filesOf(target.module)} ORDER BY ALL`);
}
