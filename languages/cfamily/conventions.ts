import { toolFile, type Conventions } from "../common/conventions.ts";
import { isSketch } from "./vocabulary.ts";

export const conventions: Conventions = {
  settings: /^(CMake(Lists|Cache)\.txt|Makefile(\.am)?|meson\.build|BUILD(\.bazel)?|configure\.ac)$/,
  traits: ["constructing_declarations", "headers", "open_namespaces"],
  tools: [
    toolFile("clang-format", "formatting", /^[._]clang-format$/),
    toolFile("clang-tidy", "linting", /^\.clang-tidy$/),
  ],
  protocols: /^(~|operator\b)/,
  selfStanding: /^(operator\b|__.+__$)/,
  isImplicitlyUsed: ({ name, file }) => /^(setup|loop|serialEvent)\d?$/.test(name) && isSketch(file.path),
};
