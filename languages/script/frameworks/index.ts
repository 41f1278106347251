import type { Framework } from "../../evaluator/framework.ts";
import { express } from "./express.ts";

export const frameworks: readonly Framework[] = [express];
