import type { Framework } from "../../evaluator/framework.ts";

export const frameworks: readonly Framework[] = [];
