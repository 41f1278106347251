/**
 * Memoisation that is safe against cycles, and that knows what each result was read from.
 *
 * A result is kept in a cell, together with the keys that the index was asked for while it was computed. Whoever takes
 * the result from the cell has thereby read those keys too. If `b.py` works out the type of `a.make()`, and `c.py` later
 * finds that in the memo, both depend on `make`, and both are linked again when it changes.
 *
 * In `a = b; b = a`, each type needs the other. Every result on such a cycle is `undefined`. Any kinder rule would make
 * a result depend on where the cycle was entered, and so on the order in which files are linked. Cycles are found as in
 * Tarjan's algorithm for connected components.
 */
import { IN_BODIES, type MemoOwner } from "../facts/model.ts";
import { NO_READS, Reads } from "./reads.ts";

const IDLE = -1;
const DONE = -2;
/** The state of a cell whose value is a map of all its owner's cells. */
const MANY = -3;
const NO_KEY = -1;
const NOWHERE = 0x3fffffff;

/** An owner keeps this many cells in a list, and more in a map. */
const MOST_LIST = 6;

type Key = string | number | readonly unknown[];

type Compute = (context: unknown, owner: unknown, key: unknown, name: unknown) => unknown;

/** Stands for the reads of a result that only one file can ask for. That file has them already, so they are not kept. */
const OF_FILE = NO_READS - 1;

/** What a result owes to inference: nothing; that a slot was asked for, which may yet be filled; or a type from a slot. */
export const Debt = { None: 0, Asked: 1, Used: 2 } as const;

interface Cell {
  readonly key: Key;
  /** The owner's next cell. */
  readonly next: Cell | undefined;
  reads: number;
  debt: number;
  value: unknown;
  /** IDLE, DONE, or the position on the stack. */
  state: number;
}

const newCell = (key: Key, next: Cell | undefined, reads: number): Cell => ({
  key,
  next,
  reads,
  debt: Debt.None,
  value: undefined,
  state: IDLE,
});

function cellIn(cells: Map<Key, Cell>, key: Key): Cell {
  let cell = cells.get(key);
  if (!cell) cells.set(key, (cell = newCell(key, undefined, NO_READS)));
  return cell;
}

function cellOf(owner: MemoOwner, key: Key): Cell {
  const held = owner.memo as Cell | typeof IN_BODIES | undefined;
  if (!held) return (owner.memo = newCell(key, undefined, held === IN_BODIES ? OF_FILE : NO_READS));
  if (held.key === key) return held;
  if (held.state === MANY) return cellIn(held.value as Map<Key, Cell>, key);
  let length = 0;
  for (let cell: Cell | undefined = held; cell; cell = cell.next, length++) if (cell.key === key) return cell;
  const added = newCell(key, held, held.reads === OF_FILE ? OF_FILE : NO_READS);
  owner.memo = length < MOST_LIST ? added : mapOf(added);
  return added;
}

const namesOf = (owner: MemoOwner, table: Key): Map<Key, Cell> =>
  (cellOf(owner, table).value ??= new Map()) as Map<Key, Cell>;

function mapOf(first: Cell): Cell {
  const cells = new Map<Key, Cell>();
  for (let cell: Cell | undefined = first; cell; cell = cell.next) cells.set(cell.key, cell);
  return { key: NO_KEY, next: undefined, reads: NO_READS, debt: Debt.None, value: cells, state: MANY };
}

export class Memo {
  /** How often `guarded` has given up. */
  overflows = 0;
  /** The debt of the computation under way. Whoever starts an outermost one may reset it, and read it afterwards. */
  debt: number = Debt.None;
  /** The cells with a debt that outlive the file being linked. */
  private readonly indebted: Cell[] = [];
  private readonly stack: Cell[] = [];
  /** The lowest position on the stack that the computation under way has led back to. */
  private low = NOWHERE;
  private readonly reads = new Reads();
  private readonly ownersOfLists = new WeakMap<readonly unknown[], MemoOwner>();
  private readonly numbers = new WeakMap<object, number>();
  private numbered = 0;

  /** A number that is a thing's own, by which it can be a part of a key. */
  numberOf(thing: object): number {
    if (!this.numbers.has(thing)) this.numbers.set(thing, this.numbered++);
    return this.numbers.get(thing)!;
  }

  /** Notes that whatever is being computed depends on a key. */
  read(key: number): void {
    this.reads.add(key);
  }

  /** `compute` may depend on the owner, the key and the index, and on nothing else. */
  cached<Result>(owner: MemoOwner, key: Key, compute: () => Result): Result | undefined {
    return this.valueOf(cellOf(owner, key), compute) as Result | undefined;
  }

  /** Like `cached`, with no closure to make each time. That counts for the few results that every reference asks for. */
  derived<Context, Owner extends MemoOwner, Part extends Key, Result>(
    owner: Owner,
    key: Part,
    compute: (context: Context, owner: Owner, key: Part) => Result,
    context: Context,
  ): Result | undefined {
    return this.valueOf(cellOf(owner, key), compute as Compute, context, owner, key) as Result | undefined;
  }

  /** `cachedIn` without a closure. */
  derivedIn<Context, Owner extends MemoOwner, Result>(
    owner: Owner,
    table: number,
    name: string,
    compute: (context: Context, owner: Owner, table: number, name: string) => Result,
    context: Context,
  ): Result | undefined {
    const cell = cellIn(namesOf(owner, table), name);
    return this.valueOf(cell, compute as Compute, context, owner, table) as Result | undefined;
  }

  /** Like `cached`, for one of the many names in a table of the owner. */
  cachedIn<Result>(owner: MemoOwner, table: Key, name: string, compute: () => Result): Result | undefined {
    return this.valueOf(cellIn(namesOf(owner, table), name), compute) as Result | undefined;
  }

  /** Like `cached`, for what follows from a list that never changes. */
  cachedFor<Result>(list: readonly unknown[], key: Key, compute: () => Result): Result | undefined {
    let owner = this.ownersOfLists.get(list);
    if (!owner) this.ownersOfLists.set(list, (owner = { memo: undefined }));
    return this.cached(owner, key, compute);
  }

  private valueOf(cell: Cell, compute: Compute, context?: unknown, owner?: MemoOwner, key?: Key): unknown {
    if (cell.state === IDLE) this.run(cell, compute, context, owner, key);
    else if (cell.state !== DONE) this.low = Math.min(this.low, cell.state);
    else if (cell.reads > NO_READS) this.reads.add(cell.reads);
    if (cell.debt > this.debt) this.debt = cell.debt;
    return cell.value;
  }

  private run(
    cell: Cell,
    compute: Compute,
    context: unknown,
    owner: MemoOwner | undefined,
    key: Key | undefined,
  ): void {
    const { stack, low: lowOfUser, debt: debtOfUser } = this;
    const position = (cell.state = stack.push(cell) - 1);
    const firstRead = this.reads.count;
    this.low = NOWHERE;
    this.debt = Debt.None;
    const value = compute(context, owner, key, cell.key);
    const { low, debt } = this;
    this.debt = Math.max(debt, debtOfUser);
    // The cells of a cycle stay on the stack until the first of them is done, and then share all their reads.
    if (low < position) return void (this.low = Math.min(lowOfUser, low));
    this.low = lowOfUser;
    if (low > position) cell.value = value;
    const reads = cell.reads === OF_FILE ? OF_FILE : this.reads.bundleFrom(firstRead);
    while (stack.length > position) {
      const done = stack.pop()!;
      done.state = DONE;
      done.reads = reads;
      done.debt = debt;
      if (debt > Debt.None && reads !== OF_FILE) this.indebted.push(done);
    }
  }

  /** Drops the results that depend on what inference has found, and keeps all others. */
  forgetInferred(): void {
    for (const cell of this.indebted.splice(0)) {
      cell.state = IDLE;
      cell.value = undefined;
      cell.debt = Debt.None;
    }
  }

  /** Runs an outermost step that may overflow the call stack; if it does, its result is `undefined`. */
  guarded<Result>(compute: () => Result): Result | undefined {
    try {
      return compute();
    } catch (error) {
      if (!(error instanceof RangeError && error.message.includes("call stack"))) throw error;
      for (const cell of this.stack.splice(0)) cell.state = IDLE;
      this.low = NOWHERE;
      this.overflows++;
      return undefined;
    }
  }

  /** Every key that was read since the last call, directly or through memoised results, in order. */
  takeReads(): Uint32Array {
    return this.reads.takeKeys();
  }
}
