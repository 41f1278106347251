/** Where pytest looks for fixtures and hooks. */
import { evaluate } from "../../evaluator/evaluate.ts";
import { memberOf, selfOf } from "../../evaluator/members.ts";
import { moduleMember } from "../../evaluator/names.ts";
import { upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { declOf, firstOf, found, type Meaning } from "../../evaluator/values.ts";
import * as E from "../../facts/expr.ts";
import { folderOf, inFolder } from "../../facts/keys.ts";
import { Space, enclosing, has, type Decl } from "../../facts/model.ts";
import { FIXTURE, PLUGINS, exportedNames } from "../vocabulary.ts";
import { installed } from "./entry-points.ts";
import { codeAtPath } from "./modules.ts";

/** The modules that a file lists in `pytest_plugins`, and those that they list. */
export function pluginsOf(cx: Linker, root: Decl): Decl[] {
  const modules = new Set([root]);
  for (const module of modules)
    for (const name of cx.index.members(module, PLUGINS).flatMap((list) => exportedNames.of(list) ?? [])) {
      const plugin = declOf(evaluate(cx, E.module(name, module)));
      if (plugin) modules.add(plugin);
    }
  return [...modules].slice(1);
}

/** The modules that the project's manifests install as plug-ins, which every test gets. */
export const installedPlugins = (cx: Linker): Decl[] =>
  cx.memo.cached(cx.project, "pytest plug-ins", () =>
    installed(cx)
      .filter(({ group }) => group === "pytest11")
      .flatMap(({ target, path }) => codeAtPath(cx, folderOf(path), `${target.split(":")[0]!}:`) ?? [])
      .flatMap((module) => [module, ...pluginsOf(cx, module)]),
  ) ?? [];

/** The fixture that a name means: in the class or module of its user, in a `conftest.py` above that, or in a plug-in. */
export function fixture(cx: Linker, user: Decl, name: string): Meaning {
  const among = (meaning: Meaning): Meaning => {
    const decl =
      meaning?.kind === "found" ? meaning.decls.findLast((each) => has(each, FIXTURE) && each !== user) : undefined;
    return decl && found([decl]);
  };
  const owner = enclosing(user, (scope) => scope.kind === "class");
  const inModule = (root: Decl): Meaning => among(moduleMember(cx, root, name, Space.Value));
  const near = [
    user.file.root,
    ...upward(folderOf(user.file.path)).flatMap((folder) => cx.index.file(inFolder(folder, "conftest.py")) ?? []),
  ];
  return (
    among(owner && memberOf(cx, selfOf(cx, owner), name, Space.Value)) ??
    firstOf(near, inModule) ??
    firstOf([...near.flatMap((root) => pluginsOf(cx, root)), ...installedPlugins(cx)], inModule)
  );
}
