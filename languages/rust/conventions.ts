import { toolFile, type Conventions } from "../common/conventions.ts";
import { nameOf, withoutArguments } from "../facts/expr.ts";

const OPERATOR_TRAIT = /^(Neg|Not|(Add|Sub|Mul|Div|Rem|Bit(And|Or|Xor)|Sh[lr])(Assign)?|Partial(Eq|Ord))$/;

export const conventions: Conventions = {
  settings: /^(Cargo\.(toml|lock)|build\.rs|rust-toolchain.*)$/,
  folderStems: ["mod", "lib", "main"],
  roles: [["library", /^lib\.rs$/]],
  traits: ["declared_modules"],
  ownRoots: ["crate", "self", "super"],
  builtinTests: "#[test]",
  tools: [
    toolFile("rustfmt", "formatting", /^\.?rustfmt\.toml$/),
    toolFile("Clippy", "linting", /^\.?clippy\.toml$/),
    toolFile("Cargo lints", "linting", /^Cargo\.toml$/, "lints"),
    toolFile("Cargo lints", "linting", /^Cargo\.toml$/, "workspace", "lints"),
  ],
  protocols:
    /^(fmt|drop|deref(_mut)?|from(_str)?|try_from|default|eq|(partial_)?cmp|hash|next|into_iter|poll|index(_mut)?)$/,
  selfStanding: /^_$/,
  // An impl does not compile without the types and constants that its trait asks for.
  isImplicitlyUsed: ({ kind, parent }) =>
    parent?.kind === "impl" &&
    parent.bases.length > 0 &&
    (kind !== "method" || OPERATOR_TRAIT.test(nameOf(withoutArguments(parent.bases[0]!)))),
};
