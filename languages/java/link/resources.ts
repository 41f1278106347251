/** The resources that the linker reads, in a project whose build file names the library that loads them. */
import type { NamedManifests } from "../../common/language.ts";

const SPRING_SETTINGS = /^(application(-[\w-]+)?\.(properties|ya?ml)|spring\.factories|.*\.imports)$/;
const KTOR_SETTINGS = /^application\.(conf|ya?ml)$/;
const NAMED_AFTER_TYPE = /^[A-Z]\w*\.xml$/;

/** The base names of the OpenAPI descriptions from which a build file has interfaces generated. */
export const specsNamedIn = (text: string): string[] =>
  Array.from(text.matchAll(/\binputSpec\b.{0,200}?([\w.-]+\.ya?ml)\b/g), ([, name]) => name!);

export const BUILD_FILES = ["pom.xml", "build.gradle", "build.gradle.kts"];

export const resources: NamedManifests = {
  names:
    /(^|\/)(pom\.xml|build\.gradle(\.kts)?|[\w.-]*(api|swagger)[\w.-]*\.ya?ml|src\/\w+\/.*\.(xml|ya?ml|properties|factories|imports|conf))$/,
  namers: /^(pom\.xml|build\.gradle)/,
  content: /<mapper\s|^\s*[^<\s]/,
  namesIn: (text) => [
    ...(/spring/i.test(text) ? [SPRING_SETTINGS] : []),
    ...(/ktor/i.test(text) ? [KTOR_SETTINGS] : []),
    ...(/mybatis/i.test(text) ? [NAMED_AFTER_TYPE] : []),
    ...specsNamedIn(text),
  ],
  holdSecrets: true,
};
