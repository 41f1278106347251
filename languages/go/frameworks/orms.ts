/** The methods that an ORM calls on a model by their names. Code that uses the model may run them. */
import type { Framework } from "../../evaluator/framework.ts";
import { selfOf } from "../../evaluator/members.ts";
import { declOf } from "../../evaluator/values.ts";

const HOOK =
  /^((Before|After)(Save|Create|Insert|Update|Delete|Find|Load|Set)|TableName|(From|To)DB|Gorm((DB)?DataType|Value))$/;

export const orms: Framework = {
  name: "orm",
  signs: { imports: /^(gorm\.io\/gorm|xorm\.io\/xorm|github\.com\/(jinzhu\/gorm|go-xorm\/xorm))$/ },
  definition(method, w) {
    const isHook = method.kind === "method" && method.parent!.kind === "impl" && HOOK.test(method.name);
    const model = isHook ? declOf(selfOf(w.cx, method.parent!)) : undefined;
    if (model?.id === undefined) return;
    w.entry(method, "run by an ORM");
    w.runsWith(model, method);
  },
};
