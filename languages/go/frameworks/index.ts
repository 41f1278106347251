import type { Framework } from "../../evaluator/framework.ts";
import { commands, foreignInterfaces } from "./entries.ts";
import { gorilla } from "./gorilla.ts";
import { grpc } from "./grpc.ts";
import { http, restyClient } from "./http.ts";
import { chi, echo, fiber, gin, httprouter } from "./libraries.ts";
import { orms } from "./orms.ts";
import { passingRouters } from "./passing.ts";

export const frameworks: readonly Framework[] = [
  http,
  restyClient,
  gin,
  chi,
  echo,
  gorilla,
  fiber,
  httprouter,
  passingRouters,
  foreignInterfaces,
  orms,
  commands,
  grpc,
];
