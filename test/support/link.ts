// Parses and links a project in memory, with the real parser and linker.
import { expect } from "vitest";
import { linkFiles } from "./memory-graph.ts";

/** Splits a snippet at its `//- path` or `#- path` lines, and removes the common indentation. */
export function filesOf(snippet) {
  const lines = snippet.replace(/^\n/, "").split("\n");
  const margin = lines[0].search(/\S/);
  const files = {};
  let path;
  for (const line of lines.map((each) => each.slice(margin))) {
    const header = /^(?:\/\/|#)- (\S+)$/.exec(line);
    if (header) files[(path = header[1])] = "";
    else files[path] += `${line}\n`;
  }
  return files;
}

export const link = (snippet) => linkFiles(filesOf(snippet));

function markers(files, word) {
  const pattern = new RegExp(`(?://|#|/\\*).*\\b${word}: ([\\w-]+(?:, [\\w-]+(?![\\w-]*:))*)`);
  return Object.entries(files).flatMap(([path, text]) =>
    text.split("\n").flatMap((line, i) => {
      const labels = pattern.exec(line)?.[1].split(", ");
      return labels ? [{ place: `${path}:${i + 1}`, labels }] : [];
    }),
  );
}

const CALL_KINDS = ["call", "ffi_call", "macro_call"];
const RELATIONS = ["extends", "implements", "overrides", "declare", "template_specialization", "ffi_bind"];

/**
 * Checks the markers in a snippet's comments. `def: a` labels the symbols on its line. `calls: a, b` lists all that the
 * calls on its line reach: labels, and `external` or `unresolved` for a call without a target. A target that has no
 * label shows as its place, and so fails. `uses:` does the same for other references, and `extends:`, `overrides:` and
 * so on for the relations that the line states. `none` says that no such row was extracted at all.
 */
export async function checkCalls(snippet) {
  const files = filesOf(snippet);
  const graph = await linkFiles(files);
  const labels = new Map(markers(files, "def").map(({ place, labels }) => [place, labels[0]]));
  const places = new Map(graph.symbols.map((symbol) => [symbol.id, `${symbol.path}:${symbol.line}`]));
  const outcomeOf = ({ target_id, resolution }) =>
    target_id ? (labels.get(places.get(target_id)) ?? places.get(target_id) ?? target_id) : resolution;
  const rowsFor = {
    calls: graph.refs.filter((ref) => CALL_KINDS.includes(ref.kind)),
    uses: graph.refs.filter((ref) => !CALL_KINDS.includes(ref.kind)),
    ...Object.fromEntries(
      RELATIONS.map((kind) => [kind, graph.relations.filter((relation) => relation.kind === kind)]),
    ),
  };

  const [actual, expected] = [{}, {}];
  for (const [word, rows] of Object.entries(rowsFor)) {
    for (const { place, labels } of markers(files, word)) {
      const outcomes = rows.filter((row) => `${row.path}:${row.line}` === place).map(outcomeOf);
      if (outcomes.length === 0) outcomes.push("none");
      actual[`${place} ${word}`] = [...new Set(outcomes)].sort();
      expected[`${place} ${word}`] = labels.sort();
    }
  }
  expect(Object.keys(expected).length, "the snippet has no marker to check").toBeGreaterThan(0);
  expect(actual).toEqual(expected);
  return graph;
}
