import { z } from "zod";
import type { SymbolRow } from "../../schema/tables/code.ts";
import { defineQuery } from "../core/define.ts";
import type { DiagramNode } from "../core/diagram.ts";
import { byPath } from "../core/items.ts";
import { anyTarget, namesakePath } from "../core/shared-inputs.ts";
import { filesOf, type Module } from "../core/modules.ts";
import { sql } from "../core/sql.ts";
import { resolveTarget } from "../core/target.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { inCycleWith, linksOutOf, moduleGraph, type Links, type NamedModule } from "./module-graph.ts";

interface Dependency extends NamedModule {
  /** The number of imported names. */
  count: number;
  in_cycle?: true;
}

const MOST_NAMED_IN_CYCLE = 25;

const rowsOf = (modules: readonly Dependency[]): Record<string, unknown>[] =>
  modules.map(({ name, path, count, in_cycle }) => ({ module: name, path, imports: count, cycle: in_cycle && "yes" }));

export const deps = defineQuery({
  command: "deps",
  tool: "get_dependencies",
  description:
    "Lists the modules that import a module or package and those that it imports, with counts and import cycles. " +
    "Use to see layering and coupling; for single files, use check_file_deps.",
  input: z.object({
    target: anyTarget,
    direction: z
      .enum(["up", "down", "both"])
      .default("both")
      .describe("up: what depends on it; down: what it depends on."),
    path: namesakePath,
  }),
  needs: ["imports"],
  lists: ["dependents", "dependencies", "external"],
  run: async (graph, { direction, ...named }, host) => {
    const [target, all] = await Promise.all([
      resolveTarget(graph, named, ["module", "symbol"]),
      graph.memo(moduleGraph),
    ]);
    const own: Module = target.type === "module" ? target.module : all.modules.get(target.symbol.module_id)!;
    const { id, name, path } = own;
    const ownFiles = filesOf(own);
    const [inside, external] = await Promise.all([
      graph.column<string>(sql`SELECT module_id FROM files WHERE path IN (${ownFiles})`),
      graph.rows<{ name: string; count: number }>(sql`
        SELECT specifier AS name, count(DISTINCT path) AS count
        FROM imports
        WHERE path IN (${ownFiles}) AND target_path IS NULL AND target_id IS NULL
        GROUP BY ALL
        ORDER BY count DESC, name`),
    ]);
    const { modules, imports, importers } = all;
    const alone = new Set(id ? [id] : []);
    const withBelow = new Set([...alone, ...inside]);
    const cycle = new Set([...inCycleWith(all, alone), ...inCycleWith(all, withBelow)]);
    const across = (links: Links): Dependency[] =>
      [...linksOutOf(id, withBelow, links)]
        .map(([other, count]): Dependency => ({
          ...modules.get(other)!,
          count,
          ...(cycle.has(other) && { in_cycle: true }),
        }))
        .sort((a, b) => b.count - a.count || byPath(a, b));
    const names = [name, ...[...cycle].map((member) => modules.get(member)!.name)].slice(0, MOST_NAMED_IN_CYCLE);
    const dependents = direction === "down" ? [] : across(importers);
    const isUnused = direction !== "down" && dependents.length === 0;
    const offered = sql`SELECT * FROM symbols WHERE path IN (${ownFiles}) AND parent_id IS NULL AND NOT is_test`;
    const question = isUnused && {
      symbols: await graph.rows<SymbolRow>(offered),
      paths: await graph.column<string>(ownFiles),
    };
    return {
      ...(question && (await withBlindSpots(graph, host, question))),
      module: { id, name, path },
      dependents,
      dependencies: direction === "up" ? [] : across(imports),
      external: direction === "up" ? [] : external,
      // The modules that both import it and are imported by it as they load, however indirectly.
      cycles: cycle.size > 0 ? [{ size: cycle.size + 1, modules: names }] : [],
    };
  },
  show: ({ module, dependents, dependencies, external, cycles }) => [
    `module ${module.name}  ${module.path}`,
    { title: `Imported by (${dependents.length})`, rows: rowsOf(dependents) },
    { title: `Imports (${dependencies.length})`, rows: rowsOf(dependencies) },
    external.length > 0 ? `Outside the project: ${external.map(({ name }) => name).join(", ")}` : undefined,
    ...cycles.map(
      ({ size, modules }) =>
        `In a cycle of ${size} modules: ${modules.join(", ")}${size > modules.length ? ", …" : ""}`,
    ),
  ],
  diagram: ({ module, dependents, dependencies }) => {
    const node = ({ id, name }: Module): DiagramNode => ({ id: id ?? name, label: name });
    const edges = [
      ...dependents.map((other) => ({ from: node(other), to: node(module), label: String(other.count) })),
      ...dependencies.map((other) => ({ from: node(module), to: node(other), label: String(other.count) })),
    ];
    return [edges, [node(module)]];
  },
});
