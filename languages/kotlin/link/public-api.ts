/** The public API of Kotlin code. */
import type { PublicApi } from "../../evaluator/policy.ts";
import { publicApi as ofJava } from "../../java/link/public-api.ts";

export const publicApi: PublicApi = { ...ofJava, rule: "what is neither `internal` nor `private`" };
