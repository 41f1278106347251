/** What Svelte and Astro have in common: code between braces, and tags that are components if they have a capital. */
import type { Attribute, Code, Element } from "../markup.ts";
import { isIdentifier, type Translation } from "../translation.ts";

export const isComponent = ({ name }: Element): boolean =>
  /^[A-Z]|\./.test(name) && name !== "Fragment" && name.split(".").every(isIdentifier);

/** A tag as JSX. `write` adds the code of an attribute, and `propertyOf` names the property that one sets, if any. */
export function tag(
  out: Translation,
  node: Element,
  write: (code: Code) => void,
  propertyOf: (attribute: Attribute) => string = ({ name }) => name,
): void {
  out.put("<", node.start).put(isComponent(node) ? node.name : "a", node.start + 1, node.start + 1 + node.name.length);
  for (const attribute of node.attributes) {
    const { name, start, codes } = attribute;
    const property = name ? propertyOf(attribute) : out.of(codes[0]).trim();
    const isProperty = isComponent(node) && isIdentifier(property);
    if (!isProperty && codes.length === 0) continue;
    out.write(" ").put(isProperty ? property : "a-", start + (name ? name.length - property.length : 1));
    out.write(codes.length === 1 && !/^\s*\.\.\./.test(out.of(codes[0])) ? "={(" : "={([");
    for (const code of codes) {
      write(code);
      if (codes.length > 1) out.write(",");
    }
    out.write(codes.length === 1 && !/^\s*\.\.\./.test(out.of(codes[0])) ? "\n)}" : "\n])}");
  }
  out.write("/>");
}
