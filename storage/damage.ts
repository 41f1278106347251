/** Something that a refresh builds on is not as it was written. A full run needs none of it, and so mends it. */
export class Damage extends Error {
  readonly code = "DAMAGE";
}

/** By its code, since an error that comes from a worker has lost its class. */
export const isDamage = (error: unknown): boolean =>
  error instanceof Error && "code" in error && error.code === "DAMAGE";
