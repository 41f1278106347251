// For language-free.js, which ESLint loads without a build.
import { languageRows } from "../../languages/registry.ts";

console.log(JSON.stringify(languageRows()));
