/** Vuex: a string such as `"user/login"` names an action, a mutation or a getter of a module of the store. */
import { evaluate, valueOf } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { memberOf } from "../../evaluator/members.ts";
import { upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { symbolOf } from "../../evaluator/targets.ts";
import { argumentOf, itemsOf, textOf } from "../../evaluator/terms.ts";
import { staticOf, type Maybe } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import * as E from "../../facts/expr.ts";
import { folderOf, inFolder } from "../../facts/keys.ts";
import { Space, type Decl } from "../../facts/model.ts";
import { fileOrFolder } from "../link/files.ts";

const GROUPS: Readonly<Record<string, string>> = {
  dispatch: "actions",
  commit: "mutations",
  mapActions: "actions",
  mapMutations: "mutations",
  mapGetters: "getters",
};

const moduleAt = (cx: Linker, path: string): Decl | undefined =>
  fileOrFolder(cx, path, { isJavaScript: true, suffixes: [""] });

/** A module exports its groups by name, or in its default export, which may be the call that makes the store. */
function memberIn(cx: Linker, module: Decl, group: string, name: string): Decl | undefined {
  const of = (object: Maybe, key: string): Maybe => valueOf(cx, memberOf(cx, object, key, Space.Value));
  const [made] = symbolOf(memberOf(cx, staticOf(module), "default", Space.Value))?.values ?? [];
  const options = made?.kind === "call" ? evaluate(cx, made.args[0] ?? E.UNKNOWN) : of(staticOf(module), "default");
  return symbolOf(memberOf(cx, of(options, group) ?? of(staticOf(module), group), name, Space.Value));
}

/** Modules are usually gathered by a glob, so a namespace is taken for a path in the nearest folder `store`. */
function named({ cx, file }: Wiring, group: string, path: string): Decl | undefined {
  const [namespace, name] = [folderOf(path), path.slice(path.lastIndexOf("/") + 1)];
  const store = upward(folderOf(file.path))
    .map((folder) => inFolder(folder, "store"))
    .find((folder) => moduleAt(cx, folder));
  if (store === undefined) return undefined;
  const own = namespace === "" ? memberIn(cx, file.root, group, name) : undefined;
  const paths = namespace
    ? [`${store}/modules/${namespace}`, `${store}/${namespace}`]
    : [store, ...cx.index.filesIn(store), ...cx.index.filesIn(`${store}/modules`)];
  const all = new Set(
    paths.flatMap((each) => moduleAt(cx, each) ?? []).flatMap((m) => memberIn(cx, m, group, name) ?? []),
  );
  return own ?? (all.size === 1 ? [...all][0] : undefined);
}

function read(site: Site, w: Wiring): void {
  const { cx } = w;
  const first = textOf(cx, argumentOf(site, 0));
  const isMap = site.name.startsWith("map");
  const listed = isMap ? itemsOf(cx, argumentOf(site, -1)).flatMap((item) => textOf(cx, item) ?? []) : [];
  for (const path of isMap ? listed.map((name) => inFolder(first ?? "", name)) : first ? [first] : []) {
    const target = named(w, GROUPS[site.name]!, path);
    if (target) w.refer(isMap ? "callback" : "call", target);
  }
}

export const vuex: Framework = {
  name: "vuex",
  signs: { imports: /^vuex$/ },
  calls: [[/^(dispatch|commit|map(Actions|Mutations|Getters))$/, read]],
};
