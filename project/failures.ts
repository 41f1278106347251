/** Two ways to meet a failure that many parts need. */

/** For a question whose failure, whatever its cause, is as good as no answer. */
export function unlessThrown<Answer>(ask: () => Answer): Answer | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}

/** As `Promise.all`, but a failure is passed on only once all have ended, so that the caller may close what they use. */
export async function allEnded<Result>(work: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
