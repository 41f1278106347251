/** A query's vector, by the model that the generation was embedded with. */
import { readFileSync } from "node:fs";
import { storedPath } from "../../schema/generation.ts";
import { embeddingOf } from "../../search/embedding.ts";
import { ModelUnavailable } from "../../search/models/encoder.ts";
import type { Model } from "../../search/models/load.ts";
import { isWholeTable, TermTable } from "../../search/models/term-table.ts";
import { questionOf } from "../../search/passage.ts";
import { quantize } from "../../search/vectors.ts";
import type { Graph } from "../core/graph.ts";
import type { Question } from "./question.ts";

const REBUILD = "run `brain pipeline run`";

/** The repositories of a workspace share one table, as generations do. */
let latestTable: { path: string; table: TermTable } | undefined;

function termTableOf({ manifest, stateDir }: Graph): TermTable | undefined {
  const stored = manifest.stages.embed?.files?.terms;
  if (!stored) return undefined;
  const path = storedPath(stateDir, stored);
  if (latestTable?.path === path) return latestTable.table;
  const bytes = readFileSync(path);
  if (!isWholeTable(bytes)) throw new ModelUnavailable("The graph's copy of the model is damaged", REBUILD);
  latestTable = { path, table: new TermTable(bytes) };
  return latestTable.table;
}

/** A model outlives the generations that were embedded with it, and queries that come at once share its loading. */
let latest: { digest: string; loading: Promise<Model> } | undefined;

async function modelOf(graph: Graph): Promise<Model> {
  const embedding = embeddingOf(graph.manifest.stages.embed);
  if (!embedding) throw new ModelUnavailable("This graph has no vectors", REBUILD);
  const { digest, model: name } = embedding;
  const { loadModel } = await import("../../search/models/load.ts");
  if (latest?.digest !== digest) latest = { digest, loading: loadModel(embedding, { root: graph.root }) };
  try {
    const model = await latest.loading;
    if (model.digest === digest) return model;
    throw new ModelUnavailable(`The model ${name} has changed since the build`, REBUILD);
  } catch (error) {
    latest = undefined;
    throw error;
  }
}

/** Undefined for a query that says nothing. Throws `ModelUnavailable`. */
export async function vectorOf(graph: Graph, { text, terms }: Question): Promise<Int8Array | undefined> {
  const table = graph.memo(termTableOf);
  if (table) return quantize(table.sumOf(terms));
  const [model, question] = [await modelOf(graph), questionOf(text)];
  return question ? model.embedQuery(question) : undefined;
}
