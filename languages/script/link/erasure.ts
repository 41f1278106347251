/** The imports that TypeScript's compiler drops, though they are not written with `type`. */
import { Space, type Import, type Outline } from "../../facts/model.ts";
import { isUntyped } from "../../facts/notes.ts";
import { evaluate, lookUp } from "../../evaluator/evaluate.ts";
import { memberOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { METADATA_SPACE } from "../vocabulary.ts";
import { configsOf } from "./tsconfig.ts";

function namesOnlyType(cx: Linker, { module, name, target }: Import): boolean {
  const kind = target && symbolOf(lookUp(cx, target))?.kind;
  if (kind !== "interface" && kind !== "type") return false;
  return symbolOf(memberOf(cx, evaluate(cx, module), name!, Space.Value)) === undefined;
}

export function isErased(cx: Linker, file: Outline, entry: Import): boolean {
  if (isUntyped.of(file.root)) return false;
  const options = configsOf(cx, file)[0]?.options ?? {};
  const keepsUnused =
    options.preserveValueImports === true || /^(preserve|error)$/.test(String(options.importsNotUsedAsValues));
  if (options.verbatimModuleSyntax === true || keepsUnused) return false;
  const kept = Space.Value | (options.emitDecoratorMetadata === true ? METADATA_SPACE : 0);
  return (entry.usedIn & kept) === 0 || namesOnlyType(cx, entry);
}
