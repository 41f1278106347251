/** In some languages a member that is defined outside its class does not say there who may use it. Its declaration does. */
import { languageOf, languages } from "../../languages/registry.ts";
import { sqlString } from "../../schema/sql-text.ts";
import { relations, symbols } from "../../schema/tables/code.ts";
import { memberAccess } from "../../schema/tables/corrections.ts";
import { listing } from "../scan/stage.ts";
import type { Stage } from "../stage.ts";

const CONCERNED = Object.values(languages).filter((language) => language.declaresAccessApart);
const SEPARATOR = `CASE s.language ${CONCERNED.map(({ name, separator }) => `WHEN ${sqlString(name)} THEN ${sqlString(separator)}`).join(" ")} END`;

/**
 * The definitions whose access is not what parsing gave. With no declaration, a definition outside its class is as open
 * as the class, if that is in its file.
 * Otherwise a function is not known to be open to anyone, while a variable may be one of a namespace.
 */
const CORRECTIONS = `
  WITH definitions AS (
    SELECT s.id, s.path, s.is_exported AS was_exported, s.visibility AS was_visibility,
           coalesce(parent.kind <> 'namespace' AND NOT parent.is_declaration, false) AS has_class,
           -- The fields of a type without a name have no class either, but no qualifier sets them apart.
           (has_class OR (s.kind = 'field' AND s.qualified_name = concat_ws(${SEPARATOR}, parent.qualified_name, s.name)))
             AND coalesce(s.line BETWEEN parent.start_line AND parent.end_line, true) AS is_inside,
           CASE WHEN has_class THEN parent.is_exported ELSE s.kind = 'field' END AS is_open
    FROM symbols s
    LEFT JOIN symbols parent ON parent.id = s.parent_id
    WHERE s.language IN (${CONCERNED.map(({ name }) => sqlString(name)).join()}) AND s.kind IN ('method', 'constructor', 'field') AND NOT s.is_declaration
  )
  SELECT * FROM (
    SELECT d.id, d.path, was_exported, was_visibility,
           coalesce(bool_or(declared.is_exported), is_open) AS is_exported,
           coalesce(max(declared.visibility), CASE WHEN is_open THEN 'public' ELSE 'private' END) AS visibility
    FROM definitions d
    LEFT JOIN (SELECT * FROM relations WHERE kind = 'declare') link ON link.target_id = d.id
    LEFT JOIN symbols declared ON declared.id = link.source_id
    GROUP BY d.id, d.path, was_exported, was_visibility, is_inside, is_open
    HAVING count(declared.id) > 0 OR NOT is_inside
  ) WHERE is_exported <> was_exported OR visibility <> was_visibility`;

/** Whole families, since a header's extension does not tell its language. */
const MAY_BE_CONCERNED = new Set<unknown>(
  Object.values(languages)
    .filter(({ family }) => CONCERNED.some((language) => language.family === family))
    .map(({ name }) => name),
);

/** Gives such definitions the access of their declarations, which parsing one file could not know. */
export const accessStage: Stage = {
  name: "access",
  inputs: () => [listing, symbols, relations],
  outputs: [memberAccess],
  profiles: ["full", "custom"],
  isWanted: ({ read }) => read(listing).files.some(({ language }) => MAY_BE_CONCERNED.has(language)),
  async run(context) {
    const { changed, config } = context;
    if (changed && !changed.some((path) => MAY_BE_CONCERNED.has(languageOf(path, config.project.extensions))))
      return { status: "complete" };
    return { status: "complete", counts: { members: await context.replace(memberAccess, CORRECTIONS) } };
  },
};
