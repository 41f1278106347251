import { toolFile, type Conventions } from "../common/conventions.ts";
import { has } from "../facts/model.ts";
import { conventions as ofJava } from "../java/conventions.ts";
import { OPERATOR, companionName } from "./vocabulary.ts";

export const conventions: Conventions = {
  settings: ofJava.settings,
  tools: [toolFile("detekt", "linting", /^detekt(-config)?\.ya?ml$/)],
  protocols: ofJava.protocols,
  selfStanding: /^(serialVersionUID|CREATOR)$/,
  // An operator's receiver is often of a type that is not known, and code seldom names a companion.
  isImplicitlyUsed: (decl) => has(decl, OPERATOR) || companionName.of(decl.parent!) === decl.name,
};
