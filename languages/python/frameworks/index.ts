import type { Framework } from "../../evaluator/framework.ts";
import { fastapi } from "./fastapi.ts";
import { packaging } from "./packaging.ts";

export const frameworks: readonly Framework[] = [packaging, fastapi];
