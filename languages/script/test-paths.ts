import { inTestFolder } from "../common/language.ts";

const TEST_FILE =
  /(^|\/)(specs?|e2e|cypress)\/|[._-](test|spec|test-d|e2e|cy)\.\w+$|\.stor(y|ies)\.\w+$|(^|\/)(tests?|test-[^/]*)\.\w+$/i;
/** A package of this name is published for the tests of others. */
const SUPPORT_FOLDER = /(^|(?<!(^|\/)packages)\/)test[-_]?(utils?|helpers?)\//i;

/**
 * A router that takes URLs from folders, as those of Next.js and SvelteKit do. In `app/api/smtp/test/route.ts`, `test`
 * is a segment of a URL.
 */
const URL_AS_PATH = new RegExp(
  [
    String.raw`(?<=^|/)app/(?!.*__\w+__/)(.*/)?(route\.[jt]s|(page|layout|loading|error|not-found|template|default)\.(js|[jt]sx))$`,
    String.raw`(?<=^|/)pages/api/(?!.*(__\w+__/|\.(test|spec)\.)).*`,
    String.raw`(?<=^|/)routes/(.*/)?\+(server|(page|layout)(\.server)?)\.[jt]s$`,
  ].join("|"),
);

export function isTestPath(path: string): boolean {
  const outsideUrl = path.replace(URL_AS_PATH, "");
  return inTestFolder(outsideUrl) || TEST_FILE.test(outsideUrl) || SUPPORT_FOLDER.test(outsideUrl);
}
