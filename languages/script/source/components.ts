/** Takes a Vue, Svelte or Astro file apart into two trees: its scripts, each where it stands, and its template. */
import type { Tree } from "../../syntax/tree.ts";
import { attributeOf, scanMarkup, valueOf, type Dialect, type Element, type Part, type Span } from "./markup.ts";
import { TSX, errorChars, parse } from "./parse.ts";
import { translateAstro } from "./templates/astro.ts";
import { translateSvelte } from "./templates/svelte.ts";
import { translateVue } from "./templates/vue.ts";
import { Translation } from "./translation.ts";

export interface ComponentFile {
  readonly dialect: Dialect;
  readonly isJavaScript: boolean;
  readonly script: Tree;
  readonly template: Tree;
  /** The script that runs for each instance: `<script setup>`, Svelte's plain `<script>`, or the front matter. */
  readonly setup: Span | undefined;
}

const TRANSLATORS = { vue: translateVue, svelte: translateSvelte, astro: translateAstro };

const FRONT_MATTER = /^((?:\s|<!--(?:(?!-->)[^])*-->)*---)([^]*?)(\n[ \t]*---|$)/;

function isScript(text: string, part: Part): part is Element {
  if (part.kind !== "element" || part.name !== "script") return false;
  const isCode = /^$|^module$|(java|type|ecma)script|babel/.test(valueOf(text, part, "type"));
  return isCode && /^([jt]sx?|(java|type)script)?$/.test(valueOf(text, part, "lang"));
}

const elementsIn = (parts: readonly Part[]): Element[] =>
  parts.flatMap((part) => (part.kind === "code" ? elementsIn(part.elements) : [part, ...elementsIn(part.children)]));

const blank = (text: string): string => text.replace(/[^\r\n]/g, " ");

/** The file with all but its scripts blanked. Those that Astro sends to the browser share no names, so each is a block. */
function scriptsOnly(text: string, frontMatter: Span | undefined, scripts: readonly Element[], ends: string): string {
  let code = frontMatter
    ? blank(text.slice(0, frontMatter.start)) + text.slice(frontMatter.start, frontMatter.end)
    : "";
  for (const { start, content, end } of scripts) {
    if (content.start === content.end) continue;
    code += blank(text.slice(code.length, start)) + `;${ends[0]}` + blank(text.slice(start + 2, content.start));
    code += text.slice(content.start, content.end);
    // The line break ends a comment on the last line.
    if (end >= content.end + 2) code += `\n${ends[1]}`;
  }
  return code;
}

export async function parseComponent(dialect: Dialect, text: string): Promise<ComponentFile> {
  const head = dialect === "astro" ? FRONT_MATTER.exec(text) : null;
  const frontMatter = head ? { start: head[1]!.length, end: head[1]!.length + head[2]!.length } : undefined;
  const parts = scanMarkup(text, dialect, head?.[0].length ?? 0);
  const scripts = (dialect === "astro" ? elementsIn(parts) : parts).filter((part) => isScript(text, part));
  const isSetup = (script: Element): boolean =>
    dialect === "vue"
      ? attributeOf(script, "setup") !== undefined
      : !attributeOf(script, "module") && valueOf(text, script, "context") !== "module";
  const isJavaScript = dialect !== "astro" && !scripts.some((script) => valueOf(text, script, "lang").startsWith("t"));

  const code = scriptsOnly(text, frontMatter, scripts, dialect === "astro" ? "{}" : " ;");
  const withTags = await parse(".tsx", code);
  const withCasts = errorChars(withTags) > 0 ? await parse(".ts", code) : withTags;
  const translation = new Translation(text);
  TRANSLATORS[dialect](translation, parts);
  return {
    dialect,
    isJavaScript,
    script: errorChars(withCasts) < errorChars(withTags) ? withCasts : withTags,
    template: await translation.parse(TSX),
    setup: dialect === "astro" ? frontMatter : scripts.find(isSetup)?.content,
  };
}
