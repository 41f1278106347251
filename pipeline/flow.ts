/** Which stage waits for which, worked out from what each reads and writes. */
import type { Config } from "../project/config.ts";
import type { Table } from "../schema/table.ts";
import type { Input, Stage } from "../stages/stage.ts";

export interface Flow {
  /** Every stage, with those that it waits for. Each comes after them. */
  readonly waitsFor: ReadonlyMap<Stage, readonly Stage[]>;
  /** The stages that run. The others only keep or drop their earlier rows. */
  readonly wanted: readonly Stage[];
  /** The tables whose edits are held back, each with the stage that gets them. */
  readonly filters: ReadonlyMap<Table, Stage>;
}

function soleWriters<Data extends Input>(
  stages: readonly Stage[],
  writtenBy: (stage: Stage) => readonly Data[],
): Map<Data, Stage> {
  const writers = new Map<Data, Stage>();
  for (const stage of stages) {
    for (const data of writtenBy(stage)) {
      const other = writers.get(data);
      if (other) throw new Error(`The stages ${other.name} and ${stage.name} both write ${data.name}`);
      writers.set(data, stage);
    }
  }
  return writers;
}

/** Throws unless all that is read has exactly one writer, and no stage waits for itself. */
export function flowOf(stages: readonly Stage[], wanted: readonly Stage[], config: Config): Flow {
  const writers = soleWriters<Input>(stages, ({ outputs }) => outputs);
  const filters = soleWriters(wanted, (stage) => stage.filters ?? []);
  const waitsFor = new Map<Stage, Stage[]>();

  function visit(stage: Stage, waiting: readonly Stage[]): void {
    if (waitsFor.has(stage)) return;
    if (waiting.includes(stage)) {
      throw new Error(`Stages wait for each other: ${[...waiting, stage].map(({ name }) => name).join(", ")}`);
    }
    const stored = [...stage.inputs(config).filter((input) => !("sql" in input)), ...(stage.filters ?? [])];
    const sources = stored.map((input) => {
      const filter = filters.get(input as Table);
      const source = filter && filter !== stage ? filter : writers.get(input);
      if (!source) throw new Error(`The ${stage.name} stage reads ${input.name}, which no stage writes`);
      return source;
    });
    for (const source of sources) visit(source, [...waiting, stage]);
    waitsFor.set(stage, [...new Set(sources)]);
  }

  for (const stage of stages) visit(stage, []);
  return { waitsFor, wanted, filters };
}
