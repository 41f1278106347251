import { toolFile, type Conventions } from "../common/conventions.ts";
import { has } from "../facts/model.ts";
import { CALLS_BY_NAME, RUN_BY_TESTS } from "./vocabulary.ts";

export const conventions: Conventions = {
  settings: /^(composer\.(json|lock)|phpunit(\.dist)?\.xml(\.dist)?)$/,
  roles: [
    ["program", /^(index\.php|artisan)$/],
    ["test_setup", /^Pest\.php$/],
  ],
  tools: [
    toolFile("PHP_CodeSniffer", "linting", /^\.?phpcs\.xml(\.dist)?$/),
    toolFile("Pint", "formatting", /^pint\.json$/),
    toolFile("PHPStan", "types", /^phpstan(\.dist)?\.neon(\.dist)?$/),
    toolFile("Psalm", "types", /^psalm\.xml(\.dist)?$/),
  ],
  protocols:
    /^(__(destruct|call|callStatic|get|set|isset|unset|sleep|wakeup|(un)?serialize|toString|invoke|set_state|clone|debugInfo)|offset(Get|Set|Exists|Unset)|getIterator|jsonSerialize|stream_\w+)$/i,
  isImplicitlyUsed: (decl) => has(decl, RUN_BY_TESTS) || (decl.kind === "method" && has(decl.parent!, CALLS_BY_NAME)),
  // Twig, serializers and forms read `getTitle` as `title`, and Eloquent calls `scopeActive` as `active`.
  propertyName: ({ decl, visibility }) =>
    visibility === "public"
      ? /^(?:get|set|is|has|scope)([A-Z]\w*)$/.exec(decl.name)?.[1]!.replace(/^./, (first) => first.toLowerCase())
      : undefined,
};
