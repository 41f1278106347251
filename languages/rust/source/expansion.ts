/** Parses a file with its macros rewritten as code, and takes back each rewrite that the grammar cannot read. */
import type { Grammar } from "../../syntax/backend.ts";
import { parseSyntax } from "../../syntax/parser.ts";
import { ROOT, type Tree } from "../../syntax/tree.ts";
import { firstFrom, lex, type Lexed, type Span } from "./lexer.ts";
import { rewriteOf, type Region, type Rewrite } from "./rewrites.ts";

export const GRAMMAR: Grammar = { name: "rust", package: "tree-sitter-rust" };

const MOST_RETRIES = 3;

/** Items are worth keeping in spite of this share of unreadable text. */
const TOLERATED_DAMAGE = 0.1;

interface Site extends Span {
  /** Undefined if it is left as tokens. */
  rewrite: Rewrite | undefined;
}

interface NestedRegion extends Region {
  readonly outer: NestedRegion | undefined;
}

/** What the text says and its tree no longer shows. */
export interface Omitted {
  /** The stretches that stand inside a macro, in order. */
  readonly regions: readonly NestedRegion[];
  readonly remarks: readonly Span[];
}

/** The regions that hold an offset, outermost first. */
export function regionsAround(regions: readonly NestedRegion[], offset: number): NestedRegion[] {
  const around: NestedRegion[] = [];
  const count = firstFrom(regions, offset + 1);
  for (let region = count > 0 ? regions[count - 1] : undefined; region; region = region.outer)
    if (region.end > offset) around.unshift(region);
  return around;
}

function regionsOf(sites: readonly Site[]): NestedRegion[] {
  const written = sites.flatMap((site) => site.rewrite!.regions).sort((a, b) => a.start - b.start);
  const regions: NestedRegion[] = [];
  for (const region of written) regions.push({ ...region, outer: regionsAround(regions, region.start).at(-1) });
  return regions;
}

const sitesOf = (lexed: Lexed): Site[] =>
  lexed.invocations.flatMap((invocation) => {
    const end = lexed.ends[invocation.open];
    return end ? { start: invocation.start, end, rewrite: rewriteOf(lexed, invocation, end - 1) } : [];
  });

/** The sites that are rewritten, and that lie in no site that is left as tokens. */
function inEffect(sites: readonly Site[]): Site[] {
  let tokensUntil = 0;
  return sites.filter(({ start, end, rewrite }) => {
    if (!rewrite) tokensUntil = Math.max(tokensUntil, end);
    return start >= tokensUntil;
  });
}

const SPACE = 0x20;
const SEMICOLON = 0x3b;

/** The text for the grammar. Of two edits that overlap, the later one counts. */
function edited({ text, hidden, moduleGaps }: Lexed, sites: readonly Site[]): string {
  const units = new Uint16Array(text.length);
  const bytes = Buffer.from(units.buffer);
  bytes.write(text, "utf16le");
  // `mod a;{ … }` makes a module's body a block, where a macro that has become a call may stand.
  for (const offset of moduleGaps) units[offset] = SEMICOLON;
  for (const site of sites) {
    for (const { at, text: replacement } of site.rewrite!.edits)
      for (let i = 0; i < replacement.length; i++) units[at + i] = replacement.charCodeAt(i);
  }
  // Comments and attributes would be a quarter of the grammar's work, and only their text is of use.
  for (const { start, end } of hidden) units.fill(SPACE, start, end);
  return bytes.toString("utf16le");
}

/** An error may swallow sound code around it, so the errors inside it tell better where the fault is. */
function faultsOf(tree: Tree): Span[] {
  const damage = tree.damage();
  if (damage.length === 0) return damage;
  const errors = damage.map(({ start, end }) => ({ start, end }));
  for (let node = ROOT; node < tree.after(ROOT); node++) {
    if (tree.type(node) === "ERROR") errors.push({ start: tree.start(node), end: tree.end(node) });
  }
  errors.sort((a, b) => a.start - b.start || b.end - a.end);
  return errors.filter(({ end }, i) => (errors[i + 1]?.end ?? Infinity) > end);
}

/** The innermost site around each fault, or else all that it touches. */
function culprits(tree: Tree, sites: readonly Site[]): Site[] {
  const damaged = new Map<Site, number>();
  for (const { start, end } of faultsOf(tree)) {
    const around = sites.findLast((site) => site.start <= start && end <= site.end);
    for (const site of around ? [around] : sites.filter((each) => each.start <= end && start <= each.end))
      damaged.set(site, (damaged.get(site) ?? 0) + (around ? end - start + 1 : Infinity));
  }
  return [...damaged]
    .filter(([{ start, end, rewrite }, size]) => !rewrite!.regions.length || size > (end - start) * TOLERATED_DAMAGE)
    .map(([site]) => site);
}

export async function parseWithMacros(text: string): Promise<{ tree: Tree; omitted: Omitted }> {
  const lexed = lex(text);
  const sites = sitesOf(lexed);
  for (let retries = 0; ; retries++) {
    const active = retries > MOST_RETRIES ? [] : inEffect(sites);
    const tree = await parseSyntax(GRAMMAR, edited(lexed, active));
    const failed = culprits(tree, active);
    for (const site of failed) site.rewrite = undefined;
    if (failed.length > 0) continue;
    return { tree, omitted: { regions: regionsOf(active), remarks: lexed.remarks } };
  }
}
