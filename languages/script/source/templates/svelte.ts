/** Svelte's templates, as TSX. */
import { outermost, type Attribute, type Code, type Element, type Part, type Span } from "../markup.ts";
import { hasCode, isIdentifier, partOf, type Translation } from "../translation.ts";
import { isComponent, tag } from "./braces.ts";

/** Splits code at the last place where a pattern matches outside brackets. */
function split(out: Translation, code: Span, at: RegExp): [Span, Span | undefined] {
  const match = [...outermost(out.of(code)).matchAll(at)].at(-1);
  return match ? [partOf(code, 0, match.index), partOf(code, match.index + match[0].length)] : [code, undefined];
}

/** `list as item, index (key)`, in which all but the list may be missing. */
function each(out: Translation, code: Span): void {
  const [list, names] = split(out, code, /\sas\s/g);
  const [unkeyed, key] = names ? split(out, names, /\(/g) : [list, undefined];
  const [first, index] = split(out, unkeyed, /,/g);
  out.write("for (const ", names ? first : "{}", " of ").value(names ? list : first);
  out.write(") {", ...(index ? ["let ", index, ";"] : []), ...(key ? ["(", key, ";"] : []));
}

function settled(out: Translation, pattern: Span | undefined, value: string): void {
  out.write("{");
  if (pattern && hasCode(out.of(pattern))) out.write("const ", pattern, ` = ${value};`);
}

function awaiting(out: Translation, code: Span): void {
  const [promise, pattern] = split(out, code, /\s(then|catch)\b/g);
  out.write("{ const $$awaited = await ").value(promise).write(";");
  settled(out, pattern, /^\sthen/.test(out.of(partOf(code, promise.end - code.start))) ? "$$awaited" : "0");
}

function block(out: Translation, code: Code, parent: Element | undefined): void {
  const [head = "", word = ""] = /^\s*(:else\s+if|[#:/@][a-z]+)\b/.exec(out.of(code)) ?? [];
  const rest = partOf(code, head.length);
  switch (word.replace(/\s+/, " ")) {
    case "#if":
      return void out.write("if (").value(rest).write(") {");
    case ":else if":
      return void out.write("} else if (").value(rest).write(") {");
    case ":else":
      return void out.write("} {");
    case "#each":
      return each(out, rest);
    case "#key":
      return void out.write("{").value(rest).write(";");
    case "#await":
      return awaiting(out, rest);
    case ":then":
    case ":catch":
      return settled(out.write("}"), rest, word === ":then" ? "$$awaited" : "0");
    case "#snippet": {
      // One that stands in a component is handed to it.
      const name = /^\s*[\w$]+/.exec(out.of(rest))?.[0];
      if (name && parent && (isComponent(parent) || parent.name === "svelte:boundary"))
        out.write("[", partOf(rest, 0, name.length), "];");
      return void out.put("function ", code.start - 1).write(rest, "{");
    }
    case "@const":
      return void out.write("const ", rest, "\n;");
    default:
      if (word.startsWith("/")) out.put(word === "/await" ? "}}" : "}", code.end + 1);
      else out.value(rest).write(";");
  }
}

/** `use:tip={text}` calls `tip`, and `bind:value` without a value means the variable of that name. */
function directive(out: Translation, { name, start, value }: Attribute): void {
  const [, kind = "", written = ""] = /^(\w+):([\w$.]+)(?:\||$)/.exec(name) ?? [];
  const target = { start: start + kind.length + 1, end: start + kind.length + 1 + written.length };
  if (/^(use|transition|in|out|animate)$/.test(kind)) out.write(target, "();");
  else if (!value && /^(bind|class|style)$/.test(kind) && isIdentifier(written)) out.write(target, ";");
}

function element(out: Translation, node: Element): void {
  const isLet = ({ name }: Attribute): boolean => name.startsWith("let:");
  const isScope = isComponent(node) || node.attributes.some(isLet);
  if (isScope) out.write("{");
  for (const { name, start, codes } of node.attributes.filter(isLet))
    out.write("let [", codes[0] ?? { start: start + "let:".length, end: start + name.length }, "];");
  const attributes = node.attributes.filter((attribute) => !isLet(attribute));
  const write = (code: Code): unknown =>
    hasCode(out.of(code)) ? out.write(partOf(code, /^\s*@attach\b|/.exec(out.of(code))![0].length)) : out.write("0");
  tag(out, { ...node, attributes }, write, ({ name }) => name.replace(/^bind:/, ""));
  out.write(";");
  for (const attribute of attributes) directive(out, attribute);
  translateSvelte(out, node.children, node);
  out.write(isScope ? "}\n" : "\n");
}

export function translateSvelte(out: Translation, parts: readonly Part[], parent?: Element): void {
  for (const part of parts) {
    if (part.kind === "code") block(out, part, parent);
    else element(out, part);
  }
}
