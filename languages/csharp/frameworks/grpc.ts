/** gRPC: the classes that extend a generated base, and the generated clients. */
import type { Framework } from "../../evaluator/framework.ts";
import { clients, servers } from "../../protobuf/rules.ts";
import type { Stubs } from "../../protobuf/stubs.ts";
import { OVERRIDE } from "../vocabulary.ts";
import { has } from "../../facts/model.ts";

const stubs: Stubs = {
  client: /\b(\w+)\.\1Client(?:\(\))*$/,
  base: /\b(\w+)\.\1Base$/,
  suffix: /(?<=.)Async$/,
  mayHandle: (method) => has(method, OVERRIDE),
};

export const grpc: Framework = {
  name: "grpc",
  signs: { imports: /\bGrpc\b/, calls: /^(AddGrpcClient|MapGrpcService)$/ },
  calls: [clients(stubs)],
  definition: servers(stubs),
};
