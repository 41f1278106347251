import { toolFile, type Conventions } from "../common/conventions.ts";

export const conventions: Conventions = {
  settings: /^go\.(mod|sum|work)$/,
  traits: ["exports_by_case", "named_by_package", "slashed_packages"],
  builtinTests: "the testing package",
  tools: [toolFile("golangci-lint", "linting", /^\.golangci\.(ya?ml|toml|json)$/)],
  protocols: /^(String|Error|Unwrap|ServeHTTP|(Unm|M)arshal\w+)$/,
  selfStanding: /^(init|_)$/,
};
