import { download } from "../parts/controls.tsx";
import type { Layout } from "./layout.ts";

const DRAWN_BY = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
];

/** Saves all of a diagram as a file that needs no style sheet, and has no links or buttons. */
export function exportSvg(svg: SVGSVGElement, { width, height }: Layout, name: string): void {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const shown = svg.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(shown[i]!);
    if (element.matches("rect, path, text, tspan"))
      for (const property of DRAWN_BY) element.setAttribute(property, style.getPropertyValue(property));
    element.removeAttribute("href");
  });
  for (const control of copy.querySelectorAll(".action, .hit")) control.remove();
  copy.querySelector(".view")!.removeAttribute("transform");
  const paper = document.createElementNS(svg.namespaceURI, "rect");
  for (const [key, value] of Object.entries({ width, height, fill: getComputedStyle(document.body).backgroundColor }))
    paper.setAttribute(key, String(value));
  copy.prepend(paper);
  for (const [key, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` }))
    copy.setAttribute(key, String(value));
  download(`${name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(copy));
}
