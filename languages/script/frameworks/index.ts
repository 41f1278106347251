import type { Framework } from "../../evaluator/framework.ts";
import { angular } from "./angular.ts";
import { callbacks } from "./callbacks.ts";
import { entryFiles } from "./entry-files.ts";
import { express } from "./express.ts";
import { grpc } from "./grpc.ts";
import { redux, zustand } from "./stores.ts";
import { svelte } from "./svelte.ts";
import { vue } from "./vue.ts";

const FRONT_ENDS = [vue, svelte, angular, zustand, redux, callbacks, entryFiles];

export const frameworks: readonly Framework[] = [express, ...FRONT_ENDS, grpc];
