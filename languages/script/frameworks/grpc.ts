/** gRPC by `@grpc/grpc-js`, with a `.proto` that is loaded as the program runs or with generated code, and by NestJS. */
import type { Framework } from "../../evaluator/framework.ts";
import { argumentOf, decoratorsOf, termOf, textOf } from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { isFunction, type Decl } from "../../facts/model.ts";
import { clients, handle, passingClients, serve, servers } from "../../protobuf/rules.ts";
import { servicesOf, type Stubs } from "../../protobuf/stubs.ts";
import { opOf } from "../vocabulary.ts";

/** The trail of a service in what was loaded. */
const LOADED = String.raw`grpc\S*\.(?:loadPackageDefinition|load)(?:\(\))?(?:\.\w+)*\.([A-Z]\w*)`;

const stubs: Stubs = {
  client: new RegExp(
    String.raw`${LOADED}(?:\(\))?$|\.getService\((\w+)\)$|\.(\w+?)(?:Promise)?Client(?:Impl)?(?:\(\))?$`,
  ),
  base: /\.(?:I(?=[A-Z][a-z]))?(\w+)(?:Server|Handlers|Controller)$/,
  invokers: /^(bind|call|apply)$/,
  finders: /^getService$/,
  operand(expr) {
    const op = opOf(expr);
    return op?.name === "implements" ? op.type : op?.name === "instance" ? op.maker : undefined;
  },
};

const DEFINITION = new RegExp(String.raw`${LOADED}\.service$|\.(\w+)(?:Service|Client\.service)$`);

function addService(site: Site, w: Wiring): void {
  for (const service of servicesOf(w.cx, stubs, argumentOf(site, 0), DEFINITION))
    serve(w, stubs, service, argumentOf(site, 1));
}

const NEST_METHOD = /^package:@nestjs\/microservices\.Grpc(Method|StreamMethod|StreamCall)$/;

/** Nest takes the names that a decorator leaves out from the class and the method. */
function decorated(method: Decl, w: Wiring): void {
  const { cx } = w;
  for (const call of decoratorsOf(cx, method, NEST_METHOD)) {
    const [name, rpc] = [method.parent!.name, method.name].map((own, i) =>
      argumentOf(call, i) ? textOf(cx, argumentOf(call, i)) : own,
    );
    if (name && rpc) handle(w, stubs, { name, trail: "" }, rpc, method);
  }
}

function definition(decl: Decl, w: Wiring): void {
  if (isFunction(decl)) return decorated(decl, w);
  servers(stubs)(decl, w);
  // ts-proto generates one decorator for a whole controller.
  for (const decorator of decl.decorators)
    for (const service of servicesOf(w.cx, stubs, termOf(decorator), /\.(\w+)ControllerMethods\(\)$/))
      serve(w, stubs, service, termOf(E.self(decl)));
}

export const grpc: Framework = {
  name: "grpc",
  signs: { imports: /^(@grpc\/|grpc(-web)?$|@nestjs\/microservices$)|_grpc_pb(\.js)?$/ },
  calls: [clients(stubs), passingClients(stubs), [/^add(Proto)?Service$/, addService]],
  definition,
};
