import type { Framework } from "../../evaluator/framework.ts";
import { aspNetCore } from "./aspnet.ts";
import { grpc } from "./grpc.ts";
import { httpClient } from "./http-client.ts";
import { scanning } from "./scanning.ts";

export const frameworks: readonly Framework[] = [aspNetCore, httpClient, grpc, scanning];
