/** Runs the rules of the frameworks in use over the calls, strings and definitions of one file. */
import type { CallExpr, Decl, Expr, Outline, Reference } from "../facts/model.ts";
import { NONE } from "../facts/model.ts";
import type { CallRule, Framework } from "./framework.ts";
import { turnsOf } from "./loops.ts";
import { Table } from "./names.ts";
import type { OpenFile } from "./outline-index.ts";
import type { Linker } from "./policy.ts";
import { valuesOf, writtenCallee } from "./terms.ts";
import { Wiring } from "./wiring.ts";

export interface Rule {
  readonly framework: Framework;
  readonly names: RegExp;
  readonly read: CallRule[1];
  readonly when: CallRule[2];
}

const allRules = (cx: Linker): readonly Rule[] =>
  cx.memo.cached(cx.project, "all rules", () =>
    cx.frameworks.flatMap((framework) =>
      (framework.calls ?? []).map(([names, read, when]) => ({ framework, names, read, when })),
    ),
  )!;

const rulesNamed = (cx: Linker, _project: unknown, _table: number, name: string): readonly Rule[] =>
  allRules(cx).filter(({ names }) => names.test(name));

export class RuleRunner {
  readonly wiring: Wiring;
  private holders: Map<Expr, Decl> | undefined;

  constructor(
    private readonly cx: Linker,
    private readonly open: OpenFile,
    moduleIdOf: (file: Outline) => string,
  ) {
    this.wiring = new Wiring(cx, open, moduleIdOf);
  }

  /** The variable or function whose value is a chain of calls with this one in it. */
  private holderOf(call: Expr): Decl | undefined {
    if (this.holders) return this.holders.get(call);
    const holders = (this.holders = new Map<Expr, Decl>());
    for (const decl of this.open.bodies.decls)
      for (let link of decl ? valuesOf(decl) : []) {
        for (link = this.cx.policy.unfold?.(this.cx, link) ?? link; link.kind === "call" || link.kind === "member";) {
          if (!holders.has(link)) holders.set(link, decl!);
          link = link.kind === "call" ? writtenCallee(link) : link.object;
        }
      }
    return holders.get(call);
  }

  /** Equal calls have the same rules, and nearly all have none. */
  rulesFor({ kind, expr, name }: Reference): readonly Rule[] {
    const { cx } = this;
    if (kind !== "call" || expr.kind !== "call") return NONE;
    let rules: readonly Rule[] = NONE;
    for (const rule of cx.memo.derivedIn(cx.project, Table.Rules, name, rulesNamed, cx)!)
      if (!rule.when || this.holds(rule.when, expr)) rules = [...rules, rule];
    return rules;
  }

  private holds(when: NonNullable<Rule["when"]>, call: CallExpr): boolean | undefined {
    return this.cx.memo.guarded(() => when(this.cx, call, this.open.outline));
  }

  readCall(reference: Reference, rules: readonly Rule[]): void {
    if (reference.expr.kind === "call") this.wiring.calls.push(reference);
    if (rules.length > 0) this.applyAll(reference, reference.expr as CallExpr, rules);
  }

  private applyAll(reference: Reference, expr: CallExpr, rules: readonly Rule[]): void {
    const { cx, wiring } = this;
    const { name, source } = reference;
    const holder = this.holderOf(expr) ?? source ?? wiring.file.root;
    const decorated = source?.decorators.some((each) => each === expr || each === expr.callee) ? source : undefined;
    for (const bound of cx.memo.guarded(() => turnsOf(cx, expr)) ?? [])
      for (const { framework, read } of rules)
        wiring.apply(framework, reference, () =>
          read({ expr, bound, holders: [holder], name, source, decorated }, wiring),
        );
  }

  readString(reference: Reference, target: Decl | undefined): void {
    const { cx, wiring } = this;
    const { expr } = reference;
    for (const framework of cx.frameworks)
      if (expr.kind === "text" && framework.string)
        wiring.apply(framework, reference, () => framework.string!({ ...reference, expr }, target, wiring));
  }

  readDefinitions(): void {
    const { cx, wiring } = this;
    for (const framework of cx.frameworks) {
      for (const { decl, line } of framework.definition ? wiring.definitions : [])
        wiring.apply(framework, { line, col: 1, source: decl }, () => framework.definition!(decl, wiring));
      wiring.apply(framework, { line: 1, col: 1, source: undefined }, () => framework.file?.(wiring));
    }
  }
}
