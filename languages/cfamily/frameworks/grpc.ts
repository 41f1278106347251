/** gRPC in C++: the classes that derive from a generated service, and stubs. */
import type { Framework } from "../../evaluator/framework.ts";
import { clients, servers } from "../../protobuf/rules.ts";
import type { Stubs } from "../../protobuf/stubs.ts";
import { definitionFor } from "../link/definitions.ts";
import { opOf } from "../vocabulary.ts";

const stubs: Stubs = {
  client: /(\w+)\.(?:NewStub|Stub|StubInterface)(?:\(\)|\.async|\.get)*$/,
  base: /(\w+)\.(?:Callback)?Service$/,
  keepsNames: true,
  pointers: /^(unique|shared)_ptr$/,
  defined: (cx, method) => definitionFor(cx, method, method.file),
  operand(expr) {
    const op = opOf(expr);
    return op && "operand" in op ? op.operand : undefined;
  },
};

export const grpc: Framework = {
  name: "grpc",
  signs: { imports: /^<?grpc(pp|\+\+)\/|\.grpc\.pb\.h/ },
  calls: [clients(stubs)],
  definition: servers(stubs),
};
