import { toolFile, type Conventions } from "../common/conventions.ts";
import { Flag, has, type Decl } from "../facts/model.ts";
import { PARTIAL, UNLIKELY, isMarked } from "./vocabulary.ts";

/** Attributes by which the runtime, a serialiser or a benchmark finds code. */
const CALLED_BY_MARK =
  /^(ModuleInitializer|On(Des|S)erializ(ed|ing)|UnmanagedCallersOnly|Benchmark|(Global|Iteration)(Setup|Cleanup)|Params\w*|UsedImplicitly|PublicAPI|(Json|Xml|Data|Proto|Bson)\w+|SerializeField)$/;

const isImplicitlyUsed = (decl: Decl): boolean =>
  isMarked(decl, CALLED_BY_MARK) ||
  // Which branch of an `#if` is built is a guess, and a generator may call a partial method.
  has(decl, UNLIKELY) ||
  (decl.kind === "method" && has(decl, PARTIAL)) ||
  (decl.kind === "constructor" && has(decl, Flag.Static));

export const conventions: Conventions = {
  traits: ["unimported_uses"],
  settings: /^(.*\.(csproj|props|targets|slnx?|runsettings)|global\.json|packages\.lock\.json|xunit\.runner\.json)$/,
  roles: [["program", /^Program\.cs$/]],
  tools: [
    toolFile("StyleCop", "linting", /^stylecop\.json$/),
    toolFile("CSharpier", "formatting", /^\.csharpierrc(\.\w+)?$/),
  ],
  entryName: "Main",
  protocols:
    /^(ToString|Equals|GetHashCode|CompareTo|Dispose(Async)?|Get(Async)?Enumerator|MoveNext(Async)?|Current|Deconstruct|GetAwaiter|GetResult|IsCompleted|GetPinnableReference|Select|SelectMany|Where|~.*|(\w+ )?operator\b.*)$/,
  isImplicitlyUsed,
};
