import type { Framework } from "../../evaluator/framework.ts";
import { clients } from "./clients.ts";
import { flask } from "./flask.ts";
import { fastapi } from "./fastapi.ts";
import { packaging } from "./packaging.ts";

export const frameworks: readonly Framework[] = [packaging, fastapi, flask, clients];
