/**
 * Binds names to locals when the file is done, so that locals need not be stored. A local is visible to the names
 * that are recorded after it, and a later local of the same name takes over from an earlier one.
 */
import { bisect } from "../../schema/bisect.ts";
import { Flag, addTo, enclosing, has, isFunction, isModule, type Decl, type NameExpr } from "./model.ts";

interface Local {
  readonly decl: Decl;
  /** How many names had been recorded when it was declared. */
  readonly from: number;
}

/** Whether a name that is no local must be looked for in this scope, at link time. */
export const isOpen = (scope: Decl): boolean => isModule(scope) || has(scope, Flag.Lexical);

type Table = Map<string, Local[]>;

export class Locals {
  private readonly tables = new Map<Decl, Table>();
  /** For one of the successive values of a variable, the local that has them all. */
  readonly wholes = new Map<Decl, Decl>();
  private readonly names: NameExpr[] = [];

  private tableOf(scope: Decl): Table {
    let table = this.tables.get(scope);
    if (!table) this.tables.set(scope, (table = new Map()));
    return table;
  }

  declare(scope: Decl, decl: Decl, name: string): void {
    addTo(this.tableOf(scope), name, { decl, from: this.names.length });
  }

  /** The latest local of a name in one scope. */
  find(scope: Decl, name: string): Decl | undefined {
    return this.tables.get(scope)?.get(name)?.at(-1)?.decl;
  }

  /** The latest local of a name in a scope, or else in the nearest around it that has one. */
  visible(from: Decl, name: string): Decl | undefined {
    const scope = enclosing(from, (each) => this.find(each, name) !== undefined);
    return scope && this.find(scope, name);
  }

  /** Lets a scope see the locals of another. */
  share(from: Decl, to: Decl): void {
    this.tables.set(to, this.tableOf(from));
  }

  use(name: NameExpr): void {
    this.names.push(name);
  }

  bindAll(): void {
    let start: Decl | undefined;
    const tables: (Table | undefined)[] = [];
    for (let order = 0; order < this.names.length; order++) {
      const name = this.names[order]!;
      if (name.scope !== start) {
        let depth = 0;
        for (let scope: Decl | undefined = (start = name.scope); scope; scope = scope.parent)
          tables[depth++] = this.tables.get(scope);
      }
      this.bind(name, order, tables);
    }
  }

  /** `tables` are those of the name's scope and of the scopes around it, which a run of names shares. */
  private bind(name: NameExpr, order: number, tables: readonly (Table | undefined)[]): void {
    const start = name.scope;
    let firstOpen: Decl | undefined;
    let isCaptured = false;
    for (let scope: Decl | undefined = start, depth = 0; scope; scope = scope.parent) {
      const locals = tables[depth++]?.get(name.name);
      const local = locals && visibleLocal(locals, name.spaces, order);
      if (local && (scope === start || !has(scope, Flag.Shallow) || local.kind === "type_parameter")) {
        // A closure may run at any time, and so sees whatever the variable is ever given.
        name.local = (isCaptured ? this.wholes.get(local) : undefined) ?? local;
        return;
      }
      isCaptured ||= isFunction(scope);
      if (!isOpen(scope)) continue;
      firstOpen ??= scope;
      if (scope.parent && scope.members?.get(name.name)?.some((member) => member.spaces & name.spaces)) break;
    }
    name.scope = firstOpen!;
  }
}

/** The latest that was declared before the name, or else the first hoisted one after it. */
function visibleLocal(locals: readonly Local[], space: number, order: number): Decl | undefined {
  const last = locals[locals.length - 1]!;
  return last.from <= order && last.decl.spaces & space ? last.decl : earlierLocal(locals, space, order);
}

function earlierLocal(locals: readonly Local[], space: number, order: number): Decl | undefined {
  const before = bisect(locals.length, (at) => locals[at]!.from <= order);
  for (let i = before - 1; i >= 0; i--) if (locals[i]!.decl.spaces & space) return locals[i]!.decl;
  return locals.find(({ decl }) => decl.spaces & space && has(decl, Flag.Hoisted))?.decl;
}
