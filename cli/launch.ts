#!/usr/bin/env node
import { join } from "node:path";
import { runBundle } from "../project/bundle.ts";

/** The file name of the bundle of cli/main.ts, which holds a digest of its content. The build fills it in. */
declare const PROGRAM_BUNDLE: string;

const args = process.argv.slice(2);
const command = args.find(
  (arg, index) => /^[a-z][a-z-]*$/.test(arg) && !/^--(project|state-dir|workspace)$/.test(args[index - 1] ?? ""),
);

// A refresh parses on the main thread, and runs little of what a full run does there.
const purpose = args.includes("--changed") ? "refresh" : (command ?? "help");

const { keepCode } = runBundle(join(__dirname, PROGRAM_BUNDLE), purpose);
process.once("exit", (status) => status === 0 && keepCode());
