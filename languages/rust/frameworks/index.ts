import type { Framework } from "../../evaluator/framework.ts";
import { actix } from "./actix.ts";
import { axum } from "./axum.ts";
import { extractors } from "./extractors.ts";
import { grpc } from "./grpc.ts";
import { requests } from "./requests.ts";
import { rocket } from "./rocket.ts";
import { foreignTraits } from "./traits.ts";

export const frameworks: readonly Framework[] = [axum, actix, rocket, extractors, requests, foreignTraits, grpc];
