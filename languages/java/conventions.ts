import { toolFile, type Conventions } from "../common/conventions.ts";

export const conventions: Conventions = {
  settings: /^(pom\.xml|.*\.gradle(\.kts)?|gradle\.properties)$/,
  tools: [toolFile("Checkstyle", "linting", /^checkstyle\.xml$/)],
  protocols: /^(toString|equals|hashCode|compareTo|next)$/,
  selfStanding: /^serialVersionUID$/,
  // As for beans, `getFirstName` stands for `firstName`, and `getURL` for `URL`.
  propertyName: ({ decl, visibility }) =>
    visibility === "private"
      ? undefined
      : /^(?:get|set|is)([A-Z]\w*)$/.exec(decl.name)?.[1]!.replace(/^.(?![A-Z])/, (first) => first.toLowerCase()),
};
