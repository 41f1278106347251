import { TEST_FOLDER_NAMES } from "../folders.ts";
import { defineTable, defineView, integer, nullable, text, type Row } from "../table.ts";
import { hasTraitSql } from "./languages.ts";

export type Topic = "naming" | "formatting" | "linting" | "types" | "testing" | "commits" | "documentation" | "general";

const sharedColumns = {
  topic: text<Topic>("`naming`, `formatting`, `linting`, `types`, `testing`, `commits`, `documentation` or `general`."),
  rule: text("The rule."),
  scope: text("The folder that it applies to; empty for the whole project."),
};

export const statedConventions = defineTable({
  name: "stated_conventions",
  doc: "The rules that documents and tool configuration state. `conventions` includes them.",
  owner: "path",
  sort: ["path", "line"],
  columns: {
    source: text<"document" | "config">("`document` or `config`."),
    ...sharedColumns,
    path: text("The file that states it."),
    line: integer("The line that states it."),
  },
});

/**
 * A habit is a question whose commonest answer is given by most of the cases that bear on it. Each SELECT below
 * gives one row a case: topic, question, answer, an example's text, and its path and line.
 */
const CASES = [
  // One lower-case word fits several styles, so it is evidence for none.
  `SELECT 'naming' AS topic,
          language || ' ' || CASE WHEN kind IN ('function', 'method') THEN 'functions and methods'
                                  WHEN kind = 'constant' THEN 'constants' ELSE 'types' END
            || if(${hasTraitSql("language", "exports_by_case")},
                  if(is_exported, ' that are exported', ' that are not exported'), '')
            || ' are named in' AS question,
          CASE WHEN regexp_full_match(name, '_*[a-z][a-z0-9]*(_[a-z0-9]+)+_*') THEN 'snake_case'
               WHEN regexp_full_match(name, '_*[A-Z][A-Z0-9]*(_[A-Z0-9]+)+_*') THEN 'UPPER_SNAKE_CASE'
               WHEN regexp_full_match(name, '[_#]*[a-z][a-z0-9]*[A-Z][A-Za-z0-9]*') THEN 'camelCase'
               WHEN regexp_full_match(name, '_*[A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*') THEN 'PascalCase' END AS answer,
          name AS example, path, line
   FROM own_symbols
   WHERE NOT is_test AND NOT starts_with(name, '__')
     AND kind IN ('function', 'method', 'constant', 'class', 'interface', 'struct', 'enum', 'trait', 'type')`,
  `SELECT 'naming', language || ' files are named in',
          CASE WHEN regexp_full_match(stem, '[a-z0-9]+(_[a-z0-9]+)+') THEN 'snake_case'
               WHEN regexp_full_match(stem, '[a-z0-9]+(-[a-z0-9]+)+') THEN 'kebab-case'
               WHEN regexp_full_match(stem, '[a-z0-9]+[A-Z][A-Za-z0-9]*') THEN 'camelCase'
               WHEN regexp_full_match(stem, '[A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*') THEN 'PascalCase' END,
          path, path, 1
   FROM (SELECT *, split_part(parse_filename(path), '.', 1) AS stem FROM own_files WHERE NOT is_test)`,
  `SELECT 'documentation', 'Exported ' || language || ' functions and types',
          if(doc IS NULL, 'have no documentation comment', 'have a documentation comment'), name, path, line
   FROM own_symbols
   WHERE is_exported AND NOT is_test AND parent_id IS NULL AND NOT ${hasTraitSql("language", "headers")}
     AND kind IN ('function', 'class', 'interface', 'struct', 'enum', 'trait')`,
  `SELECT 'testing', language || ' tests use', coalesce(builtin_tests, test_framework), s.name, path, line
   FROM own_symbols s JOIN languages l ON l.name = language WHERE test_role = 'case'`,
  `SELECT 'testing', language || ' tests lie',
          coalesce('in ' || nullif(regexp_extract(path, '(?:^|/)((?:src/)?(?:${TEST_FOLDER_NAMES}|specs?)/)', 1), ''),
                   if(is_test, 'beside the code', 'in the file that they test')),
          path, path, 1
   FROM test_files`,
  `SELECT 'testing', language || ' test files are named',
          CASE WHEN starts_with(parse_filename(path), 'test_') THEN 'test_*' || regexp_extract(path, '\\.\\w+$')
               ELSE coalesce('*' || nullif(regexp_extract(path, '([._-](test|spec)s?|Tests?)\\.\\w+$'), ''),
                             'without a mark') END,
          path, path, 1
   FROM test_files WHERE is_test`,
  `SELECT 'commits', 'Commit subjects',
          CASE WHEN regexp_matches(subject, '^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\\(.*\\))?!?: ')
                 THEN 'follow Conventional Commits, as in "fix(scope): …"'
               WHEN regexp_matches(subject, '^(\\p{So}|:[a-z_]+:)') THEN 'start with an emoji'
               WHEN regexp_matches(subject, '^[\\w./, -]{1,30}: ') THEN 'start with an area and a colon'
               WHEN regexp_matches(subject, '^\\[.+\\]') THEN 'start with a tag in brackets'
               WHEN regexp_matches(subject, '^[A-Z]') THEN 'start with a capital letter, without a prefix'
               WHEN regexp_matches(subject, '^[a-z]') THEN 'start in lower case, without a prefix'
               ELSE 'have no fixed form' END,
          subject, NULL, NULL
   FROM (SELECT subject FROM commits WHERE NOT is_merge AND NOT is_bot ORDER BY position LIMIT 200)`,
];

/** The habits of whatever `files` holds, so that a query can measure one folder by shadowing that table. */
export const HABITS_SQL = `
  WITH own_files AS (SELECT * FROM files WHERE kind = 'code' AND NOT is_generated),
  own_symbols AS NOT MATERIALIZED (SELECT * FROM symbols SEMI JOIN own_files USING (path)),
  test_files AS (SELECT * FROM own_files WHERE path IN (SELECT path FROM symbols WHERE test_role = 'case')),
  answers AS (
    SELECT topic, question, answer, count(*) AS cases, sum(count(*)) OVER (PARTITION BY question) AS total,
           min(struct_pack(path, line, example)) AS first
    FROM (${CASES.join("\nUNION ALL\n")})
    WHERE answer IS NOT NULL
    GROUP BY topic, question, answer
  )
  SELECT 'measured' AS source, topic, question || ' ' || answer AS rule, '' AS scope, first.path, first.line,
         format('{} of {} cases, such as {}', cases, total::BIGINT, first.example) AS evidence
  FROM answers
  WHERE cases >= 3 AND cases >= 0.7 * total`;

export const conventions = defineView({
  name: "conventions",
  doc: "The rules that the project states, and the habits that at least 70% of its code or recent commits share.",
  columns: {
    source: text<"document" | "config" | "measured">("`document`, `config` or `measured`."),
    ...sharedColumns,
    path: nullable(text("The file that states the rule, or holds an example; null for commits.")),
    line: nullable(integer("The line there.")),
    evidence: text("Where it is stated, or how many cases agree."),
  },
  sql: `
    SELECT source, topic, rule, scope, path, line, path || ':' || line AS evidence FROM stated_conventions
    UNION ALL (${HABITS_SQL})`,
});

export type StatedConventionRow = Row<typeof statedConventions>;
export type ConventionRow = Row<typeof conventions>;
