import type { Linker } from "../../evaluator/policy.ts";
import type { Outline } from "../../facts/model.ts";
import { packageOf } from "./cargo.ts";
import { crateRootOf } from "./modules.ts";

/** Its crate is a program, and not its package's library. */
export function isApplication(cx: Linker, { path, root }: Outline): boolean {
  const [owner, crate] = [packageOf(cx, path), crateRootOf(cx, root)?.file.path ?? ""];
  return owner !== undefined && owner.library.root !== crate && /(^|\/)(main\.rs|bin\/[^/]+)$/.test(crate);
}
