/**
 * What Go's libraries call in a project: commands, and the methods of interfaces that lie outside it.
 *
 * No type says that it implements an interface, and a dependency's source is not read. The standard interfaces are known
 * by their methods' signatures. For any other there must be a place where the type is handed to the dependency.
 */
import { resolveCall } from "../../evaluator/calls.ts";
import { evaluate, typeFrom } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, isFrom, sourcesOf } from "../../evaluator/terms.ts";
import { isTyped, type Maybe } from "../../evaluator/values.ts";
import type { Site, Wiring } from "../../evaluator/wiring.ts";
import { Flag, WILDCARD, has, isFunction, type CallExpr, type Decl } from "../../facts/model.ts";
import { replacedInBuild } from "../link/variants.ts";
import { methodKey, signatureShape } from "../vocabulary.ts";

/** Each interface with its methods, as `Name(parameters→results)`, and the other methods that a type needs for it. */
const STANDARD: readonly (readonly [name: string, methods: RegExp, needs?: string])[] = [
  ["sort.Interface", /^(Len\(→int|Less\(int;int→bool|Swap\(int;int→)$/, "Len Less Swap"],
  ["heap.Interface", /^(Push\(any→|Pop\(→any)$/, "Less Push Pop"],
  ["http.Handler", /^ServeHTTP\(/],
  ["http.RoundTripper", /^RoundTrip\(\*http\.Request→/],
  ["http.ResponseWriter", /^(Header\(→http\.Header|WriteHeader\(int→|Flush\(→|Hijack\(→net\.Conn.*)$/],
  ["http.FileSystem", /^Open\(string→(http|fs)\.File;error$/],
  ["io", /^((Read|Write)(At)?\(\[\]byte(;int64)?→int;error|Close\(→error|Seek\(int64;int→int64;error)$/],
  ["io", /^(WriteTo\(io\.Writer|ReadFrom\(io\.Reader)→int64;error$/],
  ["sql.Scanner", /^Scan\(any→error$/],
  ["driver.Valuer", /^Value\(→driver\.Value;error$/],
  ["flag.Value", /^(Set\(string→error|Type\(→string|IsBoolFlag\(→bool)$/, "Set String"],
  ["errors", /^(Is\(error|As\(any|Timeout\(|Temporary\()→bool$/, "Error"],
  ["fmt", /^(Format\(fmt\.State;rune→|GoString\(→string)$/],
  ["gob", /^Gob(En|De)code\(/],
  ["slog", /^LogValue\(→slog\.Value$/],
  ["slog.Handler", /^(Enabled|Handle|WithAttrs|WithGroup)\(/, "Enabled Handle WithAttrs WithGroup"],
  ["context.Context", /^(Deadline|Done|Err|Value)\(/, "Deadline Done Err Value"],
  ["fs.FileInfo", /^(Name|Size|Mode|ModTime|IsDir|Sys)\(/, "ModTime IsDir Sys"],
  ["fs.DirEntry", /^(Name|IsDir|Type|Info)\(/, "IsDir Type Info"],
  ["fs.File", /^(Stat\(→(fs|os)\.FileInfo|Read[dD]ir\(int→.*);error$/, "Read Stat"],
  ["net.Conn", /^((Local|Remote)Addr\(→net\.Addr|Set(Read|Write)?Deadline\(time\.Time→error)$/],
  ["net.Listener", /^(Accept\(→net\.Conn;error|Addr\(→net\.Addr)$/],
  ["net.Addr", /^Network\(→string$/, "String"],
  ["hash.Hash", /^(Sum(32|64)?|Reset|Size|BlockSize)\(/, "Sum BlockSize"],
  ["image.Image", /^(ColorModel|Bounds|At)\(/, "ColorModel Bounds At"],
  ["ast.Visitor", /^Visit\(ast\.Node→ast\.Visitor$/],
  ["sync.Locker", /^(Lock|Unlock)\(→$/, "Lock Unlock"],
];

function standardMethod(method: Decl, w: Wiring): void {
  const written = `${method.name}(${signatureShape.of(method)}`;
  const isThere = (name: string): boolean => w.cx.index.isPublished(methodKey(method.parent!, name));
  const known = STANDARD.find(
    ([, methods, needs]) => methods.test(written) && (needs?.split(" ") ?? []).every(isThere),
  );
  if (known) w.entry(method, `a method of ${known[0]}`);
}

const DEPENDENCY = /^[^/]*\.[^/]*\/.*/;

/** The exported methods of a type, and of those that it embeds. */
function handOver(w: Wiring, type: Maybe, taker: string): void {
  for (const { decl } of type?.kind === "instance" ? lineageOf(w.cx, type).filter(isTyped) : [])
    for (const method of w.cx.index.published(methodKey(decl, WILDCARD)))
      if (has(method, Flag.Exported))
        w.entry(method, `its type is handed to ${taker.replace(/\/v\d+(?=\.)/, "").replace(/.*\//, "")}`);
}

/** A variable that holds, or a function that returns, a type of the project as a dependency's. */
function declaredAs(decl: Decl, w: Wiring): void {
  const type = decl.initials.length > 0 ? typeFrom(w.cx, decl.type) : undefined;
  const wanted = type?.kind === "tuple" ? type.items[0] : type;
  if (wanted?.kind !== "external" || !wanted.name.includes(".")) return;
  for (const value of decl.initials)
    handOver(w, evaluate(w.cx, value.kind === "tuple" ? value.items[0] : value), wanted.name);
}

/** A function overrides the one whose place it takes. For a type or a value there is no such relation. */
function inOtherBuild(decl: Decl, w: Wiring): void {
  const usual = isFunction(decl) ? undefined : replacedInBuild(w.cx, decl);
  if (usual) w.runsWith(usual, decl);
}

/** These take any value as data, and call none of its methods but the standard ones. */
const TAKES_DATA =
  /JSON|XML|YAML|arshal|code$|Bind|Parse|Struct$|\.(Set|Get|Add|Put|Any|With\w*|Interface)$|(Print|Debug|Info|Warn|Error|Fatal|Wrap)\w*$|\/(lo|sqlx|pgx)\b/;

function takerOf(cx: Linker, call: CallExpr): string | undefined {
  const callee = call.args.length > 0 ? resolveCall(cx, call)?.callee : undefined;
  const name = callee?.kind === "external" ? callee.name : "";
  return (DEPENDENCY.test(name) && !TAKES_DATA.test(name)) || /^net\/rpc\..*Register/.test(name) ? name : undefined;
}

function handing({ expr }: Site, w: Wiring): void {
  if (has(w.file.root, Flag.Test)) return;
  for (const arg of expr.args) handOver(w, evaluate(w.cx, arg), takerOf(w.cx, expr)!);
}

export const foreignInterfaces: Framework = {
  name: "go",
  signs: { paths: /\.go$/ },
  calls: [[/./, handing, (cx, call) => takerOf(cx, call) !== undefined]],
  definition(decl, w) {
    if (has(w.file.root, Flag.Test)) return;
    if (decl.kind === "method" && decl.parent!.kind === "impl") standardMethod(decl, w);
    declaredAs(decl, w);
    inOtherBuild(decl, w);
  },
  file(w) {
    for (const { target, value } of has(w.file.root, Flag.Test) ? [] : w.stores) {
      const home = evaluate(w.cx, target);
      const isForeign = home?.kind === "external" && (target.kind === "instance" || DEPENDENCY.test(home.name));
      if (isForeign) handOver(w, evaluate(w.cx, value), home.name);
    }
  },
};

const COMMAND = /^github\.com\/(spf13\/cobra|urfave\/cli(\/v\d+)?)\.(Command|App)$/;

function command(site: Site, w: Wiring): void {
  const hooks = isFrom(w.cx, site.expr.callee, COMMAND) ? ["Run", "RunE", "Action"] : [];
  for (const code of hooks.flatMap((name) => argumentOf(site, undefined, name) ?? [])) {
    const isInline = sourcesOf(w.cx, code).some(({ expr }) => expr.kind === "decl" && expr.decl.kind === "lambda");
    w.entry(isInline ? site.source : code, "a command");
  }
}

export const commands: Framework = {
  name: "cobra",
  signs: { imports: /^github\.com\/(spf13\/cobra|urfave\/cli(\/v\d+)?)$/ },
  calls: [[/^(Command|App)$/, command]],
};
