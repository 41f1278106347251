/** What a command or a server does before it reads a workspace that has a store. */
import { ownManifest } from "../../project/trust.ts";
import { BrainError } from "../../schema/errors.ts";
import { Damage } from "../../storage/damage.ts";
import { followStore, type Follower } from "./follow.ts";

/** Gives why the cache may be out of date, if the store cannot be followed. Throws if there is no cache either. */
export async function catchUp(follower: Follower, options: { checksCache: boolean }): Promise<string | undefined> {
  try {
    if (await followStore(follower, options)) return undefined;
    const cause = `The store ${follower.store.address} holds no workspace`;
    throw new BrainError("GRAPH_NOT_FOUND", `${cause}; check its address, or run \`brain workspace run\`.`);
  } catch (error) {
    const failure =
      error instanceof Damage
        ? new BrainError("GRAPH_DAMAGED", `${error.message}; run \`brain workspace run --full\` to replace it.`)
        : error;
    if (failure instanceof BrainError && ownManifest(follower.workspace)) return failure.message;
    throw failure;
  }
}
