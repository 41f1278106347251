/** Rocket: `mount("/base", routes![…])` of handlers with attributes. */
import type { Framework } from "../../evaluator/framework.ts";
import { argumentOf, itemsOf, textsOf } from "../../evaluator/terms.ts";
import { onRouter, routeByAttributes, type Dialect } from "./chains.ts";

const dialect: Dialect = {
  routers: /^rocket\.(build|custom|ignite|Rocket(\.\w+)?)$/,
  urlOf: (written) =>
    written
      .replace(/\?.*/, "")
      .replace(/<(\w+)\.\.>/, "{*$1}")
      .replace(/<(\w+)>/g, "{$1}"),
};

export const rocket: Framework = {
  name: "rocket",
  signs: { imports: /^rocket\b/ },
  calls: [
    // The closure of a fairing takes its `rocket` without a type. The attributes are evidence enough.
    onRouter(dialect, /^mount$/, ({ key }, site, w) => {
      for (const base of textsOf(w.cx, argumentOf(site, 0)))
        for (const handler of itemsOf(w.cx, argumentOf(site, 1))) routeByAttributes(w, dialect, { key }, handler, base);
    }),
  ],
};
