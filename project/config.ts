import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { entryAt } from "../schema/entry.ts";
import { BrainError, messageOf } from "../schema/errors.ts";
import { contentHash } from "../schema/ids.ts";
import { DEFAULT_CONFIG } from "./config-defaults.ts";
import type { ParsedConfig } from "./config-file.ts";
import type { Config, Rule } from "./config-schema.ts";
import { overreachingKeys, withUsersValues } from "./config-trust.ts";
import { readText } from "./decode.ts";
import { isUsersOwn, realPathInside } from "./ownership.ts";
import { userFolder } from "./installation.ts";
import { patternProblem } from "./patterns.ts";
import { replaceFile } from "./replace-file.ts";
import { STATE_FOLDER, pathInside, prepareStateDir, requireStateDir, type Project } from "./root.ts";

export { DEFAULT_CONFIG, type Config, type Rule };

export interface LoadedConfig {
  readonly config: Config;
  readonly file: string | undefined;
  /** Remarks for the user, on keys that were ignored. */
  readonly notes: readonly string[];
}

/** The user's settings for every project. */
export const userConfigFile = (): string => join(userFolder("config"), "config.yaml");

/** The places of the project's configuration file. The first that exists is used. */
export function configFiles({ root, stateDir }: Project): string[] {
  const folders = new Set([stateDir, join(root, STATE_FOLDER), join(root, ".botbrain")]);
  return [...folders].map((folder) => join(folder, "config.yaml"));
}

function access<Result>(file: string, verb: "read" | "write", action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new BrainError("CONFIG_INVALID", `Cannot ${verb} ${file} (${messageOf(error)}): check its permissions.`);
  }
}

const readConfigText = (file: string): string => access(file, "read", () => readText(file));

async function readConfig(file: string, base: Config): Promise<ParsedConfig> {
  return (await import("./config-file.ts")).parseConfig(file, readConfigText(file), base);
}

/** A repository's link may lead to YAML in the project, but not to a file such as `.env`, which an error would quote. */
const mayUse = (root: string, file: string): boolean =>
  /\.ya?ml$/i.test(realPathInside(root, file) ?? "") || isUsersOwn(root, file);

const foreignLink = (file: string): string =>
  `${file} is a link that may have come with the repository, and leads to no YAML file in the project`;

/** The project's values over the user's, less those that are not for a repository to choose. */
async function overlayProject(root: string, file: string, users: Config): Promise<Omit<LoadedConfig, "file">> {
  if (!mayUse(root, file)) {
    return { config: users, notes: [`${foreignLink(file)}, so it is ignored; put a copy in its place.`] };
  }
  const { config, notes, placeOf } = await readConfig(file, users);
  const keys = overreachingKeys(root, config, users);
  if (keys.length === 0 || isUsersOwn(root, file)) return { config, notes };
  const ignored = keys.map(
    (key) =>
      `${placeOf(key)}: ${key.join(".")} is ignored, since this file may have come with the repository; if you want it, set it in ${userConfigFile()}.`,
  );
  return { config: withUsersValues(config, users, keys), notes: [...notes, ...ignored] };
}

const loadUsersConfig = async (): Promise<Config> =>
  existsSync(userConfigFile()) ? (await readConfig(userConfigFile(), DEFAULT_CONFIG)).config : DEFAULT_CONFIG;

export async function loadConfig(project: Project): Promise<LoadedConfig> {
  const users = await loadUsersConfig();
  const file = configFiles(project).find(existsSync);
  const { config, notes } = file ? await overlayProject(project.root, file, users) : { config: users, notes: [] };
  const name = config.project.name || basename(project.root);
  return { config: { ...config, project: { ...config.project, name } }, file, notes };
}

/**
 * `tests.command`, and the file that sets it. A repository may set it: `brain` only shows it, and whoever runs a
 * repository's tests runs its code in any case.
 */
export async function loadTestCommand(project: Project): Promise<{ command: string; source: string } | undefined> {
  const { config, file } = await loadConfig(project);
  const { command } = config.tests;
  if (command === "") return undefined;
  const source = !file || command === (await loadUsersConfig()).tests.command ? userConfigFile() : file;
  return { command, source: pathInside(project.root, source) ?? source };
}

/** The configuration of one run, with the lists of `--include` and `--exclude` in place of the configured ones. */
export function withPatterns(
  config: Config,
  patterns: { readonly include?: readonly string[] | undefined; readonly exclude?: readonly string[] | undefined },
): Config {
  const { include = config.project.include, exclude = config.project.exclude } = patterns;
  for (const pattern of [...include, ...exclude]) {
    const problem = patternProblem(pattern);
    if (problem) {
      throw new BrainError("INVALID_ARGUMENT", `The pattern "${pattern}" ${problem}: write it like src/ or "*.md".`);
    }
  }
  return { ...config, project: { ...config.project, include: [...include], exclude: [...exclude] } };
}

/** Changes whenever the configuration would give other tables. */
export function configDigest({ project, parsing, search, graph, documents, history }: Config): string {
  const { name: _name, ...selection } = project;
  return contentHash(JSON.stringify([selection, parsing, search, graph, documents, history]));
}

/** Sets one key, such as `graph.profile`, in the file in use, or in a new one. */
export async function writeConfigKey(project: Project, key: string, value: unknown): Promise<void> {
  const { withKey } = await import("./config-file.ts");
  const candidates = configFiles(project);
  const existing = candidates.find(existsSync);
  const file = existing ?? candidates[0]!;
  const link = [file, dirname(file)].find((path) => entryAt(path)?.isSymbolicLink());
  if (link) {
    throw new BrainError(
      "CONFIG_INVALID",
      `Cannot save ${key}: ${link} is a link, which brain does not write through; put a copy in its place, or set the key by hand.`,
    );
  }
  requireStateDir(project);
  const before = existing ? readConfigText(file) : "";
  const after = withKey(file, before, key, value);
  if (!existing) prepareStateDir(project);
  if (after !== before) access(file, "write", () => replaceFile(file, after));
}
