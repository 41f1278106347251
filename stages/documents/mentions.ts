/** Finds what looks like a name or a path in a document. Whether the project has it is for links/ to say. */
import type { MentionKind, MentionRow } from "../../schema/tables/documents.ts";
import type { Section } from "./outline.ts";
import type { Block } from "./read/block.ts";

const MOST_MENTIONS = 20_000;

const SEGMENT = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const NAME = new RegExp(String.raw`^${SEGMENT}(?:(?:\.|::|#|->)${SEGMENT})*(?:\(\))?$`, "u");
const PATH = /^[\p{L}\p{N}_@./-]*[./][\p{L}\p{N}_/-]+$/u;
const URL = /^(?:[a-z][a-z+.-]*:|\/\/)/i;

/** Inline markup of all formats. Every repetition is bounded, so that the time is linear in any text. */
const INLINE = new RegExp(
  [
    /(?:(?::[a-z+]{1,9})?:(?<rstRole>[a-z]{1,12}):|\{(?:[a-z]{1,9}:)?(?<mystRole>[a-z]{1,12})\})`(?<reference>[^`]{1,300})`/,
    /`[^`<]{0,200}<(?<rstTarget>[^`>]{1,300})>`__?/,
    /(?<!`)(?<ticks>`{1,3})(?<code>[^`]{1,300})\k<ticks>(?<isLabel>\]\(<?https?:|\]\[|_(?!\w))?/,
    /<(?:code|tt)>(?<htmlCode>[^<]{1,300})</,
    /(?:\]\(<?|^ {0,3}\[[^\]\n]{1,200}\]:[ \t]+<?|\bhref="|\b(?:link|xref):)(?<target>[^\s()<>"[]{1,500})/,
    /\bhttps?:\/\/[^\s`)]{1,500}/,
    /(?<![\w./:@$-])(?<prose>[A-Za-z_][\w-]{0,80}(?:(?:(?:\.|::|\/)[A-Za-z_][\w-]{0,80}){1,12}(?:\(\))?|\(\)))/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gm",
);

/** Sphinx's roles and directives for code, by the role that they stand for. */
const ROLES = new Map<string, string>(
  Object.entries({
    class: "class exc exception struct type",
    func: "func function decorator deco macro",
    meth: "meth method",
    attr: "attr attribute property member",
    data: "data const var",
    mod: "mod module",
    obj: "obj any",
  }).flatMap(([role, names]) => names.split(" ").map((name) => [name, role] as const)),
);

/** What an example in the document declares is the example's own, though the project may have a namesake. */
const DECLARATION = /\b(?:def|class|function|fn|func|struct|const|let|var) ([A-Za-z_]\w*)|^[ \t]*([A-Za-z_]\w*) :?= /gm;

interface Found {
  readonly kind: MentionKind;
  readonly text: string;
  readonly role?: string;
}

/** `new Foo<T>(a)`, `@foo(a)` and `foo!(a)` name `Foo()` and `foo()`; `src/a.ts:12` names `src/a.ts`. */
function named(kind: MentionKind, written: string, role?: string): Found | undefined {
  const text = written
    .trim()
    .replace(/^(?:new |await )|^[@&]/, "")
    .replace(/(?<=\w)(?:::)?<[^()]*>/, "")
    .replace(/!?\([^()]*\);?$|!$/, "()")
    .replace(/:\d+(?:[-:]\d+)?$/, "");
  return NAME.test(text) || (role === undefined && PATH.test(text)) ? { kind, text, role } : undefined;
}

function linked(target: string): Found | undefined {
  const text = target.replace(/[#?].*/, "");
  return text === "" || URL.test(text) ? undefined : { kind: "link", text };
}

function referenced(name: string, content: string): Found | undefined {
  const target = /<([^<>]+)>$/.exec(content)?.[1] ?? content;
  if (name === "doc" || name === "download") return linked(target);
  if (name === "file") return named("code", target);
  const role = ROLES.get(name);
  // Sphinx makes no link of a reference that starts with `!`, and `named` accepts none.
  return role ? named("reference", target.replace(/^~?\.?/, ""), role) : undefined;
}

function inlineMention(groups: Record<string, string | undefined>): Found | undefined {
  const { rstRole, mystRole, reference, rstTarget, code, isLabel, htmlCode, target, prose } = groups;
  if (reference) return referenced(rstRole ?? mystRole!, reference);
  if (rstTarget ?? target) return linked(rstTarget ?? target!);
  if (prose) return named("prose", prose);
  const span = code ?? htmlCode;
  const found = span === undefined ? undefined : named("code", span);
  // A bare name that labels a link elsewhere means what is found there.
  return isLabel && !/\.|::/.test(found?.text ?? "") ? undefined : found;
}

function* blockMentions(block: Block): Generator<[Found | undefined, number]> {
  if (block.kind === "directive") {
    const name = block.name.replace(/^\w+:|^auto/, "");
    const role = ROLES.get(name);
    if (role) yield [named("reference", block.text.replace(/\(.*/, ""), role), block.line];
    if (name.endsWith("include")) yield [linked(block.text.trim()), block.line];
  } else if (block.kind !== "code") {
    let line = block.line;
    let lineEnd = block.text.indexOf("\n");
    for (const match of block.text.matchAll(INLINE)) {
      for (; lineEnd >= 0 && lineEnd < match.index; line++) lineEnd = block.text.indexOf("\n", lineEnd + 1);
      yield [inlineMention(match.groups!), line];
    }
  }
}

function declaredInExamples(sections: readonly Section[]): Set<string | undefined> {
  const examples = sections.flatMap(({ blocks }) => blocks.filter((block) => block.kind === "code"));
  return new Set(
    examples.flatMap(({ text }) => Array.from(text.matchAll(DECLARATION), (match) => match[1] ?? match[2])),
  );
}

/** Each mention once a section, at its first line. */
export function mentionsOf(sections: readonly Section[]): MentionRow[] {
  const declared = declaredInExamples(sections);
  const mentions = new Map<string, MentionRow>();
  let scope: string | null = null;
  for (const { row, blocks } of sections) {
    for (const block of blocks) {
      if (block.kind === "directive" && /^(py:)?(current|auto)?module$/.test(block.name)) scope = block.text.trim();
      for (const [found, line] of blockMentions(block)) {
        if (!found || (!found.role && declared.has(found.text.replace("()", "")))) continue;
        const { kind, text, role = null } = found;
        const key = [row.id, kind, text, role, scope].join(" ");
        if (!mentions.has(key))
          mentions.set(key, { path: row.path, line, section_id: row.id, kind, text, role, scope });
        if (mentions.size === MOST_MENTIONS) return [...mentions.values()];
      }
    }
  }
  return [...mentions.values()];
}
