import { distinct } from "../../../core/items.ts";
import type { TestFile } from "../../suite.ts";

/** A class at the top of a file, in which tests of a chosen file run. */
export interface TestClass {
  readonly file: TestFile;
  /** Of the class's own file, which is another if it inherits the tests. */
  readonly path: string;
  readonly name: string;
  /** Whether the tests lie in a class inside it. */
  readonly isNested: boolean;
}

/** Surefire 2 and older versions of Gradle do not take a class to include those inside it. */
export const classPatterns = (classes: readonly TestClass[]): string[] =>
  distinct(classes.flatMap(({ name, isNested }) => (isNested ? [name, `${name}$*`] : name)));
