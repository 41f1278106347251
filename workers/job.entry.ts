/** What piscina loads into each worker. */
import { join } from "node:path";
import { runBundle } from "../project/bundle.ts";
import type * as Jobs from "./jobs.ts";

/** The file name of the bundle of jobs.ts, which holds a digest of its content. The build fills it in. */
declare const JOBS_BUNDLE: string;

const bundle = runBundle<typeof Jobs>(join(__dirname, JOBS_BUNDLE), "worker");

export const { runBatch } = bundle.exports;
export const { keepCode } = bundle;

/** Answers once the worker has started. */
export const ping = (): void => undefined;
