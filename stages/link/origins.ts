/**
 * Where a name from outside the project comes from. The evaluator also makes up names, such as `Cart.save` for what a
 * class inherits from an unknown base, so a name counts only if it begins with something that the file imports, or if
 * the policy can tell a package in it.
 */
import type { Linker } from "../../languages/evaluator/policy.ts";
import type { Meaning } from "../../languages/evaluator/values.ts";
import { WILDCARD, type Expr, type Import, type Outline } from "../../languages/facts/model.ts";
import type { RefRow } from "../../schema/tables/code.ts";

export type Origin = Pick<RefRow, "package" | "external_name">;

export const NO_ORIGIN: Origin = { package: null, external_name: null };

const dotted = (name: string): string => name.replace(/::|\\/g, ".");

/** Those of one file. */
export class Origins {
  /** By the evaluator's name for what is imported: its package, and the length of a mark before that name. */
  private readonly imported = new Map<string, readonly [string, number]>();

  constructor(
    private readonly cx: Linker,
    private readonly file: Outline,
  ) {}

  /** `name` is the evaluator's for the module, or else for what is taken from it. */
  addImport(specifier: string, name: string): void {
    const from = this.packageOf(specifier);
    const mark = name.endsWith(specifier) ? name.length - specifier.length : 0;
    this.imported.set(name, [from, mark]).set(name.slice(0, mark) + from, [from, mark]);
  }

  private packageOf(specifier: string): string {
    return this.cx.policy.packageOf?.(specifier) ?? specifier;
  }

  /** Where the evaluator has no name, as for what a stub stands in for, the import's own words serve. */
  ofImport({ specifier, name }: Import, named: Meaning): Origin {
    const origin = this.byImport(named?.kind === "external" ? named.name : undefined);
    if (origin !== NO_ORIGIN) return origin;
    const external_name = name && name !== WILDCARD ? `${specifier}.${name}` : specifier;
    return { package: this.packageOf(specifier), external_name: dotted(external_name) };
  }

  ofCall(name: string | undefined, call: Expr): Origin {
    const origin = this.byImport(name);
    if (origin !== NO_ORIGIN || name === undefined) return origin;
    const from = this.cx.memo.guarded(() => this.cx.policy.packageIn?.(this.cx, name, this.file, call));
    return from ? { package: from, external_name: name.slice(name.indexOf(dotted(from))) } : NO_ORIGIN;
  }

  private byImport(name: string | undefined): Origin {
    for (let end = name?.length ?? 0; end > 0; end = name!.lastIndexOf(".", end - 1)) {
      const known = this.imported.get(name!.slice(0, end));
      if (known) return { package: known[0], external_name: name!.slice(known[1]) };
    }
    return NO_ORIGIN;
  }
}
