import * as E from "../../facts/expr.ts";
import { addMember, isFunction, type CallExpr } from "../../facts/model.ts";
import { RELAYED } from "../vocabulary.ts";
import type { Walk } from "./walk.ts";

const ADDS_ROUTE = /^add_(url_rule|resource|(api_)?(websocket_)?route)$/;

/** Keeps in the outline a call by which a function may add a route for its callers. */
export function noteRelayed({ b }: Walk, call: CallExpr): void {
  const fn = b.scope;
  if (fn.params.length < 2 || !isFunction(fn) || !ADDS_ROUTE.test(E.nameOf(call.callee))) return;
  addMember(fn, b.local("", { value: call }), RELAYED);
}
