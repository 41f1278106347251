import type { Framework } from "../../evaluator/framework.ts";
import { angular } from "./angular.ts";
import { callbacks } from "./callbacks.ts";
import { clients } from "./clients.ts";
import { entryFiles } from "./entry-files.ts";
import { express, koa } from "./express.ts";
import { autoload, fastify } from "./fastify.ts";
import { astro, nuxt, remix, svelteKit } from "./file-routes.ts";
import { grpc } from "./grpc.ts";
import { hono } from "./hono.ts";
import { nest } from "./nest/index.ts";
import { next } from "./next.ts";
import { redux, zustand } from "./stores.ts";
import { svelte } from "./svelte.ts";
import { vue } from "./vue.ts";
import { vuex } from "./vuex.ts";

const SERVERS = [express, koa, fastify, autoload, hono, nest, next, svelteKit, nuxt, astro, remix];
const FRONT_ENDS = [vue, vuex, svelte, angular, zustand, redux, callbacks, entryFiles];

export const frameworks: readonly Framework[] = [...SERVERS, clients, ...FRONT_ENDS, grpc];
