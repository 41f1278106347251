/** gRPC and Connect: the types that embed a generated base or are registered, and clients. */
import type { Framework } from "../../evaluator/framework.ts";
import { argumentOf } from "../../evaluator/terms.ts";
import { WILDCARD } from "../../facts/model.ts";
import { clients, registrars, servers } from "../../protobuf/rules.ts";
import type { Stubs } from "../../protobuf/stubs.ts";
import { methodKey } from "../vocabulary.ts";

const EXPORTED = /^[A-Z]/;

const stubs: Stubs = {
  client: /(?:^|\.)(?:New(?=[A-Z]))?([A-Z]\w*)Client(?:\(\))?$/,
  base: /(?:^|\.)(?:Unimplemented|Unsafe)?([A-Z]\w*)(?:Server|Handler)$/,
  methods: (cx, type) => cx.index.published(methodKey(type, WILDCARD)),
  mayHandle: ({ name }) => EXPORTED.test(name),
};

export const grpc: Framework = {
  name: "grpc",
  signs: { imports: /^(google\.golang\.org\/grpc|connectrpc\.com\/connect|github\.com\/bufbuild\/connect-go)\b/ },
  calls: [
    clients(stubs, EXPORTED),
    registrars(stubs, /^Register(\w+)Server$/, (call) => argumentOf(call, 1)),
    registrars(stubs, /^New(\w+)Handler$/, (call) => argumentOf(call, 0)),
  ],
  definition: servers(stubs),
};
