/** Angular: what `inject` and signals give, and the methods that it calls. */
import type { Call } from "../../evaluator/calls.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import { stubPath, type Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { decoratorsOf } from "../../evaluator/terms.ts";
import { asInstance, type Maybe } from "../../evaluator/values.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import type { Decl } from "../../facts/model.ts";

const FILE = "angular.d.ts";

const text = `
declare class InjectionToken<T> {}
declare function inject<T>(token: InjectionToken<T>): T;
declare namespace TestBed {
  function inject<T>(token: InjectionToken<T>): T;
  function createComponent<T>(type: new () => T): ComponentFixture<T>;
}
interface ComponentFixture<T> { componentInstance: T; }
interface Signal<T> { (): T; set(value: T): void; update(change: (old: T) => T): void; asReadonly(): Signal<T>; }
type WritableSignal<T> = Signal<T>; type InputSignal<T> = Signal<T>;
declare function signal<T>(value: T): Signal<T>;
declare function computed<T>(compute: () => T): Signal<T>;
declare function input<T>(fallback: T): Signal<T>;
declare namespace input { function required<T>(): Signal<T>; }
declare function model<T>(fallback: T): Signal<T>;
declare namespace model { function required<T>(): Signal<T>; }
declare function viewChild<T>(type: new () => T): Signal<T>;
declare namespace viewChild { function required<T>(type: new () => T): Signal<T>; }
`;

/** A class is its own token, be it the project's or a dependency's. */
function result(cx: Linker, { choice, args }: Call): Maybe {
  const fn = choice?.signature.decl;
  const token = fn?.name === "inject" && fn.file.path === stubPath(FILE) ? evaluate(cx, args[0]) : undefined;
  return token?.kind === "static" || token?.kind === "external" ? asInstance(token) : undefined;
}

const HOOK = /^(ng(On(Init|Changes|Destroy)|Do(Check|Bootstrap)|After(Content|View)(Init|Checked))|transform)$/;
const MANAGED = /^package:@angular\/core\.(Component|Directive|Injectable|Pipe|NgModule)$/;

function definition(decl: Decl, w: Wiring): void {
  if (decl.kind !== "method" || !HOOK.test(decl.name)) return;
  const managed = decl.name === "transform" ? /^package:@angular\/core\.Pipe$/ : MANAGED;
  if (decoratorsOf(w.cx, decl.parent!, managed).length > 0) w.entry(decl, "a hook that Angular calls");
}

export const angular: Framework = {
  name: "angular",
  signs: { imports: /^@angular\/core$/ },
  stubs: { of: /^package:@angular\/core(\/testing)?\.\w+$/, file: FILE, text },
  result,
  definition,
};
