/** What differs: a file of the working tree from a commit, and one generation from another. */
import { z } from "zod";
import { decodeText } from "../../project/decode.ts";
import { maskFile } from "../../project/mask-settings.ts";
import { BrainError } from "../../schema/errors.ts";
import { readBlobs } from "../change/changed-code.ts";
import { workingDiff } from "../change/working-diff.ts";
import { readSource } from "../core/content-source.ts";
import { defineQuery } from "../core/define.ts";
import { count, projectPath, shortText } from "../core/shared-inputs.ts";
import { filesByPath } from "../core/symbols.ts";

const MOST_CHANGES = 200;

export const fileVersions = defineQuery({
  tool: "file_versions",
  description: "Gives a changed file as it was at the base, and as it is. Only a file that may be indexed is read.",
  input: z.object({ base: shortText.default("HEAD"), path: projectPath }),
  needs: ["bodies"],
  run: async (graph, { base, path }, host): Promise<{ before: string; after: string } | { reason: string }> => {
    const changed = (await workingDiff(graph, base)).files.find((file) => file.path === path);
    if (!changed)
      throw new BrainError("SYMBOL_NOT_FOUND", `${path} does not differ from ${base}; choose another file.`);
    const [file] = await graph.lookup(filesByPath, [path]);
    // A file that is gone is in no fresh graph. Its old text is shown if the scan would take its path.
    if (!file && !(changed.status === "deleted" && (await host.wouldIndex(graph, path))))
      return { reason: "The graph does not hold this file, so its text is not shown." };
    if (changed.old_path && !(await host.wouldIndex(graph, changed.old_path)))
      return { reason: "It came from a file that is not indexed, so its old text is not shown." };
    const now = file && changed.status !== "deleted" ? await readSource(graph, file, "file") : { text: "" };
    if (!("text" in now)) return { reason: now.content_unavailable_reason };
    const old = changed.blob ? (await readBlobs(graph.root, [changed])).get(changed.blob.id) : Buffer.alloc(0);
    if (!old) return { reason: "This clone cannot give its old text." };
    const before = decodeText(old, { path, encoding: graph.manifest.encoding });
    return { before: maskFile(changed.old_path ?? path, before), after: now.text };
  },
});

export const listGenerations = defineQuery({
  tool: "list_generations",
  description: "Lists the generations that are kept.",
  input: z.object({}),
  run: async (graph, _, host) => ({ generations: await host.generations(graph) }),
});

const cut = <Group extends string, Item>(
  groups: Record<Group, Item[]>,
): { items: (Item & { change: Group })[]; total: number } => {
  const all = (Object.entries(groups) as [Group, Item[]][]).flatMap(([change, items]) =>
    items.map((item) => ({ ...item, change })),
  );
  return { items: all.slice(0, MOST_CHANGES), total: all.length };
};

export const compareGenerations = defineQuery({
  tool: "compare_generations",
  description: "Lists the symbols, public API and edges that differ between two generations.",
  input: z.object({ from: count(2 ** 31), to: count(2 ** 31) }),
  run: async (graph, { from, to }, host) => {
    const { symbols, public_api, edges } = await host.diffGenerations(graph, from, to);
    return { symbols: cut(symbols), public_api: cut(public_api), edges: cut(edges) };
  },
});
