/** gRPC by tonic: impls of a generated trait, and clients. */
import type { Framework } from "../../evaluator/framework.ts";
import { clients, servers } from "../../protobuf/rules.ts";
import type { Stubs } from "../../protobuf/stubs.ts";
import { opOf, usedPath } from "../vocabulary.ts";

/** What makes a client, or gives it back. */
const MAKERS = String.raw`new|connect|with_\w+|\w+_compressed|max_\w+_size|clone|unwrap|expect|map_err|context|lock|as_mut`;

const stubs: Stubs = {
  client: new RegExp(String.raw`(?:^|_client\.)(\w+)Client(?:\(\)|\.(?:${MAKERS}))*$`),
  base: /_server\.(\w+)$/,
  pointers: /^(Arc|Rc|Box|Mutex|RwLock|Option|Result)$/,
  imported: (alias) => usedPath.of(alias).replaceAll("::", "."),
  operand(expr) {
    const op = opOf(expr);
    return op && "operand" in op ? op.operand : undefined;
  },
};

export const grpc: Framework = {
  name: "grpc",
  signs: { imports: /^tonic\b|_(client|server)$/ },
  calls: [clients(stubs)],
  definition: servers(stubs),
};
