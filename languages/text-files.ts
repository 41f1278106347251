/** The files that no parser reads: which are kept as text, and in what format. docs/configuration.md states the rules. */
import type { Extensions } from "../schema/extensions.ts";
import { baseNameOf } from "./facts/keys.ts";
import { languageOf } from "./registry.ts";

function byEnding(formats: Readonly<Record<string, string>>): ReadonlyMap<string, string> {
  const pairs = Object.entries(formats).flatMap(([format, endings]) =>
    endings.split(" ").map((ending) => [ending, format] as const),
  );
  return new Map(pairs);
}

/** Languages and templates, whose files may call the project's code. An ending may also be a whole name. */
const SOURCE = byEnding({
  kotlin: "kts",
  csharp: "csx",
  ruby: "rb rake gemspec ru rakefile gemfile",
  scala: "scala sc sbt",
  groovy: "groovy gradle jenkinsfile",
  clojure: "clj cljs cljc",
  dart: "dart",
  "objective-c": "m mm",
  fsharp: "fs fsx fsi",
  "visual-basic": "vb",
  elixir: "ex exs",
  erlang: "erl hrl",
  haskell: "hs",
  ocaml: "ml mli",
  lua: "lua",
  perl: "pl pm",
  r: "r",
  julia: "jl",
  zig: "zig",
  nim: "nim",
  d: "d",
  fortran: "f f77 f90 f95",
  pascal: "pas",
  lisp: "lisp el scm",
  solidity: "sol",
  cython: "pyx pxd pxi",
  assembly: "s asm",
  grammar: "y yy l ll g4 pest lalrpop re",
  swig: "i",
  coffeescript: "coffee",
  shell: "sh bash zsh fish ksh bats",
  powershell: "ps1 psm1",
  batch: "bat cmd",
  sql: "sql",
  protobuf: "proto",
  graphql: "graphql gql",
  thrift: "thrift",
  html: "html htm xhtml",
  template:
    "j2 jinja jinja2 njk hbs handlebars mustache ejs pug liquid twig erb haml slim tmpl tpl gohtml gotmpl templ " +
    "jsp ftl ftlh vm cshtml razor aspx xaml qml mako tera heex inc blade.php",
});

/** Settings and styles: they name code, but a plain word in them is nearly always just a word. */
const SETTINGS = byEnding({
  yaml: "yaml yml",
  json: "json jsonc json5",
  xml: "xml xsd xsl xslt wsdl csproj props targets vcxproj plist storyboard xib fxml ui resx",
  toml: "toml",
  ini: "ini cfg conf properties service",
  css: "css scss sass less styl",
  make: "mk mak am makefile gnumakefile justfile",
  cmake: "cmake cmakelists.txt",
  bazel: "bzl bazel",
  docker: "dockerfile containerfile procfile",
  terraform: "tf hcl",
  nix: "nix",
  text: "txt",
});

/** What no one edits by hand, or reads for names. */
const LEFT_OUT = new Set(
  [
    // Lock files.
    "lock lockb lockfile sum package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json package.resolved",
    // Data, and the output of tools.
    "csv tsv psv jsonl ndjson geojson topojson har log out dump dat map snap golden po pot xlf xliff diff patch",
    "min.css pbxproj pem crt cer csr der asc sig pub eps ps rtf",
    // Binary formats, which then need not be opened.
    "zip gz tgz bz2 xz zst 7z rar tar jar war aar whl egg class o a so dylib dll exe lib obj pdb wasm node pyc bin",
    "db sqlite sqlite3 duckdb parquet arrow avro npy npz pkl pickle pt onnx safetensors h5 mo doc xls ppt odt ods",
  ].flatMap((endings) => endings.split(" ")),
);

const MEDIA =
  /\.(png|jpe?g|gif|webp|avif|bmp|tiff?|ico|icns|svgz?|psd|ai|woff2?|[ot]tf|eot|mp[34]|wav|ogg|flac|webm|mov|avi)$/i;
const NOTICE = /^(LICEN[CS]E|UNLICENSE|COPYING|COPYRIGHT|NOTICE|AUTHORS|CONTRIBUTORS|MAINTAINERS|THANKS|CODEOWNERS)\b/;
const FOR_GIT_AND_EDITORS = /^\.(git(ignore|attributes|keep|-blame-ignore-revs)|mailmap|editorconfig|brainignore)$/;

/** Settings, SQL and unknown formats above this size are data dumps. */
const MOST_SETTINGS_BYTES = 256 * 1024;

/** The hidden places in which jobs run the project's code. */
const JOBS = /^\.(github|gitlab|circleci|buildkite|husky)\/(?!(.*\/)?\.)|^\.(gitlab-ci|travis|drone)\.ya?ml$/;

export const isInJobs = (path: string): boolean => JOBS.test(path);

/** The whole name, the last two endings and the last one. */
function endingsOf(path: string): string[] {
  const name = baseNameOf(path).toLowerCase();
  const parts = name.split(".");
  if (parts.length === 1) return name.length > 4 ? [name] : [];
  return [name, parts.slice(-2).join("."), parts.at(-1)!];
}

/** The format's name; null for one that is not known; undefined for a file that stays out. */
export function textFormatOf(path: string, firstLine?: string): string | null | undefined {
  const endings = endingsOf(path);
  if (MEDIA.test(path) || endings.some((ending) => LEFT_OUT.has(ending))) return undefined;
  const format = endings.map((ending) => SOURCE.get(ending) ?? SETTINGS.get(ending)).find(Boolean);
  return format ?? (firstLine?.startsWith("#!") ? "shell" : null);
}

const SOURCE_FORMATS = new Set<string | null | undefined>(SOURCE.values());
const SETTINGS_FORMATS = new Set<string | null | undefined>(SETTINGS.values());

export const isSourceFormat = (format: string | null | undefined): boolean => SOURCE_FORMATS.has(format);
export const isSettingsFormat = (format: string | null | undefined): boolean => SETTINGS_FORMATS.has(format);

const WITHOUT_CALLERS = /^(html|template|shell|powershell|batch|sql)$/;

/** Whether other code may use what a file declares, be there a parser for it or not. */
export function declaresCode(path: string, extensions?: Extensions): boolean {
  const format = textFormatOf(path);
  return isSourceFormat(format) ? !WITHOUT_CALLERS.test(format!) : languageOf(path, extensions) !== undefined;
}

const PROSE =
  /^(README|CHANGE|NEWS|HISTORY|TODO|LICEN[CS]E|COPYING)|\.([1-9]|man|tex|texi|bib|org|pod|dox|rdoc|textile|mdc|cff)$/i;

/** Of a file in no known format. One without an ending is prose too, unless it is named as build files are. */
export function isProse(path: string): boolean {
  const name = baseNameOf(path);
  return (
    PROSE.test(name) || (!name.includes(".") && !/file$|^(BUILD|WORKSPACE|SCons\w+)$/.test(name) && !isInJobs(path))
  );
}

export const isDataDump = (format: string | null, bytes: number): boolean =>
  bytes > MOST_SETTINGS_BYTES && (!isSourceFormat(format) || format === "sql");

/** A description of an API or a wiring of beans grows as large as a dump, and names code all the same. */
export const mayWireCode = (format: string | null): boolean => format === "yaml" || format === "xml";

/** Whether a change to the file cannot change what the project does. */
export function isInert(path: string): boolean {
  const name = baseNameOf(path);
  return (
    MEDIA.test(name) ||
    ((NOTICE.test(name) || PROSE.test(name)) && !textFormatOf(path) && !languageOf(path)) ||
    FOR_GIT_AND_EDITORS.test(name)
  );
}

const TOOL_FOLDER = /^(\.(vscode|idea|devcontainer|changeset)|docs?|documentation)\//i;
const TOOL_SETTINGS =
  /^\.?(\w*lint\w*|golangci|prettier\w*|biome|ruff|flake8|mypy|pyright\w*|rustfmt|clippy|clang-(format|tidy)|checkstyle|detekt|stylecop|phpstan|psalm|phpcs|php[-_]cs(-fixer)?|swift-?format|codecov|coveragerc|renovate\w*|pre-commit-\w+|readthedocs|mkdocs|goreleaser|typos|codespellrc|cspell)(\.|$)/i;

const SAMPLE_SETTINGS = /^\.env\.(.*\.)?(example|sample|template|demo)$/;
const TRANSLATION = /\.(pot?|mo|xlf|xliff|arb|strings|stringsdict|xcstrings)$/i;
/** Settings that hold what the program says, by their folder or by the language in their name. */
const WORDING =
  /(^|\/)(i18n|l10n|locales?|langs?|languages|translations?)\/|(^|\/)(messages|strings)([._][\w-]+)?\.\w+$|\.[a-z]{2}(-\w+)?\.resx$/i;

/** Whether a file is for the tools around the project, or for its looks and words: it may name code, but none of the code runs by it. */
export function isForTools(path: string): boolean {
  const name = baseNameOf(path);
  // Hidden code is not parsed.
  if (languageOf(path)) return name.startsWith(".") && TOOL_SETTINGS.test(name);
  if (SAMPLE_SETTINGS.test(name)) return true;
  const format = textFormatOf(path);
  const isSettings = !isSourceFormat(format) && (TOOL_FOLDER.test(path) || TOOL_SETTINGS.test(name));
  const isWording = TRANSLATION.test(path) || (isSettingsFormat(format) && WORDING.test(path));
  return isSettings || isWording || isInJobs(path) || format === "css";
}

const TEMPLATE_FOLDER = /(^|\/)(templates?|views|layouts|partials|_includes|_layouts)\/|\.component\.html$/i;
const TEMPLATE_TAG = /\{%[-\s]|\{\{[^{}\n]{1,200}\}\}|<%|<\?php|\s(th:\w+|\*ng[A-Z]\w+|ng-\w+|v-\w+|\(\w+\))="/;
const APPLICATION = /<script[^>]{0,200}type="module"|<(body|button|form|input|select|textarea)\b[^>]{0,200}\son[a-z]+=/;
const MARKUP = /<(script|style)\b[^]*?(?:<\/\1>|$)|<[^<>]*>|\s+/gi;
/** A page with scripts and fewer characters of text than this is there to run them. */
const LEAST_PROSE = 200;
const QUOTED_CODE = /<(pre|code|style)\b[^]{0,20000}?<\/\1>/gi;
const MANUAL_FOLDER = /(^|\/)(docs?|documentation|manual|apidocs|javadoc)\//i;

export const mayBeTemplate = (path: string, format: string): boolean =>
  format === "html" || (format === "text" && TEMPLATE_FOLDER.test(path));

/** Whether a page is a part of the program, and no prose. A page about templates quotes their tags. */
export function isTemplate(path: string, format: string, text: string): boolean {
  if (!mayBeTemplate(path, format)) return false;
  if (format === "text") return TEMPLATE_TAG.test(text);
  if (TEMPLATE_FOLDER.test(path)) return true;
  const isShell = (): boolean => /<script\b/i.test(text) && text.replace(MARKUP, "").length < LEAST_PROSE;
  const isApplication = !MANUAL_FOLDER.test(path) && (APPLICATION.test(text) || isShell());
  return isApplication || (TEMPLATE_TAG.test(text) && TEMPLATE_TAG.test(text.replace(QUOTED_CODE, "")));
}
