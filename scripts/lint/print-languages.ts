// For language-free.js, which ESLint loads without a build.
import { LANGUAGE_ROWS } from "../../languages/registry.ts";

console.log(JSON.stringify(LANGUAGE_ROWS));
