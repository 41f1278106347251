import type { Framework } from "../../evaluator/framework.ts";
import { fastapi } from "./fastapi.ts";

export const frameworks: readonly Framework[] = [fastapi];
