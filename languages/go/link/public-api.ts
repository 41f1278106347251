/** The public API of Go code. */
import { folderOf } from "../../facts/keys.ts";
import type { PublicApi } from "../../evaluator/policy.ts";
import { constraintOf, packageNameOf } from "../vocabulary.ts";

const NOT_IMPORTED = /(^|\/)(internal|vendor|examples?|_[^/]*)(\/|$)/;

export const publicApi: PublicApi = {
  rule: "what begins with a capital, outside `internal/` and `package main`",
  isEntry: (_cx, { path, root }) =>
    packageNameOf(root) !== "main" && constraintOf(root) !== "ignore" && !NOT_IMPORTED.test(folderOf(path)),
};
