/** Which of several namesakes a file is built with, as the folders of Gradle's and Maven's source sets tell. */

const sourceSetOf = (path: string): string => /(?:^|\/)src\/(\w+)\/(?:java|kotlin)\//.exec(path)?.[1] ?? "";

export const isMain = (path: string): boolean => /^main$|Main$/.test(sourceSetOf(path));

/** `jvm` for `jvmTest`, and for the plain `main` and `test`. */
const platformOf = (path: string): string =>
  sourceSetOf(path).replace(/^(main|test)$|(Main|(Unit|Instrumented)?Test)$/, "") || "jvm";

/** The higher, the likelier that code at `from` sees `path`: that of its own platform, or else what all share. */
export function platformRank(from: string, path: string): number {
  const [own, other] = [platformOf(from), platformOf(path)];
  return own === other ? 3 : own === "android" && other === "jvm" ? 2 : Number(other === "common");
}
