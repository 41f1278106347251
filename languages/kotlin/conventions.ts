import { toolFile, type Conventions } from "../common/conventions.ts";
import { has } from "../facts/model.ts";
import { conventions as ofJava } from "../java/conventions.ts";
import { ACTUAL, OPERATOR, OVERRIDE, companionName } from "./vocabulary.ts";

export const conventions: Conventions = {
  settings: ofJava.settings,
  tools: [toolFile("detekt", "linting", /^detekt(-config)?\.ya?ml$/)],
  protocols: ofJava.protocols,
  selfStanding: /^(serialVersionUID|CREATOR)$/,
  // An operator is called without its name, and so is a companion. An override or an `actual` runs in another's place.
  isImplicitlyUsed: (decl) => has(decl, OPERATOR | OVERRIDE | ACTUAL) || companionName.of(decl.parent!) === decl.name,
};
