import { toolFile, type Conventions } from "../common/conventions.ts";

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
};
