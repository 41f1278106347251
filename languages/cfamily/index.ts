import { baseNameOf } from "../facts/keys.ts";
import { parseSyntax } from "../syntax/parser.ts";
import type { Grammar } from "../syntax/backend.ts";
import type { Damage } from "../syntax/tree.ts";
import { inTestFolder, type Language, type Parsed } from "../common/language.ts";
import { conventions } from "./conventions.ts";
import { extract } from "./extract/statements.ts";
import { frameworks } from "./frameworks/index.ts";
import { policy } from "./link/policy.ts";
import { prelude } from "./prelude.ts";
import { isCppHeader } from "./source/dialect.ts";
import { mask } from "./source/mask.ts";
import { opOf } from "./vocabulary.ts";

const MOST_ERROR_CHARACTERS = 1500;

/** A long error has swallowed the declarations after its cause. */
const isSwallowing = ({ start, end, tooDeep }: Damage): boolean => !tooDeep && end - start > MOST_ERROR_CHARACTERS;

async function parseMasked(grammar: Grammar, text: string, lost?: readonly Damage[]): Promise<Parsed[]> {
  const masked = mask(text, grammar.name === "cpp", lost);
  const tree = await parseSyntax(grammar, masked.text);
  const errors = lost ? [] : tree.damage().filter(isSwallowing);
  return errors.length > 0 ? parseMasked(grammar, text, errors) : [{ tree, extract: (b) => extract(b, masked) }];
}

const isTestPath = (path: string): boolean =>
  inTestFolder(path) || /^tests?[-_.]|[-_.](unit)?tests?\.\w+$|[a-z]Tests?\.\w+$/.test(baseNameOf(path));

function dialect(name: "c" | "cpp", extensions: readonly string[]): Language {
  const grammar: Grammar = { name, package: `tree-sitter-${name}` };
  return {
    name,
    family: "c",
    extensions,
    separator: "::",
    isTestPath,
    grammar: () => grammar,
    parse: (_path, text) => parseMasked(grammar, text),
    policy,
    conventions,
    frameworks,
    prelude,
  };
}

export const c: Language = {
  ...dialect("c", ["c", "h"]),
  refine: (path, text) => (!path.endsWith(".c") && isCppHeader(text) ? "cpp" : "c"),
};

const CPP_EXTENSIONS = [
  ...["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tcc", "tpp", "txx"],
  // The interfaces of modules.
  ...["cppm", "ccm", "cxxm", "c++m", "ixx"],
  // Arduino, CUDA and HIP.
  ...["ino", "cu", "cuh", "hip"],
];

export const cpp: Language = {
  ...dialect("cpp", CPP_EXTENSIONS),
  declaresAccessApart: true,
  constructsWith(expr) {
    const op = opOf(expr);
    return op?.name === "constructs" ? op.args : undefined;
  },
  defaultConstructor: ({ kind }) => (kind === "enum" ? undefined : "nothing"),
};
