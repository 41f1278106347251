/** The commands of click, Typer and Flask, and the tests that invoke them by name. */
import { lookUp } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import {
  argumentOf,
  calledName,
  isCall,
  isFrom,
  receiverOf,
  sourcesOf,
  textOf,
  type Term,
} from "../../evaluator/terms.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { isFunction, type CallExpr, type Decl } from "../../facts/model.ts";
import { comesFrom, decoratorCalls, textsIn } from "./origins.ts";

const PACKAGES = "((rich_|async)?click|typer|flask|quart)";
const DECORATOR = new RegExp(`^${PACKAGES}\\.(\\w+\\.)*(command|group|(result_)?callback)$`);
const MOST_GROUPS = 6;

/** The decorator that makes a function a command: the library's own, or a method of a function that is a group. */
function commandDecorator(cx: Linker, fn: Decl, depth: number = 0): Term<CallExpr> | undefined {
  return decoratorCalls(fn).find((call) => {
    const { callee } = call.expr;
    if (!/^(command|group|(result_)?callback)$/.test(calledName(call))) return false;
    const group = callee.kind === "member" && depth < MOST_GROUPS ? symbolOf(lookUp(cx, callee.object)) : undefined;
    return group && isFunction(group) ? commandDecorator(cx, group, depth + 1) : comesFrom(cx, callee, DECORATOR);
  });
}

/** `runner.invoke(cli, ["users", "add"])` runs the commands that its first words name. */
function invoked(site: Site, w: Wiring): void {
  const { cx } = w;
  const runner = receiverOf(site);
  const isRunner =
    isFrom(cx, runner?.expr, /\.testing\.\w*CliRunner$/) ||
    sourcesOf(cx, runner).some((each) => isCall(each) && calledName(each) === "test_cli_runner");
  const words = isRunner ? textsIn(cx, argumentOf(site, 1, "args")) : [];
  for (const word of words.filter((each) => /^\w[\w-]*$/.test(each)).slice(0, 2)) w.emit(word);
}

export const commands: Framework = {
  name: "commands",
  signs: { imports: new RegExp(`^${PACKAGES}\\b`) },
  calls: [
    [/^invoke$/, invoked],
    [/^run$/, (site, w) => isFrom(w.cx, site.expr.callee, /^typer\.run$/) && w.entry(argumentOf(site, 0), "a command")],
  ],
  definition(decl, w) {
    const decorator = commandDecorator(w.cx, decl);
    if (!decorator) return;
    w.entry(decl, "a command");
    const derived = decl.name.replaceAll("_", "-").replace(/-(command|cmd|group|grp)$/, "");
    w.listen(textOf(w.cx, argumentOf(decorator, 0, "name")) ?? derived, decl);
  },
};
