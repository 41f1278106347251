/** The graphs that a server serves, and the token of each. A workspace is the unit of access. */
import { basename, parse } from "node:path";
import { Parser } from "yargs/helpers";
import { TOKEN_VARIABLE, tokenFor, type Token } from "../mcp/token.ts";
import { findProject, type Project } from "../project/root.ts";
import type { GlobalFlags } from "./command.ts";
import { usageError } from "./failure.ts";
import type { HttpFlags } from "./server-flags.ts";

export interface Hosted {
  readonly project: Project;
  /** Undefined if it is the only one. */
  readonly name: string | undefined;
  readonly token: Token | undefined;
}

const areDistinct = (texts: readonly unknown[]): boolean => new Set(texts).size === texts.length;

const variableOf = (name: string): string => `${TOKEN_VARIABLE}_${name.toUpperCase().replace(/[^\p{L}\p{N}]/gu, "_")}`;

/** Every other command takes the last `--workspace`, and so the parsed flags have only that. */
function projectsOf(flags: GlobalFlags): Project[] {
  const given: unknown = Parser(process.argv.slice(2), { string: ["workspace"] }).workspace;
  if (!Array.isArray(given)) return [findProject(flags)];
  const projects = given.map((workspace: string) => findProject({ ...flags, workspace }));
  return [...new Map(projects.map((project) => [project.stateDir, project])).values()];
}

export function hostedBy(flags: GlobalFlags, http: HttpFlags | undefined): Hosted[] {
  const projects = projectsOf(flags);
  if (projects.length === 1)
    return projects.map((project) => ({
      project,
      name: undefined,
      token: http?.needsToken ? tokenFor(project) : undefined,
    }));
  const refuse = (cause: string): Error => usageError(cause, "serve");
  if (!http?.needsToken) throw refuse("Several workspaces need --transport streamable-http, and their tokens");
  const names = [
    projects.map(({ workspace }) => parse(workspace!).name),
    projects.map(({ root }) => basename(root)),
  ].find((each) => areDistinct(each.map(variableOf)));
  if (!names) throw refuse("The workspaces' files, or else their folders, need different names");
  const hosted = projects.map((project, at) => ({
    project,
    name: names[at],
    token: tokenFor(project, variableOf(names[at]!)),
  }));
  if (!areDistinct(hosted.map(({ token }) => token.value)))
    throw refuse("Two workspaces have one token; give each its own");
  return hosted;
}
