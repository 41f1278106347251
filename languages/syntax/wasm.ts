import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Language, Parser, type TreeCursor } from "web-tree-sitter";
import { vendoredFolder } from "../../project/installation.ts";
import type { Grammar, LoadedGrammar } from "./backend.ts";
import { CUT_BIT, END, HEAD, MISSING_BIT, PARENT, SIZE, START, WORDS } from "./tree.ts";

let initialised: Promise<void> | undefined;

/** The twin of `flatten` in native/flat-tree.c. */
function flatten(cursor: TreeCursor, capacity: number, maxDepth: number): Uint32Array {
  const words = new Uint32Array(capacity * WORDS);
  let [count, parent, depth] = [0, 0, 0];
  for (;;) {
    const index = count++;
    const at = index * WORDS;
    const [start, end] = [cursor.startIndex, cursor.endIndex];
    const isMissing = start === end && cursor.nodeIsMissing;
    words[at + HEAD] = cursor.nodeTypeId | (cursor.currentFieldId << 16) | (isMissing ? MISSING_BIT : 0);
    words[at + START] = start;
    words[at + END] = end;
    words[at + SIZE] = 1;
    words[at + PARENT] = parent;
    if (depth === maxDepth) {
      if (cursor.currentNode.childCount > 0) words[at + HEAD]! |= CUT_BIT;
    } else if (cursor.gotoFirstChild()) {
      parent = index;
      depth++;
      continue;
    }
    while (!cursor.gotoNextSibling()) {
      if (!cursor.gotoParent()) return words.subarray(0, count * WORDS);
      words[parent * WORDS + SIZE] = count - parent;
      parent = words[parent * WORDS + PARENT]!;
      depth--;
    }
  }
}

export async function loadWasmGrammar(grammar: Grammar): Promise<LoadedGrammar> {
  await (initialised ??= Parser.init());
  const file = grammar.wasm ?? join(grammar.package, `tree-sitter-${grammar.name}.wasm`);
  const language = await Language.load(gunzipSync(readFileSync(vendoredFolder(`${file}.gz`))));
  const parser = new Parser().setLanguage(language);
  const ids = Array.from({ length: language.nodeTypeCount }, (_, id) => id);
  return {
    names: {
      types: ids.map((id) => language.nodeTypeForId(id) ?? ""),
      named: ids.map((id) => language.nodeTypeIsNamed(id)),
      fields: language.fields.map((field) => field ?? ""),
    },
    parse(text, timeoutMs, maxDepth) {
      const deadline = performance.now() + timeoutMs;
      const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
      if (!tree) {
        parser.reset();
        return null;
      }
      const cursor = tree.walk();
      try {
        return flatten(cursor, tree.rootNode.descendantCount, maxDepth);
      } finally {
        cursor.delete();
        tree.delete();
      }
    },
  };
}
