import type { Framework } from "../../evaluator/framework.ts";
import { grpc } from "./grpc.ts";

export const frameworks: readonly Framework[] = [grpc];
