// Compiles the addon now, as its first use would. It never fails: without the addon, `brain` parses through WASM.
import { parserBackend } from "../languages/syntax/parser.ts";

if ((await parserBackend([], console.log)) === "wasm") console.log("brain will parse through WASM, which is slower.");
