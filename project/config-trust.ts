/** The keys that reach beyond the project, and so are not for a repository to set. */
import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DEFAULT_MODEL } from "./config-defaults.ts";
import type { Config } from "./config-schema.ts";
import { unlessThrown } from "./failures.ts";
import { realPathInside } from "./ownership.ts";

type Key = { [Section in keyof Config]: readonly [Section, keyof Config[Section] & string] }[keyof Config];

/** A static model is a table of numbers. An ONNX file is a program, which can also name files outside its folder. */
function isStaticModelInside(root: string, model: string): boolean {
  const isPlain = (path: string): boolean => realPathInside(root, path) !== undefined && !/\.onnx$/i.test(path);
  const holdsPlainFiles = (folder: string): boolean =>
    readdirSync(folder, { withFileTypes: true }).every((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return holdsPlainFiles(path);
      return isPlain(path) && statSync(path, { throwIfNoEntry: false })?.isFile();
    });
  const folder = resolve(root, model);
  return !model.startsWith("~") && unlessThrown(() => isPlain(folder) && holdsPlainFiles(folder)) === true;
}

/** A hidden folder may be one that other programs obey, such as `.github`. */
const isVisibleInside = (root: string, folder: string): boolean =>
  !/(^|\/)\./.test(realPathInside(root, resolve(root, folder)) ?? "..");

const valueOf = (config: Config, [section, key]: Key): unknown => (config[section] as Record<string, unknown>)[key];

/** The keys that the project's file sets otherwise than the user did, and that only the user may set so. */
export function overreachingKeys(root: string, config: Config, users: Config): Key[] {
  const { model } = config.search;
  const verdicts: [Key, () => boolean][] = [
    [["parsing", "semantic_backend"], () => users.parsing.semantic_backend !== "off"],
    [["search", "model"], () => ["", DEFAULT_MODEL].includes(model) || isStaticModelInside(root, model)],
    [["wiki", "cookie_file"], () => false],
    [["wiki", "output_dir"], () => isVisibleInside(root, config.wiki.output_dir)],
    [["wiki", "hosts"], () => config.wiki.hosts.every((host) => users.wiki.hosts.includes(host))],
  ];
  return verdicts
    .filter(([key, isHarmless]) => !isDeepStrictEqual(valueOf(config, key), valueOf(users, key)) && !isHarmless())
    .map(([key]) => key);
}

/** The configuration with the user's values for these keys. */
export const withUsersValues = (config: Config, users: Config, keys: readonly Key[]): Config =>
  keys.reduce((all, key) => ({ ...all, [key[0]]: { ...all[key[0]], [key[1]]: valueOf(users, key) } }), config);
