import { isSaidAbove } from "../../common/manifests-above.ts";
import type { Linker } from "../../evaluator/policy.ts";
import type { Outline } from "../../facts/model.ts";

const BUILDS = ["pom.xml", "build.gradle", "build.gradle.kts"];
const PACKS_A_PROGRAM =
  /(spring-boot|quarkus)-maven-plugin|<packaging>war<|\bid\W+(org\.springframework\.boot|com\.android\.application|io\.ktor\.plugin|io\.quarkus|application|war)['"]|^[^\S\n]*application$|\bplugins\.(android\.?[aA]pplication|ktor|spring\.boot)\)/m;
const PUBLISHES = /<distributionManagement>|maven-publish|(central-publishing|nexus-staging)-maven-plugin/;

export const isApplication = (cx: Linker, file: Outline): boolean =>
  isSaidAbove(cx, file, BUILDS, PACKS_A_PROGRAM) && !isSaidAbove(cx, file, BUILDS, PUBLISHES);
