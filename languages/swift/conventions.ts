import { toolFile, type Conventions } from "../common/conventions.ts";
import { has } from "../facts/model.ts";
import { IMPLICITLY_USED, isOperator } from "./vocabulary.ts";

export const conventions: Conventions = {
  settings: /^(Package(@swift-[\d.]+)?\.swift|Package\.resolved|Podfile(\.lock)?|Cartfile(\.resolved)?)$/,
  tools: [
    toolFile("SwiftLint", "linting", /^\.swiftlint\.ya?ml$/),
    toolFile("swift-format", "formatting", /^\.swift-format$/),
  ],
  protocols:
    /^(deinit|subscript|callAsFunction|dynamicallyCall|appendInterpolation|wrappedValue|projectedValue|build(Block|PartialBlock|Optional|Either|Array|Expression|FinalResult|LimitedAvailability))$/,
  selfStanding: /^(CodingKeys|wrappedValue|projectedValue)$/,
  isImplicitlyUsed: (decl) => has(decl, IMPLICITLY_USED) || isOperator(decl.name),
};
