/** `django.conf.settings` stands for the project's module of settings. */
import { preferring } from "../../../../schema/group.ts";
import { moduleMember } from "../../../evaluator/names.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { symbolOf } from "../../../evaluator/targets.ts";
import { termOf, textsOf } from "../../../evaluator/terms.ts";
import { firstOf, type Meaning } from "../../../evaluator/values.ts";
import type { Wiring } from "../../../evaluator/wiring.ts";
import * as E from "../../../facts/expr.ts";
import { folderOf } from "../../../facts/keys.ts";
import { Space, type Decl } from "../../../facts/model.ts";
import { SETTINGS_KEY } from "../../vocabulary.ts";
import { isInTests } from "./classes.ts";

export const SETTINGS = "django.conf.settings";

/** Those that list the applications or name the URLs, and then the others of their package, such as `settings/live.py`. */
export const settingsModules = (cx: Linker): Decl[] =>
  cx.memo.cached(cx.project, "django settings", () => {
    const main = preferring(cx.index.published(SETTINGS_KEY), (root) => !isInTests(root));
    const packages = main.map(({ file }) => folderOf(file.path)).filter((folder) => folder.endsWith("settings"));
    const others = packages.flatMap((folder) => cx.index.filesIn(folder)).flatMap((path) => cx.index.file(path) ?? []);
    return [...new Set([...main, ...others])];
  }) ?? [];

export const setting = (cx: Linker, name: string): Meaning =>
  /^[A-Z]/.test(name)
    ? firstOf(settingsModules(cx), (root) => {
        const meaning = moduleMember(cx, root, name, Space.Value);
        return meaning?.kind === "found" ? meaning : undefined;
      })
    : undefined;

/** What each module of settings gives a setting. */
export const textsOfSetting = (cx: Linker, name: string): string[] =>
  settingsModules(cx).flatMap((root) => {
    const variable = symbolOf(moduleMember(cx, root, name, Space.Value));
    return variable ? textsOf(cx, termOf(E.decl(variable))) : [];
  });

const OF_URLS = /^(urlpatterns|app_name|handler(400|403|404|500))$/;

/** The variables that Django and its applications take from a module by their names. */
export function readByName(decl: Decl, w: Wiring): void {
  const { root } = w.file;
  if (decl.parent !== root || (decl.kind !== "variable" && decl.kind !== "constant")) return;
  if (OF_URLS.test(decl.name) && w.cx.index.members(root, "urlpatterns").length > 0) w.entry(decl, "read by Django");
  else if (/^[A-Z][A-Z\d_]*$/.test(decl.name) && settingsModules(w.cx).includes(root)) w.entry(decl, "a setting");
}
