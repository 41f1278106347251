/** The queries that are answered for a whole workspace, unless a repository is named. */
import { BrainError } from "../../schema/errors.ts";
import { joinReviews } from "../change/joined-reviews.ts";
import type { Base, Review } from "../change/review-report.ts";
import { workingDiff } from "../change/working-diff.ts";
import { asFound } from "../code/locate.ts";
import type { Body } from "../core/budget.ts";
import type { Query } from "../core/define.ts";
import { cataloguedAs } from "../core/homes.ts";
import type { Host } from "../core/host.ts";
import { routesMeant } from "../core/routes.ts";
import { sql } from "../core/sql.ts";
import { namesOf } from "../core/text.ts";
import { MOST_ASKED, isClone, type Workspace } from "../core/workspace.ts";
import { joinChecks } from "../rules/joined-checks.ts";
import type { Check } from "../rules/report.ts";
import { rulesOf } from "../rules/violations.ts";
import { withBlindSpots } from "../unseen/blind-spots.ts";
import { ofRuns } from "../unseen/repositories.ts";
import { askIn } from "./ask.ts";

/** Gives nothing if the question is for one repository after all. */
export type Across = (query: Query, workspace: Workspace, input: Body, host: Host) => Promise<Body | undefined>;

const locate: Across = async (_, { catalogue }, { name, kind, path }) => {
  const blind_spots = ofRuns(catalogue);
  const symbols = await cataloguedAs(catalogue, { target: name as string, path: path as string | undefined });
  const results = asFound(symbols, kind as string | undefined);
  return results.length > 0 ? { results, ...(blind_spots.length > 0 && { blind_spots }) } : undefined;
};

const routes: Across = async (query, workspace, input, host) => {
  const { catalogue } = workspace;
  const like = `%${(input.pattern as string).replace(/[\\%_]/g, "\\$&").replaceAll("*", "%")}%`;
  const holding = await catalogue.column<string>(sql`
    SELECT DISTINCT repository FROM routes WHERE method || ' ' || url ILIKE ${like} ESCAPE '\\'`);
  const meant =
    holding.length > 0
      ? holding
      : (await routesMeant(catalogue, input.pattern as string)).map((route) => (route as Body).repository);
  const names = workspace.names.filter((name) => meant.includes(name));
  const results: unknown[] = [];
  for (const name of names.slice(0, MOST_ASKED))
    results.push(...((await askIn(workspace, name, query, input, host)).results as unknown[]));
  const others = names.slice(MOST_ASKED);
  const note =
    others.length > 0
      ? `${others.length} more repositories have such routes (${namesOf(others)}); name one as repository.`
      : undefined;
  return {
    results,
    note: results.length > 0 ? note : "No known route matches.",
    ...(await withBlindSpots(catalogue, host, {})),
  };
};

/** Of every checkout that differs from the base. One that git cannot compare, such as a plain folder, is named. */
const review: Across = async (query, workspace, input, host) => {
  const [changed, same, problems] = [new Array<Base>(), new Array<Base>(), new Array<string>()];
  for (const { name } of workspace.repositories.filter(({ root }) => root && !isClone(workspace.catalogue, root))) {
    try {
      const { commit, files, unseen } = await workspace.use(name, (graph) => workingDiff(graph, input.base as string));
      (files.length + unseen.length > 0 ? changed : same).push({ repository: name, commit });
    } catch (error) {
      if (!(error instanceof BrainError)) throw error;
      problems.push(`${name} was not compared: ${error.message}`);
    }
  }
  const bases = changed.length > 0 ? changed : same;
  const names = (changed.length > 0 ? changed : same.slice(0, 1)).map(({ repository }) => repository);
  if (names.length === 0)
    throw new BrainError(
      "tool_unavailable",
      problems[0] ?? "This machine has no checkout of the workspace; review where one is.",
    );
  const reviews: Review[] = [];
  for (const name of names) {
    const body = await askIn(workspace, name, query, input, host);
    reviews.push((await workspace.use(name, (graph) => query.finish!(graph, body))) as Review);
  }
  return { ...joinReviews(reviews, problems), ...(bases.length > 1 && { bases }) };
};

/** Each repository by its own rules. A baseline is written for one at a time. */
const check: Across = async (query, workspace, input, host) => {
  if (input.update_baseline) return undefined;
  const checks: Check[] = [];
  const present = workspace.repositories.filter(({ root, graph }) => root && graph);
  for (const { name } of present) {
    try {
      const rules = await workspace.use(name, rulesOf);
      if (rules.some((rule) => rule.name === (input.rule ?? rule.name)))
        checks.push((await askIn(workspace, name, query, input, host)) as unknown as Check);
    } catch (error) {
      throw error instanceof BrainError
        ? new BrainError(error.code, `${name}: ${error.message}`, error.details)
        : error;
    }
  }
  const absent = workspace.repositories.filter((each) => !present.includes(each)).map(({ name }) => name);
  const problems =
    absent.length > 0 ? [`${namesOf(absent)} could not be checked, for lack of a checkout or a graph.`] : [];
  if (checks.length > 0) return { ...joinChecks(checks, problems) };
  const lacking = input.rule === undefined ? "rules" : `the rule "${input.rule as string}"`;
  throw new BrainError(
    "CONFIG_INVALID",
    [`No repository has ${lacking} in its .brain/config.yaml; add that to one.`, ...problems].join(" "),
  );
};

const onCatalogue: Across = async (query, { catalogue }, input, host) =>
  (await query.run(catalogue, input, host)) as Body;

/** By the name of the tool. */
export const ACROSS: Readonly<Record<string, Across>> = {
  keyword_search: async (...asked) => (await import("./search.ts")).searchAcross(...asked),
  locate_symbol: locate,
  list_routes: routes,
  review_change: review,
  check_rules: check,
  run_sql: onCatalogue,
  sql_as_csv: onCatalogue,
  sql_help: onCatalogue,
  suggest: onCatalogue,
  repository_graph: onCatalogue,
  uses_between: onCatalogue,
};
