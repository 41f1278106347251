/** `project.extensions`: the word for a language by the ending of a file's name, which is in lower case and has its dot. */
export type Extensions = Readonly<Record<string, string>>;

export const NO_EXTENSIONS: Extensions = {};

/** The longest of these endings that a path has. A name that is only an ending, as `.inc` is, has none. */
export function mappedEnding(extensions: Extensions, path: string): string | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  for (let dot = name.indexOf(".", 1); dot > 0; dot = name.indexOf(".", dot + 1))
    if (Object.hasOwn(extensions, name.slice(dot))) return name.slice(dot);
  return undefined;
}
