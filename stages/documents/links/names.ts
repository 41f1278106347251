/** Finds the symbol or module that a mention names. A wrong link is worse than none, so a doubt gives none. */
import { posix } from "node:path";
import type { MentionRow } from "../../../schema/tables/documents.ts";
import { isTypeKind, isValueKind } from "../../../schema/vocabulary.ts";
import { isBuiltIn, isCommonWord, isCompound } from "./common-words.ts";
import { memoise, preferring } from "../../../schema/group.ts";
import { nameIndex, segmentsOf, type Named, type NameIndex } from "./name-index.ts";
import { PATH_LIKE, type Destination, type Targets } from "./targets.ts";

/** Code that shows or checks the project, and that its documents do not mean by a bare name. */
const SIDE_FOLDER =
  /(^|\/)(examples?|samples?|demos?|bench(es|marks?)?|docs?|scripts?|fixtures|testdata|third_party)\//;

const isMember = (symbol: Named): boolean => symbol.owners.length > 0 && !isTypeKind(symbol.kind);

/**
 * The one definition among the candidates. Overloads count as one, as do a method and its overrides, or a prototype
 * and its definition.
 */
function theOne(candidates: readonly Named[], isNear: (symbol: Named) => boolean): Named | undefined {
  if (candidates.length <= 1) return candidates[0];
  let left = preferring(candidates, (symbol) => symbol.kind !== "constructor");
  left = preferring(left, (symbol) => !symbol.is_override);
  left = preferring(left, (symbol) => !symbol.is_declaration);
  left = preferring(left, isNear);
  left = preferring(left, (symbol) => !SIDE_FOLDER.test(symbol.path));
  left = preferring(left, (symbol) => symbol.is_exported);
  left = preferring(left, (symbol) => symbol.is_reexported);
  const first = left[0]!;
  return left.every(({ path, qualified_name }) => path === first.path && qualified_name === first.qualified_name)
    ? first
    : undefined;
}

/** The symbols that a name without a qualifier is evidence enough for. */
function bareMatches(index: NameIndex, name: string, { kind, text, role }: MentionRow): readonly Named[] {
  if (index.foreign.has(name) || isBuiltIn(name)) return [];
  const named = index.symbolsNamed(name);
  const members = named.filter((symbol) => isMember(symbol) && symbol.kind !== "constructor");
  // A field shares its name with parameters and options, which documents name far more often.
  const methods = members.filter((symbol) => symbol.kind !== "field");
  // A private variable is often just a local name for something defined elsewhere.
  const outermost = named.filter((symbol) => !isMember(symbol) && (symbol.is_exported || !isValueKind(symbol.kind)));
  const isCall = text.endsWith("()");

  if (role === "meth" || role === "attr") return isCommonWord(name) ? [] : members;
  if (role && role !== "obj") return outermost;
  if (isCompound(name) || (kind !== "prose" && isCall && !isCommonWord(name))) return [...outermost, ...methods];
  if (kind === "prose") return [];
  // One word may as well be a parameter or a member, so a function must be the only one to bear it.
  const isOwnWord = !isCommonWord(name) && !index.parameters.has(name);
  const mayBeFunction = members.length === 0 && (isCall || isOwnWord);
  const mayBeType = mayBeFunction || (methods.every(({ kind }) => isValueKind(kind)) && /^[A-Z]./.test(name));
  return outermost
    .filter((symbol) => symbol.is_exported && !isValueKind(symbol.kind))
    .filter((symbol) => (isTypeKind(symbol.kind) ? mayBeType : mayBeFunction));
}

/** What a mention may mean, in whichever document it stands. */
interface Meanings {
  readonly module?: Targets["modules"][number];
  readonly symbols: readonly Named[];
  /** Whether only a name without a qualifier or a scope speaks for them. */
  readonly isBare?: boolean;
}

function meaningsOf(index: NameIndex, mention: MentionRow): Meanings {
  const { kind, role, scope, text } = mention;
  if (kind === "link" || PATH_LIKE.test(text)) return { symbols: [] };
  const segments = segmentsOf(text.replace("()", ""));
  const mayBeModule = role === "mod" || ((role ?? "obj") === "obj" && segments.length > 1 && !text.endsWith("()"));
  const module = mayBeModule ? index.module(segments) : undefined;
  if (module || role === "mod") return { module, symbols: [] };
  const scoped = role && scope ? index.qualified([...segmentsOf(scope), ...segments]) : [];
  if (scoped.length > 0) return { symbols: scoped };
  if (segments.length === 1) return { symbols: bareMatches(index, segments[0]!, mention), isBare: true };
  return { symbols: index.qualified(segments, kind === "code") };
}

export function nameResolver(targets: Targets): (mention: MentionRow) => Destination | undefined {
  const index = nameIndex(targets);
  const meanings = memoise(
    (mention: MentionRow) => meaningsOf(index, mention),
    ({ kind, role, scope, text }) => `${kind} ${role} ${scope} ${text}`,
  );
  return (mention) => {
    const { module, symbols, isBare } = meanings(mention);
    if (module) return { target_kind: "module", target_id: module.id, target_path: module.path };
    if (symbols.length === 0) return undefined;
    const folder = `${posix.dirname(mention.path)}/`;
    const isNear = (symbol: Named): boolean => symbol.path.startsWith(folder);
    const symbol = theOne(symbols, isNear);
    if (!symbol || (isBare && SIDE_FOLDER.test(symbol.path) && !isNear(symbol))) return undefined;
    return { target_kind: "symbol", target_id: symbol.id, target_path: symbol.path };
  };
}
