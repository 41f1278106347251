/** gRPC: the classes that extend a generated base, and the blocking, asynchronous and future stubs. */
import type { Framework } from "../../evaluator/framework.ts";
import { nameOf, withoutArguments } from "../../facts/expr.ts";
import { clients, servers } from "../../protobuf/rules.ts";
import type { Stubs } from "../../protobuf/stubs.ts";

const stubs: Stubs = {
  client: /(\w+)Grpc\.\w*Stub(?:\(\)|\.with\w+)*$/,
  base: /(\w+)Grpc\.(?:\w+ImplBase|AsyncService)$/,
  mayHandle: ({ params }) => params.some(({ type }) => type && nameOf(withoutArguments(type)) === "StreamObserver"),
};

export const grpc: Framework = {
  name: "grpc",
  signs: { imports: /^io\.grpc\b|Grpc(\.\w+Stub)?$|\.grpc\.client\b/ },
  calls: [clients(stubs)],
  definition: servers(stubs),
};
