/**
 * Templates, as a chain of events. Code that names a template sends the event of its path. That sends those of the templates
 * that it extends or includes, and one for each tag, filter and attribute in it, to which the code of that name listens.
 */
import type { CallRule } from "../../../evaluator/framework.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import {
  argumentOf,
  beside,
  isFrom,
  oneOrMany,
  receiverOf,
  termOf,
  textOf,
  textsOf,
  valuesOf,
  type Term,
} from "../../../evaluator/terms.ts";
import { declOf, firstOf, lastName } from "../../../evaluator/values.ts";
import type { Site, Wiring } from "../../../evaluator/wiring.ts";
import * as E from "../../../facts/expr.ts";
import { baseNameOf } from "../../../facts/keys.ts";
import { Lines } from "../../../facts/lines.ts";
import { Flag, HOLE, has, type Decl, type Expr } from "../../../facts/model.ts";
import { isInTests, memberNamed, outsideBases, textOfOption } from "./classes.ts";
import { RENDER, REQUEST } from "./events.ts";
import { labelOf, modelOfClass } from "./models.ts";

const RENDERS = /^django\.(shortcuts|template)\.[\w.]*(render\w*|get_template|select_template|TemplateResponse)$/;
/** One that a test writes in a string, which may use any tag or filter. */
const UNKNOWN_TEMPLATE = "a template in a string";
const FILE_NAME = /\.(html?|txt|xml|json|js|svg|md|csv|jinja2?|j2)$/;
const COMMENT = /\{#.*?#\}|\{%\s*comment\b[^]*?(\{%\s*endcomment\s*%\}|$)/g;
const TAG = /\{\{(.{0,2000}?)\}\}|\{%(.{0,2000}?)%\}/g;
const PART = /(["'])(.*?)\1|\|\s*(\w+)|(?<=\w)\.([a-z]\w*)/gi;

/** The paths that a name may mean. In a name with a part that is not known, something besides the ending must be. */
function templatesNamed(cx: Linker, name: string): string[] {
  const parts = `/templates/${name}`.split(HOLE);
  if (parts.length === 1)
    return cx.index.manifestsNamed(baseNameOf(name)).filter((path) => `/${path}`.endsWith(parts[0]!));
  if (!/\w/.test(name.replace(FILE_NAME, ""))) return [];
  const pattern = new RegExp(`${parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*")}$`);
  return cx.index.templates().filter((path) => pattern.test(`/${path}`));
}

interface Use {
  readonly event: string;
  readonly line: number;
  readonly kind: "template" | "tag" | "attribute";
}

function usesIn(cx: Linker, path: string): Use[] {
  const text = (cx.index.manifest(path) ?? "").replace(COMMENT, (comment) => comment.replace(/./g, " "));
  const lines = new Lines(text);
  return [...text.matchAll(TAG)].flatMap(({ 1: value, 2: statement, index }) => {
    const line = lines.lineAt(index);
    const [tag, first] = statement?.trim().split(/\s+/) ?? [];
    const uses: Use[] = tag && !tag.startsWith("end") ? [{ event: `tag ${tag}`, line, kind: "tag" }] : [];
    if (tag === "filter") uses.push({ event: `filter ${first}`, line, kind: "tag" });
    for (const { 2: quoted, 3: filter, 4: attribute } of (value ?? statement!).matchAll(PART)) {
      if (filter) uses.push({ event: `filter ${filter}`, line, kind: "tag" });
      else if (attribute) uses.push({ event: `attribute ${attribute}`, line, kind: "attribute" });
      else if (FILE_NAME.test(quoted!) && tag !== "static")
        for (const event of templatesNamed(cx, quoted!)) uses.push({ event, line, kind: "template" });
    }
    return uses;
  });
}

function render(w: Wiring, names: readonly string[], source?: Decl): void {
  const { cx } = w;
  const paths = new Set(names.flatMap((name) => templatesNamed(cx, name)));
  for (const path of paths) w.emit(path, source);
  relay(w, paths);
}

function relay(w: Wiring, paths: Set<string>): void {
  const { cx } = w;
  for (const path of paths) {
    if (!w.isFirst(`template ${path}`)) continue;
    for (const { event, line, kind } of cx.memo.cachedIn(cx.project, "template", path, () => usesIn(cx, path)) ?? []) {
      w.relay(path, event, { path, line }, kind === "attribute");
      if (kind === "template") paths.add(event);
    }
  }
}

const namesIn = (cx: Linker, term: Term): string[] =>
  oneOrMany(cx, term)
    .flatMap((each) => textsOf(cx, each))
    .filter((text) => FILE_NAME.test(text));

const isFileName = (expr: Expr): boolean =>
  expr.kind === "named" ? isFileName(expr.value) : expr.kind === "text" && FILE_NAME.test(expr.text);

/** The project's own functions hand a name on to Django, so any call counts that is given that of a template. */
function readCall(site: Site, w: Wiring): void {
  const { cx } = w;
  const isRendering = isFrom(cx, site.expr.callee, RENDERS);
  if (isRendering) w.emit(RENDER, undefined, true);
  if (!isRendering && (isInTests(w.file.root) || site.decorated)) return;
  const given = isRendering ? site.expr.args : site.expr.args.filter(isFileName);
  render(
    w,
    given.flatMap((arg) => namesIn(cx, beside(site, arg))),
  );
}

/** `@register.filter`, `@register.simple_tag(name="x")` or `register.filter("x", fn)`. */
function register(site: Site, w: Wiring): void {
  const { cx } = w;
  if (!isFrom(cx, receiverOf(site)?.expr, /^django\.template\.(library\.)?Library$/)) return;
  const isInclusion = site.name === "inclusion_tag";
  const name = textOf(cx, argumentOf(site, isInclusion ? undefined : 0, "name"));
  const kind = site.name === "filter" ? "filter" : "tag";
  for (const code of w.codeOf(site.decorated ?? argumentOf(site, -1))) {
    w.entry(code, `a ${kind} of templates`);
    w.listen(`${kind} ${name ?? code.name}`, code);
    w.listen(UNKNOWN_TEMPLATE, code);
    if (isInclusion) render(w, textsOf(cx, argumentOf(site, 0, "filename")), code);
  }
}

const SUFFIXES: Readonly<Record<string, string>> = {
  ListView: "_list",
  DetailView: "_detail",
  CreateView: "_form",
  UpdateView: "_form",
  DeleteView: "_confirm_delete",
  FilterView: "_filter",
};

/** A generic view that names no template takes that of its model, as `shop/book_list.html`. */
function defaultTemplates(cx: Linker, view: Decl): string[] {
  const bases = outsideBases(cx, view).map(lastName);
  if (bases.length === 0 || memberNamed(cx, view, "template_name")) return [];
  if (bases.includes("LoginView")) return ["registration/login.html"];
  const suffix = firstOf(bases, (base) => (Object.hasOwn(SUFFIXES, base) ? SUFFIXES[base] : undefined));
  const model = suffix ? declOf(modelOfClass(cx, view)) : undefined;
  if (!model) return [];
  return [
    `${labelOf(model)}/${model.name.toLowerCase()}${textOfOption(cx, view, "template_name_suffix") ?? suffix}.html`,
  ];
}

export function readForTemplates(decl: Decl, w: Wiring): void {
  const { cx } = w;
  const { kind, parent, name, params } = decl;
  if (isInTests(decl)) return;
  if (kind === "field" && /template/i.test(name)) render(w, namesIn(cx, termOf(E.decl(decl))), parent);
  if (kind === "class") render(w, defaultTemplates(cx, decl), decl);
  if (name === "get_template_names")
    render(
      w,
      valuesOf(decl).flatMap((value) => namesIn(cx, termOf(value))),
      decl,
    );
  // A template calls a method that needs no argument. Nothing tells of which class, so every namesake listens.
  if (
    kind === "method" &&
    /^[a-z]/i.test(name) &&
    params.slice(1).every((each) => has(each, Flag.Optional | Flag.Rest))
  )
    w.listen(`attribute ${name}`, decl, true);
}

/** Any request may end in a page for an error. */
export function readErrorPages(w: Wiring): void {
  const paths = ["400", "403", "403_csrf", "404", "500"].flatMap((name) => templatesNamed(w.cx, `${name}.html`));
  for (const path of paths) w.relay(REQUEST, path, { path, line: 1 }, true);
  relay(w, new Set(paths));
}

function readInline(site: Site, w: Wiring): void {
  const isTemplate = site.name === "from_string" || isFrom(w.cx, site.expr.callee, /^django\.template\./);
  if (isTemplate && isInTests(w.file.root)) w.emit(UNKNOWN_TEMPLATE, undefined, true);
}

export const templateRules: readonly CallRule[] = [
  [/^(Template|from_string)$/, readInline],
  [/^(render\w*|(get|select)_template|\w*TemplateResponse)$/, readCall],
  [/./, readCall, (_cx, { args }) => args.some(isFileName)],
  [/^(filter|tag|(simple|simple_block|inclusion)_tag)$/, register],
];
