/** What the policies of several languages ask of their preludes. */
import { isTyped, type Maybe, type Typed } from "../evaluator/values.ts";

type Standard = Typed & { decl: { file: { isPrelude: true } } };

/** Whether a value is the prelude's type of a name, or an instance of it. */
export const isStandard = (value: Maybe, name: string): value is Standard =>
  isTyped(value) && value.decl.file.isPrelude && value.decl.name === name;
