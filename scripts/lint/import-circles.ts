/**
 * Finds folders that import each other in a circle.
 *
 * Within each folder, every file and every child folder is a node, and a child folder imports whatever a file anywhere
 * below it does. No circle may pass through a child folder. So if `a/b/x.ts` imports `a/y.ts`, then `a/y.ts` may not
 * import from `a/b/`, not even through other files, and not even a type. Files that lie side by side may form a circle.
 */
import { posix } from "node:path";
import ts from "typescript";

/** For each node, the nodes that it imports, each with one import that shows it. A folder's name ends in `/`. */
type Graph = Map<string, Map<string, string>>;

const importsOf = (path: string, text: string): string[] =>
  ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName }) => posix.join(posix.dirname(path), fileName));

/** An import is an edge in just one folder, the deepest that holds both files. So all folders can share one graph. */
function graphOf(sources: ReadonlyMap<string, string>): Graph {
  const graph: Graph = new Map();
  for (const [path, text] of sources) {
    for (const target of importsOf(path, text)) {
      const [from, to] = [path.split(/(?<=\/)/), target.split(/(?<=\/)/)];
      const depth = from.findIndex((part, at) => part !== to[at]) + 1;
      if (depth === 0) continue;
      const [source, sink] = [from.slice(0, depth).join(""), to.slice(0, depth).join("")];
      graph.set(source, (graph.get(source) ?? new Map<string, string>()).set(sink, `${path} imports ${target}`));
    }
  }
  return graph;
}

/** The imports along the shortest way from a node back to itself. */
function circleThrough(graph: Graph, start: string): string[] | undefined {
  const ways = new Map<string, string[]>([[start, []]]);
  // A map's iterator also visits what is added meanwhile.
  for (const [node, way] of ways) {
    for (const [next, step] of graph.get(node) ?? []) {
      if (next === start) return [...way, step];
      if (!ways.has(next)) ways.set(next, [...way, step]);
    }
  }
  return undefined;
}

/** Takes the text of each file by its path. Gives each folder that lies on a circle, with the imports that make it. */
export function importCircles(sources: ReadonlyMap<string, string>): { folder: string; imports: string[] }[] {
  const graph = graphOf(sources);
  return [...graph.keys()].flatMap((folder) => {
    const imports = folder.endsWith("/") && circleThrough(graph, folder);
    return imports ? [{ folder, imports }] : [];
  });
}
