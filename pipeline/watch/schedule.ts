/**
 * When a watcher runs what. Each refresh publishes the structure first; the slow stages follow in a run of their own,
 * which gives way to the next refresh.
 */

export interface Demand {
  readonly full: boolean;
  /** Somebody asked, as opposed to a change that was noticed. */
  readonly byHand: boolean;
}

export interface Work<Summary> {
  /** Resolves to whether the slow stages should follow. */
  refresh(demand: Demand): Promise<{ summary: Summary; needsSlowStages: boolean }>;
  /** Resolves to whether work was lost, if the signal cut it off. Never rejects. */
  runSlowStages(signal: AbortSignal): Promise<boolean>;
}

interface Turn<Summary> {
  demand: Demand;
  readonly done: Promise<Summary>;
  settle(outcome: Promise<Summary>): void;
}

/** How long the slow stages may keep a refresh waiting. It doubles each time they lose work, so that they do end. */
const PATIENCE_MS = 250;

function newTurn<Summary>(): Turn<Summary> {
  let settle!: Turn<Summary>["settle"];
  const done = new Promise<Summary>((resolve) => (settle = resolve));
  // A failure is reported by the work itself; only those who asked for this turn need to hear of it again.
  done.catch(() => undefined);
  return { demand: { full: false, byHand: false }, done, settle };
}

export class Schedule<Summary> {
  #next: Turn<Summary> | undefined;
  #current: Turn<Summary> | undefined;
  #slow: { readonly since: number; readonly stop: AbortController; deadline?: NodeJS.Timeout } | undefined;
  #isSlowDue = false;
  #isWorking = false;
  #pauses = 0;
  #patienceMs = PATIENCE_MS;

  constructor(private readonly work: Work<Summary>) {}

  /** The refresh that is due or under way, if there is one. */
  get pending(): Promise<Summary> | undefined {
    return (this.#next ?? this.#current)?.done;
  }

  get isPaused(): boolean {
    return this.#pauses > 0;
  }

  /** Resolves with the first refresh that starts from now on. Requests that wait for the same turn share it. */
  request({ full = false, byHand = false }: Partial<Demand> = {}): Promise<Summary> {
    const turn = (this.#next ??= newTurn<Summary>());
    turn.demand = { full: full || turn.demand.full, byHand: byHand || turn.demand.byHand };
    const slow = this.#slow;
    if (slow)
      slow.deadline ??= setTimeout(() => slow.stop.abort(), Math.max(0, slow.since + this.#patienceMs - Date.now()));
    void this.#work();
    return turn.done;
  }

  /** No run starts until the function that this returns is called. */
  pause(): () => void {
    let isOver = false;
    this.#pauses++;
    return () => {
      if (!isOver) this.#pauses--;
      isOver = true;
      // The caller may be about to ask for a refresh itself, which then shares the turn.
      setImmediate(() => void this.#work());
    };
  }

  async #work(): Promise<void> {
    if (this.#isWorking) return;
    this.#isWorking = true;
    while (!this.isPaused && (this.#next || this.#isSlowDue)) {
      await (this.#next ? this.#refresh(this.#next) : this.#runSlowStages());
    }
    this.#isWorking = false;
  }

  async #refresh(turn: Turn<Summary>): Promise<void> {
    [this.#current, this.#next] = [turn, undefined];
    const outcome = this.work.refresh(turn.demand).then(({ summary, needsSlowStages }) => {
      this.#isSlowDue ||= needsSlowStages;
      return summary;
    });
    await outcome.catch(() => (this.#isSlowDue = false));
    this.#current = undefined;
    turn.settle(outcome);
  }

  async #runSlowStages(): Promise<void> {
    const stop = new AbortController();
    this.#slow = { since: Date.now(), stop };
    const hasLostWork = await this.work.runSlowStages(stop.signal);
    clearTimeout(this.#slow.deadline);
    this.#slow = undefined;
    this.#isSlowDue = stop.signal.aborted;
    this.#patienceMs = hasLostWork ? 2 * this.#patienceMs : PATIENCE_MS;
  }
}
