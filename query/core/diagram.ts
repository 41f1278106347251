import { keyOf, type Placed } from "./workspace.ts";

export interface DiagramNode {
  readonly id: string;
  readonly label: string;
}

export interface DiagramEdge {
  readonly from: DiagramNode;
  readonly to: DiagramNode;
  readonly label?: string | undefined;
}

/** The edges, and the nodes that are drawn even if no edge touches them. */
export type Diagram = [edges: DiagramEdge[], nodes: DiagramNode[]];

export const nodeOf = (symbol: Placed & { id: string; qualified_name: string }): DiagramNode => ({
  id: keyOf(symbol),
  label: keyOf({ ...symbol, id: symbol.qualified_name }),
});

interface Syntax {
  node(name: string, label: string): string;
  edge(from: string, to: string, label: string | undefined): string;
}

/** Nodes are named by their position, so that users' text appears only inside quotes. */
function statements(edges: readonly DiagramEdge[], nodes: readonly DiagramNode[], syntax: Syntax): string {
  const all = new Map([...nodes, ...edges.flatMap(({ from, to }) => [from, to])].map((node) => [node.id, node]));
  const names = new Map([...all.keys()].map((id, index) => [id, `n${index}`]));
  const lines = [
    ...[...all.values()].map(({ id, label }) => syntax.node(names.get(id)!, label)),
    ...edges.map(({ from, to, label }) => syntax.edge(names.get(from.id)!, names.get(to.id)!, label)),
  ];
  return [...new Set(lines)].map((line) => `  ${line}\n`).join("");
}

/** Mermaid reads labels as Markdown and HTML, so all but plain punctuation becomes an entity. */
const mermaidText = (text: string): string =>
  `"${text.replace(/[^\p{L}\p{N} .,:/()-]/gu, (character, index: number) =>
    character === "_" && /^[^\W_]_[^\W_]$/.test(text.slice(index - 1, index + 2))
      ? "_"
      : `#${character.codePointAt(0)};`,
  )}"`;

const dotText = (text: string): string =>
  `"${text.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;").replace(/\s/g, " ")}"`;

export const mermaid = (edges: readonly DiagramEdge[], nodes: readonly DiagramNode[] = []): string =>
  `flowchart LR\n${statements(edges, nodes, {
    node: (name, label) => `${name}[${mermaidText(label)}]`,
    edge: (from, to, label) => `${from} -->${label ? `|${mermaidText(label)}|` : ""} ${to}`,
  })}`;

export const dot = (edges: readonly DiagramEdge[], nodes: readonly DiagramNode[] = []): string =>
  `digraph {\n  rankdir=LR;\n  node [shape=box];\n${statements(edges, nodes, {
    node: (name, label) => `${name} [label=${dotText(label)}];`,
    edge: (from, to, label) => `${from} -> ${to}${label ? ` [label=${dotText(label)}]` : ""};`,
  })}}\n`;
