/** What the names of folders mean by the custom of every language. Each pattern also serves in SQL. */

export const TEST_FOLDER_NAMES = "tests?|__tests__|__mocks__|testdata|unittests?";
const EXAMPLE_NAMES = "_?(?:examples?|samples?|demos?|bench(?:es|marks?)?|third[-_]?party)";

const folderNamed = (names: string): RegExp => new RegExp(`(?:^|/)(?:${names})/`, "i");

export const TEST_FOLDER = folderNamed(
  `${TEST_FOLDER_NAMES}|test[-_]?support|tests?[-_](?:e2e|integration|unit|functional)|(?:e2e|integration|functional)[-_]tests?`,
);
export const FIXTURE_FOLDER = folderNamed("_*fixtures?_*");
/** Wider than both: whatever lies here and is no code may be read by tests. */
export const TEST_DATA_FOLDER = folderNamed(String.raw`${TEST_FOLDER_NAMES}|testing|specs?|fixtures?|__\w+__`);

/** Examples and the like: code that shows or measures the product, or that others wrote. */
export const EXAMPLE_FOLDER = folderNamed(EXAMPLE_NAMES);
/** Those, and all else that comes with a package but is no part of it. */
export const ASIDE_FOLDER = folderNamed(`${EXAMPLE_NAMES}|docs?|scripts|tools|fuzz(?:ing)?|fixtures|vendor`);
