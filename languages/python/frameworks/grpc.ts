/** gRPC, with or without `grpc.aio`: servicers and stubs. */
import type { Framework } from "../../evaluator/framework.ts";
import { argumentOf } from "../../evaluator/terms.ts";
import { clients, passingClients, registrars, servers } from "../../protobuf/rules.ts";
import type { Stubs } from "../../protobuf/stubs.ts";

const stubs: Stubs = {
  client: /_grpc(?:\.pyi?)?\.(\w+?)(?:Async)?Stub(?:\(\))?$/,
  base: /_grpc(?:\.pyi?)?\.(\w+)Servicer$/,
  keepsNames: true,
  invokers: /^(future|with_call)$/,
  pointers: /^Optional$/,
};

export const grpc: Framework = {
  name: "grpc",
  signs: { imports: /^grpc\b|_pb2_grpc$/ },
  calls: [
    clients(stubs),
    passingClients(stubs),
    registrars(stubs, /^add_(\w+)Servicer_to_server$/, (call) => argumentOf(call, 0, "servicer")),
  ],
  definition: servers(stubs),
};
