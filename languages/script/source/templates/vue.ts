/** Vue's templates, as TSX. */
import { attributeOf, outermost, type Attribute, type Element, type Part, type Span } from "../markup.ts";
import { camelCase, isIdentifier, partOf, pascalCase, type Translation } from "../translation.ts";

/** The tags of HTML, SVG and Vue itself. They are no components, even if the script has one of the name. */
const NATIVE = new Set(
  `a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption center cite code col
  colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure font footer form h1 h2 h3
  h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label legend li link main map mark math menu meta meter
  nav noscript object ol optgroup option output p param picture pre progress q rp rt ruby s samp script section select
  small source span strong style sub summary sup table tbody td textarea tfoot th thead time title tr track u ul var
  video wbr svg animate animateMotion animateTransform circle clipPath defs desc ellipse filter foreignObject g image
  line linearGradient marker mask path pattern polygon polyline radialGradient rect stop symbol text textPath tspan use
  template slot component transition transition-group keep-alive teleport suspense`.split(/\s+/),
);

const OWN_DIRECTIVE = /^v-(if|else|else-if|for|show|on|bind|model|slot|text|html|pre|once|memo|cloak)$/;
const SLOT = /^(#|v-slot\b|(slot-)?scope$)/;
const PROPERTY = /^(?::|v-bind:|v-model:)?([A-Za-z][\w-]*)(\.|$)/;
const PATH = /^\s*[\p{L}\w$]+(\??\.[\p{L}\w$]+)*\s*$/u;

const isComponent = (name: string): boolean =>
  !NATIVE.has(name) && !/^fe[A-Z]/.test(name) && name.split(".").every((part) => isIdentifier(camelCase(part)));

/** Opens the scope of `(item, index) in list`. */
function loop(out: Translation, value: Span): void {
  const word = /\s(in|of)\s/.exec(outermost(out.of(value)));
  if (!word) return void out.write("{");
  const head = out.of(value).slice(0, word.index);
  const isWrapped = /^\s*\(/.test(head);
  const names = isWrapped ? partOf(value, head.indexOf("(") + 1, head.lastIndexOf(")")) : partOf(value, 0, head.length);
  const comma = outermost(out.of(names)).indexOf(",");
  out.write("for (const ", comma < 0 ? names : partOf(names, 0, comma), " of ");
  out.value(partOf(value, word.index + word[0].length)).write(") {");
  if (comma >= 0) out.write("let [", partOf(names, comma + 1), "];");
}

/** The name of the property that an attribute sets on a component. */
function propertyOf({ name }: Attribute): string | undefined {
  const property = name === "v-model" ? "modelValue" : PROPERTY.exec(name)?.[1];
  return property && !/^(v-|ref$|(slot-)?scope$)/.test(property) ? camelCase(property) : undefined;
}

/** `:title` without a value means `:title="title"`. */
function boundValue(out: Translation, { name, start, value }: Attribute): void {
  const short = value ? "" : camelCase(/^(?::|v-bind:)([\w-]+)/.exec(name)?.[1] ?? "");
  if (isIdentifier(short)) out.put(short, start + name.indexOf(":") + 1);
  else out.value(/^(:|v-)/.test(name) ? value : undefined);
}

function otherAttribute(out: Translation, attribute: Attribute): void {
  const { name, start, value } = attribute;
  const argument = /\[(.+)\]/.exec(name);
  if (argument) out.value({ start: start + argument.index + 1, end: start + name.lastIndexOf("]") }).write(";");
  const directive = /^v-[\w-]+/.exec(name)?.[0];
  if (directive && !OWN_DIRECTIVE.test(directive)) out.put(camelCase(directive), start).write(";");
  if (name === "ref") {
    if (value && isIdentifier(out.of(value))) out.write(value, ";");
  } else if (/^(@|v-on:)/.test(name)) {
    if (value && PATH.test(out.of(value))) out.write("[", value, "];");
    else if (value) out.write("($event) => {", value, "\n};");
  } else if (/^(:|v-)/.test(name) && !SLOT.test(name) && !/^v-(for|if|else-if)$/.test(name)) {
    boundValue(out.write("["), attribute);
    out.write("];");
  }
}

function element(out: Translation, node: Element): void {
  if (attributeOf(node, "v-pre")) return;
  const list = attributeOf(node, "v-for")?.value;
  const condition = (attributeOf(node, "v-if") ?? attributeOf(node, "v-else-if"))?.value;
  const slot = node.attributes.find(({ name, value }) => SLOT.test(name) && value && !/^t[hd]$/.test(node.name));
  // Vue 2's `slot-scope` is seen by the element itself, and `v-slot` only by what is in it.
  const isOuterSlot = slot?.name.endsWith("scope") === true;
  if (list) loop(out, list);
  if (slot && isOuterSlot) out.write("((", slot.value!, ") => {");
  if (condition) out.write("if (").value(condition).write(") {");
  const properties = isComponent(node.name) ? node.attributes.filter(propertyOf) : undefined;
  if (properties) {
    out.put(`<`, node.start).put(node.name.includes(".") ? node.name : pascalCase(node.name), node.start + 1);
    for (const each of properties) {
      out.write(" ").put(propertyOf(each)!, each.start + each.name.indexOf(":") + 1);
      boundValue(out.write("={"), each);
      out.write("}");
    }
    out.write("/>;");
  }
  for (const each of node.attributes) if (!properties || !propertyOf(each)) otherAttribute(out, each);
  if (slot && !isOuterSlot) out.write("((", slot.value!, ") => {");
  parts(out, node.children);
  if (slot && !isOuterSlot) out.write("});");
  out.write(condition ? "}" : "", isOuterSlot ? "});" : "", list ? "}" : "", "\n");
}

function parts(out: Translation, all: readonly Part[]): void {
  for (const part of all) {
    if (part.kind === "code") out.value(part).write(";\n");
    else element(out, part);
  }
}

/** A template in another language, such as Pug, is one string: what it names may be in use. */
function unread(out: Translation, content: Span): void {
  const words = out.of(content).replace(/\W/g, " ");
  out.write('["').put(words, content.start, content.end).write('"];');
}

export function translateVue(out: Translation, blocks: readonly Part[]): void {
  for (const block of blocks) {
    if (block.kind !== "element") continue;
    if (block.name === "template" && block.children.length === 0 && attributeOf(block, "lang"))
      unread(out, block.content);
    else if (block.name === "template") parts(out, block.children);
    for (const bound of block.name === "style" ? out.of(block.content).matchAll(/\bv-bind\(\s*["']?([\w$.]+)/g) : []) {
      const end = bound.index + bound[0].length;
      out.value(partOf(block.content, end - bound[1]!.length, end)).write(";");
    }
  }
}
