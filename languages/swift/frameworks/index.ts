import type { Framework } from "../../evaluator/framework.ts";
import { vapor } from "./vapor.ts";

export const frameworks: readonly Framework[] = [vapor];
