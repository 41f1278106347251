/** The hooks that pytest calls, and the fixtures of plug-ins that every test runs with. */
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { baseNameOf } from "../../facts/keys.ts";
import { has, type Decl } from "../../facts/model.ts";
import { installedPlugins, pluginsOf } from "../link/fixtures.ts";
import { FIXTURE, PLUGINS } from "../vocabulary.ts";
import { decoratorCalls, keyword } from "./origins.ts";

const isPlugin = (cx: Linker, root: Decl): boolean =>
  baseNameOf(root.file.path) === "conftest.py" ||
  installedPlugins(cx).includes(root) ||
  cx.index.filesNamed("conftest.py").some((path) => pluginsOf(cx, cx.index.file(path)!).includes(root));

const isAutomatic = (decl: Decl): boolean =>
  has(decl, FIXTURE) && decoratorCalls(decl).some((call) => keyword(call, "autouse"));

export const pytest: Framework = {
  name: "pytest",
  signs: { paths: /./ },
  definition(decl, w) {
    const { cx, file } = w;
    if (decl.parent !== file.root || !decl.name.startsWith("pytest_")) return;
    if (isPlugin(cx, file.root)) w.entry(decl, "read by pytest");
    if (decl.name !== PLUGINS) return;
    const members = pluginsOf(cx, file.root).flatMap((plugin) => [...cx.index.allMembers(plugin).values()].flat());
    const event = `the plug-ins of ${file.path}`;
    for (const each of members.filter(isAutomatic)) w.listen(event, each);
    if (members.some(isAutomatic)) w.emit(event, file.root);
  },
};
