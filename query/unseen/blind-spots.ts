/**
 * What the graph cannot see for a question. An answer may say "none", "all", "unused" or "low" only if this finds
 * nothing, so it must find all that could matter, and stay quiet about the rest.
 */
import { BrainError } from "../../schema/errors.ts";
import { isHeld } from "../../project/hold.ts";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { textWords } from "../../schema/tables/mentions.ts";
import { consumersOf } from "../core/cross-refs.ts";
import type { Graph } from "../core/graph.ts";
import type { Host } from "../core/host.ts";
import { distinct, pathsIn } from "../core/items.ts";
import { sql } from "../core/sql.ts";
import { filesByPath } from "../core/symbols.ts";
import { counted, namesOf } from "../core/text.ts";
import { MOST_ASKED, inEachRepository } from "../core/workspace.ts";
import { concernedEdits, countIgnoredHolders } from "./checkout.ts";
import { declaredInText } from "./declared.ts";
import { findMentions, type Weighed } from "./mentions.ts";
import { MOST_NAMED_FILES, findNamedFiles } from "./named-files.ts";
import { ofLinks, ofRuns } from "./repositories.ts";
import { soughtAs, type Sought } from "./sought.ts";
import { unreadHolders } from "./unread.ts";

export interface Question {
  /** The code that it is about. Absent if that is all of the project's. */
  readonly symbols?: readonly SymbolRow[];
  /** The files that it is about as wholes. */
  readonly paths?: readonly string[];
  /** The mentions of both, if the answer has found them already. */
  readonly mentions?: readonly Weighed[];
  /** The code through which others depend on them. A caller that is unseen may come by way of it. */
  readonly through?: readonly SymbolRow[];
  /** Of a change: its files that were not compared symbol by symbol, and those that the graph has in another version. */
  readonly uncompared?: readonly string[];
  readonly outdated?: readonly string[];
  /** The files whose edits the answer has taken into account by itself. */
  readonly known?: readonly string[];
  /** What git could not compare at all. Each reason reads on after its path. */
  readonly unseen?: readonly { readonly path: string; readonly reason: string }[];
  /** The answer lists some and clears nothing, so a server spares it the look at the checkout. */
  readonly isOpenEnded?: boolean | Promise<boolean>;
}

type Spot = string | false;

const MOST_REASONS = 3;
const REFRESH = "`brain pipeline run --changed`";

/** Says something of the files, if there are any. */
const about = (paths: readonly string[], say: (files: string) => string): Spot =>
  paths.length > 0 && say(`${counted(paths.length, "file")} (${namesOf(paths)})`);

/** A manifest among the tests' data is broken on purpose. */
const brokenManifests = (graph: Graph): Promise<string[]> =>
  graph.column(sql`
    SELECT path FROM files WHERE kind = 'manifest' AND status IN ('skipped', 'failed') AND NOT is_test ORDER BY path`);

async function ofGeneration(graph: Graph): Promise<Spot[]> {
  return [
    isHeld(graph.stateDir) && "A rollback holds the graph back from the checkout; `brain pipeline run` ends it.",
    !(textWords.name in graph.manifest.tables) &&
      "An earlier version built this graph, without text files and strings; `brain pipeline run` adds them.",
    graph.manifest.profile === "custom" &&
      "The custom profile leaves out routes and some kinds of symbol, and with them the calls that pass through those.",
    graph.manifest.status === "partial" && "Some files or stages failed to index; `brain info` names them.",
    about(
      await graph.memo(brokenManifests),
      (files) => `Imports or routes may be lost, since a manifest cannot be read: ${files}; \`brain info\` says why.`,
    ),
  ];
}

async function ofText(graph: Graph, { symbols = [], paths = [], mentions, through = [] }: Question): Promise<Spot[]> {
  const [own, further, files] = await Promise.all([
    mentions ?? Promise.all([findMentions(graph, symbols), findNamedFiles(graph, paths)]).then((both) => both.flat()),
    findMentions(graph, through, ["source"]),
    graph.lookup(filesByPath, paths),
  ]);
  const unparsed = files.filter(({ kind, module_id }) => kind !== "document" && module_id === null);
  const declared = unparsed.length > 0 ? await graph.memo(declaredInText) : undefined;
  const unparsedPaths = (isRead: boolean): string[] =>
    pathsIn(unparsed).filter((path) => declared!.has(path) === isRead);
  const likely = own.filter(({ is_likely, isDeclaration }) => is_likely && !isDeclaration);
  const inText = pathsIn(likely.filter(({ origin }) => origin !== "string"));
  // A test that names what it patches or checks is no way by which the program runs it.
  const inStrings = pathsIn(likely.filter(({ origin, isTest }) => origin === "string" && !isTest));
  const indirect = further.filter(
    ({ isUse, hasOwner, isDistinctive, isDeclaration }) => isUse && !isDeclaration && (hasOwner || isDistinctive),
  );
  return [
    about(unparsedPaths(false), (files) => `No parser reads ${files}, so neither its uses nor its users are known.`),
    about(
      unparsedPaths(true),
      (files) => `Only the rpcs or statements of ${files} are read, and not the types that they use.`,
    ),
    about(
      paths.length > MOST_NAMED_FILES ? [...paths] : [],
      () => `Scripts and templates were not searched for the names of these ${paths.length} files; ask about fewer.`,
    ),
    about(inText, (files) => `The name is used in ${files} that no parser reads.`),
    about(inStrings, (files) => `The name stands in a string in ${files}, and may be looked up by it.`),
    about(
      pathsIn(indirect).filter((path) => !inText.includes(path)),
      (files) => `Code that depends on it is used in ${files} that no parser reads.`,
    ),
  ];
}

async function ofUnread(
  graph: Graph,
  { symbols }: Question,
  own: readonly Sought[],
  further: readonly Sought[],
): Promise<Spot[]> {
  const sought = [...own, ...further.filter(({ isDistinctive }) => isDistinctive)];
  const holders = await unreadHolders(graph, symbols && sought);
  const searched = holders.filter(({ is_searched }) => is_searched);
  const subject = further.length > 0 ? "Its name, or that of code that depends on it," : "The name";
  const those = (excluded: boolean): string[] =>
    pathsIn(searched.filter(({ is_excluded }) => is_excluded === excluded));
  return [
    about(those(true), (files) => `${subject} occurs in excluded code, in ${files}; \`brain info\` names the rule.`),
    about(those(false), (files) => `${subject} occurs in skipped code, in ${files}; \`brain info\` says why.`),
    about(
      pathsIn(holders.filter(({ is_searched }) => !is_searched)),
      (files) => `Nothing is known of ${files} that could not be opened; \`brain info\` says why.`,
    ),
  ];
}

async function ofChange(graph: Graph, host: Host, { uncompared = [], unseen = [] }: Question): Promise<Spot[]> {
  const explained = new Set(pathsIn(unseen));
  const unread = await host.withoutHarmless(
    graph,
    uncompared.filter((path) => !explained.has(path)),
  );
  return [
    about(unread, (files) => `What changed in ${files} is not read, so what it breaks is unknown.`),
    ...unseen.slice(0, MOST_REASONS).map(({ path, reason }) => `${path} ${reason}.`),
    about(pathsIn(unseen.slice(MOST_REASONS)), (files) => `Nor could git compare ${files}.`),
  ];
}

async function ofCheckout(
  graph: Graph,
  host: Host,
  { symbols, outdated = [], known = [], isOpenEnded }: Question,
  own: readonly Sought[],
  further: readonly Sought[],
): Promise<Spot[]> {
  const behind = (paths: readonly string[]): Spot =>
    about(
      distinct([...outdated, ...paths]),
      (files) => `The graph is older than ${files}, so it lacks their new calls; ${REFRESH} adds them.`,
    );
  try {
    const checkout = host.tools && (await isOpenEnded) ? undefined : await host.checkout(graph);
    if (!checkout) return [behind([])];
    const edits = await concernedEdits(graph, checkout, symbols && [...own, ...further]);
    const hidden = symbols ? countIgnoredHolders(graph, checkout, own) : checkout.ignored.length;
    return [
      behind(edits.filter((path) => !known.includes(path))),
      hidden > 0 &&
        `${symbols ? "The name occurs" : "Any name may be used"} in ${counted(hidden, "file")} that .brainignore hides.`,
    ];
  } catch (error) {
    if (!(error instanceof BrainError)) throw error;
    return [`The checkout could not be compared with the graph. ${error.message}`];
  }
}

async function ofGraph(graph: Graph, host: Host, question: Question): Promise<string[]> {
  const [own, further] = [soughtAs(question.symbols ?? []), soughtAs(question.through ?? [])];
  const spots = await Promise.all([
    ofChange(graph, host, question),
    ofCheckout(graph, host, question, own, further),
    ofText(graph, question),
    ofUnread(graph, question, own, further),
    ofGeneration(graph),
  ]);
  return spots.flat().filter((spot) => spot !== false);
}

/** Another repository may use the code where its own graph is blind. */
async function ofConsumers(graph: Graph, host: Host, { symbols = [], isOpenEnded }: Question): Promise<string[]> {
  const offered = symbols.filter(({ is_exported, is_test }) => is_exported && !is_test);
  const consumers = offered.length === 0 || (await isOpenEnded) ? [] : (await consumersOf(graph)).slice(0, MOST_ASKED);
  return inEachRepository(
    graph,
    consumers.map((repository) => ({ repository })),
    async (there) =>
      (await ofGraph(there, host, { symbols: offered })).map((spot) => `In ${there.repository}: ${spot}`),
  );
}

/** A sentence for each thing that could change the answer, with the way to see it. */
export async function blindSpotsOf(graph: Graph, host: Host, question: Question): Promise<string[]> {
  if (!graph.peers) return ofGraph(graph, host, question);
  const ofCode =
    graph.repository === undefined ? [] : [ofGraph(graph, host, question), ofConsumers(graph, host, question)];
  return (await Promise.all([ofRuns(graph), ofLinks(graph), ...ofCode])).flat();
}

/** As a field to spread into an answer. It is absent where there are none. */
export async function withBlindSpots(
  graph: Graph,
  host: Host,
  question: Question,
): Promise<{ blind_spots?: string[] }> {
  const blind_spots = await blindSpotsOf(graph, host, question);
  return blind_spots.length > 0 ? { blind_spots } : {};
}

/** Templates that get their values from the code that renders them, and have no way to import any but a script's. */
const PLAIN_TEMPLATE = String.raw`(?i)\.(x?html?|txt|j2|jinja2?|njk|hbs|handlebars|mustache|liquid|twig|te?mpl|go(html|tmpl)|tera)$`;
const EMBEDDED_CODE = String.raw`<script[^>]*type=.?module|<\?[^x]|<%`;

/** For a question about all that some files depend on. What cannot be read among the tests is mostly their data. */
export async function darkAmong(graph: Graph, isMeant: (path: string) => boolean): Promise<string[]> {
  const [unread, unparsed, lost, general] = await Promise.all([
    graph.column<string>(
      sql`SELECT path FROM files WHERE kind = 'code' AND status IN ('skipped', 'failed') AND NOT is_test ORDER BY path`,
    ),
    graph.column<string>(sql`
      SELECT DISTINCT path FROM text_words SEMI JOIN (FROM files WHERE NOT is_test) USING (path)
      WHERE origin = 'source' AND is_use AND path NOT IN (
        SELECT path FROM contents WHERE regexp_matches(path, ${PLAIN_TEMPLATE}) AND NOT regexp_matches(text, ${EMBEDDED_CODE}))
      ORDER BY path`),
    graph.column<string>(
      sql`SELECT DISTINCT path FROM refs WHERE kind = 'import' AND resolution = 'unresolved' ORDER BY path`,
    ),
    ofGeneration(graph),
  ]);
  return [
    about(unread.filter(isMeant), (files) => `Nothing is known of what ${files} may use; \`brain info\` says why.`),
    about(unparsed.filter(isMeant), (files) => `No parser reads the code or templates in ${files}.`),
    about(lost.filter(isMeant), (files) => `An import could not be followed in ${files}.`),
    ...general,
  ].filter((spot) => spot !== false);
}

/** For a user's SQL. Two views say of all symbols that nothing uses or tests them, and weigh what the graph holds. */
export const readsAllClear = (query: string): boolean => /\bun(used|tested)_symbols\b/i.test(query);

export async function blindSpotsOfViews(graph: Graph, host: Host, query: string): Promise<{ blind_spots?: string[] }> {
  const apart =
    graph.peers && /\buntested_symbols\b/i.test(query)
      ? ["untested_symbols counts only the tests of a symbol's own repository."]
      : [];
  const blind_spots = [...(await blindSpotsOf(graph, host, {})), ...apart];
  return blind_spots.length > 0 ? { blind_spots } : {};
}
