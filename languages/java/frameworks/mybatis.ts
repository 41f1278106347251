/** MyBatis: the statements of a mapper's XML are the bodies of its interface's methods. */
import type { Framework } from "../../evaluator/framework.ts";
import type { Wiring } from "../../evaluator/wiring.ts";
import { Lines } from "../../facts/lines.ts";
import type { Decl } from "../../facts/model.ts";
import { allMethods, qualifiedName } from "./annotations.ts";
import { exposeProperties, typesOf } from "./properties.ts";

const TAG = /<!--[^]*?-->|<(mapper|select|insert|update|delete)\s[^>]*?\b(?:namespace|id)\s*=\s*["']([^"']+)/g;

/** The XML is found by the name of the interface, and is its own if its namespace says so. */
function statements(type: Decl, w: Wiring): void {
  const { index } = w.cx;
  for (const path of type.kind === "interface" ? index.manifestsNamed(`${type.name}.xml`) : []) {
    const text = index.manifest(path) ?? "";
    const [mapper, ...tags] = [...text.matchAll(TAG)].filter(([, name]) => name);
    if (mapper?.[2] !== qualifiedName(type)) continue;
    exposeProperties(w, typesOf(w.cx, allMethods(w.cx, type)), "a property that MyBatis reads or fills");
    const lines = new Lines(text);
    w.loads(type, path, lines.lineAt(mapper.index));
    for (const tag of tags)
      for (const method of index.members(type, tag[2]!)) w.loads(method, path, lines.lineAt(tag.index));
  }
}

export const mybatis: Framework = {
  name: "mybatis",
  // A mapper need import nothing of MyBatis.
  signs: { imports: /^(org\.(mybatis|apache\.ibatis)|com\.baomidou|tk\.mybatis)\b/, paths: /(Mapper|Dao|DAO)\.java$/ },
  definition: statements,
};
