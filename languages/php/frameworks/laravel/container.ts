/** What the container gives: through `app()`, through facades, and as the user who is signed in. */
import type { Call } from "../../../evaluator/calls.ts";
import { lookUp, typeOf } from "../../../evaluator/evaluate.ts";
import { stub } from "../../../evaluator/framework.ts";
import { inheritedMember, memberOf } from "../../../evaluator/members.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { termOf, textOf, type Term } from "../../../evaluator/terms.ts";
import {
  anyOf,
  firstDecl,
  instanceOf,
  optionsOf,
  type External,
  type Maybe,
  type Meaning,
  type Typed,
} from "../../../evaluator/values.ts";
import { Space, has } from "../../../facts/model.ts";
import { isTestCode } from "../../link/names.ts";
import { nameOfType, namedClass } from "../../link/types.ts";
import { FUNCTIONS, VIRTUAL, bindingKey, functionName, globalKey, heirsKey } from "../../vocabulary.ts";
import { isBelow, isCalledOn, outsideFunction, returnedFrom, typeNamedBy } from "../reading.ts";
import { STUBS_FILE } from "./stubs.ts";

const FACADE = /^Illuminate\\Support\\Facades\\Facade$/;
const CONTAINER = /^Illuminate\\(Contracts\\Container\\Container|Support\\Facades\\App)$/;
const KNOWS_USER = /^(Illuminate\\(Http\\Request|Support\\Facades\\Auth|Contracts\\Auth\\\w*Guard)|Auth)$/;

/** The class that a name stands for: itself, or what a provider binds to a string. */
function service(cx: Linker, name: Term | undefined): Maybe {
  const word = textOf(cx, name);
  if (word === undefined) return typeNamedBy(cx, name);
  const bound = cx.index.published(bindingKey(word)).flatMap((binding) => optionsOf(typeOf(cx, binding)));
  return anyOf(
    bound.map((value) => (value.kind === "function" ? typeOf(cx, value.decls[0]!) : (namedClass(value) ?? value))),
  );
}

export function facadeMember(cx: Linker, facade: Typed, name: string): Meaning {
  if (facade.kind !== "static" || !isBelow(cx, facade.decl, FACADE)) return undefined;
  const own = firstDecl(inheritedMember(cx, facade, name, FUNCTIONS));
  if (own && !has(own, VIRTUAL)) return undefined;
  const method = memberOf(cx, service(cx, returnedFrom(cx, facade.decl, "getFacadeAccessor")), name, FUNCTIONS);
  return method?.kind === "found" ? method : undefined;
}

/** `Facades\App\Mailer::send()` calls `App\Mailer`. */
export function realTimeFacadeMember(cx: Linker, facade: External, name: string): Meaning {
  if (!facade.name.startsWith("Facades.")) return undefined;
  const [type] = cx.index.published(globalKey(nameOfType(facade).slice("Facades\\".length), Space.Type));
  return type && memberOf(cx, instanceOf(type), name, FUNCTIONS);
}

/** The project's class of users, if it has just one. */
function user(cx: Linker): Maybe {
  const bases = ["Illuminate\\Foundation\\Auth\\User", "Illuminate\\Contracts\\Auth\\Authenticatable"];
  const [type, other] = new Set(
    bases.flatMap((base) => cx.index.published(heirsKey(base))).filter((each) => !isTestCode(each)),
  );
  return type && !other ? instanceOf(type) : undefined;
}

export function containerResult(cx: Linker, { expr, args }: Call): Maybe {
  const { callee } = expr;
  const first = args[0] && termOf(args[0]);
  if (callee.kind !== "member") {
    if (!/^(app|resolve)$/.test(functionName(expr)) || !outsideFunction(cx, expr)) return undefined;
    const application = firstDecl(stub(cx, STUBS_FILE, "Illuminate\\Foundation\\Application"));
    return first ? service(cx, first) : application && instanceOf(application);
  }
  if (/^(make|get)$/.test(callee.name) && first?.expr.kind === "text" && isCalledOn(cx, expr, CONTAINER))
    return service(cx, first);
  if (callee.name !== "user") return undefined;
  const { object } = callee;
  const isGuard =
    object.kind === "call" && (outsideFunction(cx, object) === "auth" || isCalledOn(cx, object, KNOWS_USER));
  const isOwn = firstDecl(lookUp(cx, callee))?.file.isPrelude === false;
  return !isOwn && (isGuard || isCalledOn(cx, expr, KNOWS_USER)) ? user(cx) : undefined;
}
