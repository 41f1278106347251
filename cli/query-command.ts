import { answerQuery } from "../query/core/answer.ts";
import { isQuery, type Query } from "../query/core/define.ts";
import type { Graph } from "../query/core/graph.ts";
import { parseInput, withoutAbsent } from "../query/core/input.ts";
import { TOOLS } from "../query/list.ts";
import type { Command } from "./command.ts";
import { readingHost } from "./host.ts";
import { openGraph } from "./open-graph.ts";
import { note, printBlocks, printJson } from "./output.ts";
import { declareFlags, flagsOf, inputOf, placeholder } from "./query-flags.ts";
import { inWorkspaceWords } from "../project/workspace-words.ts";
import { blocksOf, remarksOn } from "./show-answer.ts";

export const QUERIES: readonly Query[] = TOOLS.filter(isQuery).filter((query) => query.command);

export function commandOf(query: Query, opening?: Promise<Graph>): Command {
  const declared = flagsOf(query);
  return {
    command: [query.command, ...declared.filter((flag) => flag.isPositional).map(placeholder)].join(" "),
    describe: query.description.split(/\.(?: |$)/)[0],
    builder: (parser) => declareFlags(parser, query, declared).epilogue(`As an MCP tool: ${query.tool}`),
    handler: async (flags) => {
      const input = inputOf(declared, flags);
      const print = query.formats?.[String(input.format)];
      if (query.formats) delete input.format;
      // Wrong usage is reported before a missing graph is.
      parseInput(query, "command", withoutAbsent(input));

      const whole = !flags.json || query.wholeAsCommand;
      const graph = await (opening ?? openGraph(flags));
      const answer = await answerQuery(query, graph, readingHost, input, { caller: "command", whole });
      if (query.fails?.(answer, input)) process.exitCode = 1;
      if (flags.json) return printJson(answer);
      await printBlocks(print ? [print(answer)] : blocksOf(query, answer, input));
      for (const remark of remarksOn(answer)) note(flags, graph.peers ? inWorkspaceWords(remark) : remark);
    },
  };
}
