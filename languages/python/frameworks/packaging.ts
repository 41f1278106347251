/** What any Python project has run from outside: its programs, what its manifests install, and what its settings name. */
import { isNotebook } from "../../../project/notebook.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { isFrom, termOf, valuesOf } from "../../evaluator/terms.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { baseNameOf, folderOf } from "../../facts/keys.ts";
import { Flag, has, isFunction, type Decl } from "../../facts/model.ts";
import { installed } from "../link/entry-points.ts";
import { codeAtPath } from "../link/modules.ts";
import { MAIN } from "../vocabulary.ts";

const SPHINX = /(^|\/)docs?\/(\w+\/)?conf\.py$/;

/** A dataclass, attrs and pydantic call a field's factory for each instance. */
const hasFactory = (w: Wiring, field: Decl): boolean =>
  valuesOf(field).some(
    (value) =>
      value.kind === "call" &&
      value.args.some(
        (arg) =>
          arg.kind === "named" && /^(default_)?factory$/.test(arg.name) && w.codeOf(termOf(arg.value)).length > 0,
      ),
  );

export const packaging: Framework = {
  name: "python",
  signs: { paths: /./ },
  string({ kind, expr }, target, w) {
    if (has(w.file.root, Flag.Test) || kind === "import") return;
    if (expr.text === MAIN) return w.entry(w.file.root, "starts a program");
    const isSetup = baseNameOf(w.file.path) === "setup.py";
    const isRun = target && (isFunction(target) || target.kind === "class" || expr.text.includes(":"));
    if (isRun && expr.text !== "") w.entry(target, isSetup ? "installed as an entry point" : "named in a setting");
  },
  definition(decl, w) {
    const { kind, name, parent } = decl;
    const isOptions = kind === "class" && (name === "Meta" || name === "Config") && parent?.kind === "class";
    if (isOptions && isFrom(w.cx, E.decl(parent), /^(?!typing|abc\.|builtins|django|rest_framework)\w+\./))
      w.entry(decl, "options that a library reads");
    if (kind === "field" && parent?.kind === "class" && hasFactory(w, decl)) w.runsWith(parent, decl);
    const isTaken = parent === w.file.root && (kind === "variable" || name === "setup");
    if (isTaken && SPHINX.test(w.file.path)) w.entry(decl, "read by Sphinx");
  },
  file(w) {
    const { path, root } = w.file;
    if (baseNameOf(path) === `${MAIN}.py` && !has(root, Flag.Test)) w.entry(root, "starts a program");
    if (isNotebook(path)) w.entry(root, "a notebook");
    const name = baseNameOf(path.replace(/(\/__init__)?\.py$/, ""));
    for (const { group, target, ...place } of installed(w.cx)) {
      if (target.split(":")[0]!.split(".").at(-1) !== name) continue;
      const reason = group.endsWith("_scripts") ? "installed as a command" : `a plug-in of ${group}`;
      if (codeAtPath(w.cx, folderOf(place.path), `${target.split(":")[0]!}:`) === root)
        w.entry(codeAtPath(w.cx, folderOf(place.path), target), reason, place);
    }
  },
};
