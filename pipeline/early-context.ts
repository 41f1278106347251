/** The part of a stage's context that needs no lock and no DuckDB, and the checks that hold a stage to what it names. */
import type { Config } from "../project/config.ts";
import type { Project } from "../project/root.ts";
import type { Artifact, EarlyContext, Input, Stage } from "../stages/stage.ts";

/** The content of each artifact that has been given. */
export type Artifacts = Map<Artifact, unknown>;

export function contentOf<Content>(artifacts: Artifacts, artifact: Artifact<Content>): Content {
  if (!artifacts.has(artifact)) throw new Error(`No stage has given ${artifact.name}`);
  return artifacts.get(artifact) as Content;
}

export const writtenBy = ({ outputs, filters = [] }: Stage): Input[] => [...outputs, ...filters];

export const seenBy = (stage: Stage, config: Config): Input[] => [...stage.inputs(config), ...writtenBy(stage)];

export function checkRead<Data extends Input>(stage: Stage, config: Config, data: Data): Data {
  if (seenBy(stage, config).includes(data)) return data;
  throw new Error(`The ${stage.name} stage reads ${data.name}, which is not among its inputs`);
}

export function checkWrite<Data extends Input>(stage: Stage, data: Data): Data {
  if (writtenBy(stage).includes(data)) return data;
  throw new Error(`The ${stage.name} stage writes ${data.name}, which is not among its outputs`);
}

export const earlyContext = (stage: Stage, project: Project, config: Config, artifacts: Artifacts): EarlyContext => ({
  root: project.root,
  stateDir: project.stateDir,
  config,
  read: (artifact) => contentOf(artifacts, checkRead(stage, config, artifact)),
  give: (artifact, content) => void artifacts.set(checkWrite(stage, artifact), content),
});
