/** The artifacts of Maven and Gradle, each named `group:artifact`. */
import { merged, type ManifestTexts, type Packaging } from "../../common/packages.ts";
import { compareVersions, isOutsideIntervals } from "../../common/versions.ts";
import { readGradle } from "./gradle.ts";
import { readPoms } from "./maven.ts";

function excludes(range: string, version: string): boolean {
  if (/^[[(\]]/.test(range)) return isOutsideIntervals(range, version);
  if (range.endsWith("+")) return /^\d/.test(version) && !`${version}.0.`.startsWith(range.slice(0, -1));
  return Math.abs(compareVersions(range, version)) > 0;
}

const poms = (texts: ManifestTexts): ManifestTexts => new Map([...texts].filter(([path]) => path.endsWith(".xml")));

export const packaging: Packaging = {
  manifests: /(^|\/)(pom\.xml|(build|settings)\.gradle(\.kts)?|gradle\.properties|gradle\/[\w-]+\.versions\.toml)$/,
  read: (texts) => merged([readPoms(poms(texts)), readGradle(texts)]),
  excludes,
};
