/**
 * Every stage. Their order follows from their inputs and outputs, and comes to this:
 *
 *   scan ─┬─► parse ─┬─► link ─┬─► access ─► documents
 *         │          │         ├─► frameworks
 *         │          │         └─► clang
 *         │          └─► embed
 *         └─► history
 *
 * Under the mini profile, `profile` stands between link and all that reads a table. Under the custom one, `kinds` does.
 */
import { accessStage } from "../stages/access/stage.ts";
import { clangStage } from "../stages/clang/stage.ts";
import { documentsStage } from "../stages/documents/stage.ts";
import { embedStage } from "../stages/embed/stage.ts";
import { frameworksStage } from "../stages/frameworks/stage.ts";
import { historyStage } from "../stages/history/stage.ts";
import { linkStage } from "../stages/link/stage.ts";
import { parseStage } from "../stages/parse/stage.ts";
import { kindsStage, profileStage } from "../stages/profile/stage.ts";
import { scanStage } from "../stages/scan/stage.ts";
import type { Stage } from "../stages/stage.ts";

export const STAGES: readonly Stage[] = [
  scanStage,
  historyStage,
  parseStage,
  linkStage,
  profileStage,
  kindsStage,
  frameworksStage,
  accessStage,
  clangStage,
  documentsStage,
  embedStage,
];
