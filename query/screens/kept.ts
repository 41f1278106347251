import type { Query } from "../core/define.ts";

const MOST_KEPT = 100;

/** Pass it to `graph.memo`. */
const answers = (): Map<string, Promise<unknown>> => new Map();

/** For a slow query that reads only the graph: its answers are kept as long as their generation is open. */
export const kept = <Kept extends Query>(query: Kept): Kept => ({
  ...query,
  run: (...[graph, input, host]: Parameters<Query["run"]>) => {
    const [known, key] = [graph.memo(answers), query.tool + JSON.stringify(input)];
    if (known.size > MOST_KEPT) known.clear();
    const answer = known.get(key) ?? query.run(graph, input, host);
    known.set(key, answer);
    answer.catch(() => known.delete(key));
    return answer;
  },
});
