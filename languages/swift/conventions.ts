import { toolFile, type Conventions } from "../common/conventions.ts";
import { has, type Decl } from "../facts/model.ts";
import { IMPLICITLY_USED, isOperator } from "./vocabulary.ts";

/** Nothing need name the alias by which a type meets an associated type. */
const mayMeetProtocol = ({ kind, parent }: Decl): boolean => kind === "type" && parent!.bases.length > 0;

export const conventions: Conventions = {
  traits: ["unimported_uses"],
  settings: /^(Package(@swift-[\d.]+)?\.swift|Package\.resolved|Podfile(\.lock)?|Cartfile(\.resolved)?)$/,
  tools: [
    toolFile("SwiftLint", "linting", /^\.swiftlint\.ya?ml$/),
    toolFile("swift-format", "formatting", /^\.swift-format$/),
  ],
  protocols:
    /^(deinit|subscript|hash|encode|id|rawValue|allCases|(debugD|errorD|d)escription|callAsFunction|dynamicallyCall|appendInterpolation|wrappedValue|projectedValue|build(Block|PartialBlock|Optional|Either|Array|Expression|FinalResult|LimitedAvailability))$/,
  inertBases: /^(Sendable|Error|Equatable|Hashable|Comparable|(En|De)codable|Identifiable|CaseIterable|String|Int)$/,
  selfStanding: /^(CodingKeys|wrappedValue|projectedValue)$/,
  isImplicitlyUsed: (decl) => has(decl, IMPLICITLY_USED) || isOperator(decl.name) || mayMeetProtocol(decl),
};
