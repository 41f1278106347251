import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, join, relative, sep } from "node:path";
import { quote } from "shlex";
import { decode, readUtf8 } from "../../project/decode.ts";
import { commandScript, packageRoot } from "../../project/installation.ts";
import { realPlace } from "../../project/real-place.ts";
import { replaceFile } from "../../project/replace-file.ts";
import { STATE_FOLDER, pathInside, requireIndexable, type Project } from "../../project/root.ts";
import { BrainError, messageOf } from "../../schema/errors.ts";
import { isLoopback } from "../loopback.ts";
import { TOKEN_VARIABLE } from "../token.ts";
import { withEntry } from "./entry.ts";
import { HOSTS, SERVER_NAME, type AgentHost, type Entry, type HostName } from "./hosts.ts";

export interface InstallOptions {
  readonly host: HostName;
  /** Of a server that runs already. Without it, the host starts one on stdio. */
  readonly url?: string | undefined;
  /** The file of a workspace, which is then served in the project's place. */
  readonly workspace?: string | undefined;
  readonly readOnly?: boolean | undefined;
  readonly skill?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

interface Change {
  readonly path: string;
  readonly action: "create" | "update" | "keep";
}

type Draft = Change & { readonly text: string };

export interface Installation {
  readonly entry: Entry;
  /** The entry alone, in the host's syntax. */
  readonly snippet: string;
  /** Whether the user must add the entry, because the host has no file in the repository. */
  readonly manual: boolean;
  readonly files: readonly Change[];
  readonly next_step: string;
}

const SKILL_MARK = "<!-- Written by `brain mcp install --skill`.";

/** The bare command suits a committed file, but only if it is this installation, and not by the grace of npx. */
function launcher(): string[] {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .map((folder) => join(folder, SERVER_NAME))
    .find(existsSync);
  return found && realpathSync(found) === commandScript ? [SERVER_NAME] : [process.execPath, commandScript];
}

function projectFlags({ root, stateDir }: Project, host: AgentHost): string[] {
  // From a subfolder of a repository, the server's own search would find the repository.
  const findsItself = [".git", STATE_FOLDER].some((marker) => existsSync(join(root, marker)));
  const project = { "working folder": findsItself ? undefined : root, variable: "${workspaceFolder}", path: root }[
    host.project
  ];
  return [
    ...(project ? ["--project", project] : []),
    ...(stateDir === join(root, STATE_FOLDER) ? [] : ["--state-dir", stateDir]),
  ];
}

/** An agent may be started in any subfolder, so only a host's own variable can make the path relative. */
const workspaceFlags = ({ root }: Project, host: AgentHost, file: string): string[] => [
  "--workspace",
  host.project === "variable" ? `\${workspaceFolder}/${relative(root, file).replaceAll(sep, "/")}` : file,
];

function entryFor(project: Project, host: AgentHost, { url, workspace, readOnly }: InstallOptions): Entry {
  if (url !== undefined) return host.httpEntry(url);
  const flags = workspace ? workspaceFlags(project, host, workspace) : projectFlags(project, host);
  return host.entry([...launcher(), ...(readOnly ? ["mcp", "start"] : ["serve"]), ...flags], project.root);
}

function httpStep(url: string, { readOnly, workspace }: InstallOptions): string {
  const { port, hostname } = new URL(url);
  const brain = workspace ? `brain --workspace ${quote(workspace)}` : "brain";
  const server = `${brain} ${readOnly ? "mcp start" : "serve"} --transport streamable-http --port ${port || 80}`;
  return isLoopback(hostname)
    ? `Run \`${server}\`, and start the agent with ${TOKEN_VARIABLE} set to what \`${brain} mcp token\` prints.`
    : `Start the agent with ${TOKEN_VARIABLE} set to the server's token.`;
}

function withSkill(text: string): string {
  if (text !== "" && !text.includes(SKILL_MARK)) throw new Error("it holds a skill of your own");
  return readUtf8(join(packageRoot, "docs", "skill.md"));
}

function draft(root: string, path: string, edit: (text: string) => string): Draft {
  const file = join(root, path);
  if (pathInside(root, realPlace(file)) === undefined) throw new Error("a link leads out of the project");
  if (!existsSync(file)) return { path, action: "create", text: edit("") };
  const bytes = readFileSync(file);
  const { text: before, doubt } = decode(bytes);
  if (doubt) throw new Error("it is not UTF-8, so writing it again could garble it");
  const text = edit(before);
  const action = text === before ? "keep" : "update";
  return { path, action, text: bytes.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text };
}

function attempt<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new BrainError(
      "CONFIG_INVALID",
      `Cannot update ${path} (${messageOf(error)}): correct or move it, then run this again.`,
    );
  }
}

/** Every file is drafted before any is written, so that a refusal changes nothing. */
export function install(project: Project, options: InstallOptions): Installation {
  const { root } = project;
  requireIndexable(root);
  const host: AgentHost = HOSTS[options.host];
  const entry = entryFor(project, host, options);
  const hostFile = host.files.find((path) => existsSync(join(root, path))) ?? host.files[0];

  const edits = new Map<string, (text: string) => string>();
  if (hostFile) edits.set(hostFile, (text) => withEntry(text, host, entry));
  if (options.skill) edits.set(`${host.skillsFolder}/${SERVER_NAME}/SKILL.md`, withSkill);
  const drafts = [...edits].map(([path, edit]) => attempt(path, () => draft(root, path, edit)));

  for (const { path, action, text } of drafts) {
    if (action !== "keep" && !options.dryRun) attempt(path, () => replaceFile(join(root, path), text));
  }
  return {
    entry,
    snippet: withEntry("", host, entry),
    manual: hostFile === undefined,
    files: drafts.map(({ path, action }) => ({ path, action })),
    next_step: options.url ? `${httpStep(options.url, options)} ${host.nextStep}` : host.nextStep,
  };
}
