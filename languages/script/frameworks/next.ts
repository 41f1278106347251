/** Next.js: the app router, the pages router, and the other files that it loads. */
import { folderOf, inFolder } from "../../facts/keys.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { isCall, sourcesOf, type Term } from "../../evaluator/terms.ts";
import { firstOf } from "../../evaluator/values.ts";
import type { Code, Router, Wiring } from "../../evaluator/wiring.ts";
import { METHODS, loads, placeIn, scriptAt, serve, urlOfPath, withoutIndex } from "./file-routes.ts";
import { MOST_DEPTH, argumentsOf, exportOf, flattened, propertyOf, resultsOf, stringsOf } from "./written.ts";

const REASON = "loaded by Next.js";

const SPECIAL =
  /^(page|route|layout|template|loading|default|(global-)?(error|not-found)|forbidden|unauthorized|sitemap|robots|manifest|(apple-)?icon\d*|(opengraph|twitter)-image\d*)$/;

const OF_APP = [
  "default metadata generateMetadata viewport generateViewport generateStaticParams generateSitemaps generateImageMetadata",
  "dynamic dynamicParams revalidate fetchCache runtime preferredRegion maxDuration experimental_ppr alt size contentType config",
].join(" ");

const OF_PAGES = "default getServerSideProps getStaticProps getStaticPaths config runtime maxDuration reportWebVitals";

/** A configuration may be wrapped by plugins, as in `withMDX(config)`, and may be a function. */
function basePathIn(cx: Linker, config: Term | undefined, depth: number = 0): string | undefined {
  if (depth > MOST_DEPTH) return undefined;
  const wrapped = sourcesOf(cx, config).filter(isCall).flatMap(argumentsOf);
  return (
    stringsOf(cx, propertyOf(cx, config, "basePath"))[0] ??
    firstOf([...wrapped, ...resultsOf(cx, config)], (inner) => basePathIn(cx, inner, depth + 1))
  );
}

function defaultAt(cx: Linker, stem: string): Term | undefined {
  const file = scriptAt(cx, stem);
  return file && exportOf(cx, file, "default");
}

/** `folder` is `app` in the project, and `path` leads from there to the file. */
function appFile(w: Wiring, router: Router, folder: string, path: string): void {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (!SPECIAL.test(name) || /(^|\/)_/.test(path)) return;
  loads(w, OF_APP, REASON);
  // A folder such as `(.)photo` shows another route's page in place, and has no URL of its own.
  if (/(^|\/)\(\.+\)/.test(path)) return;
  const url = urlOfPath(folderOf(path)).replace(/%5F/gi, "_");
  if (name === "route") for (const method of METHODS) serve(w, router, method, method, url);
  if (name !== "page") return;
  const around = upward(folderOf(path)).flatMap((each): Code[] =>
    ["layout", "template"].map((part) => defaultAt(w.cx, inFolder(inFolder(folder, each), part))),
  );
  serve(w, router, "default", "GET", url, [...around, exportOf(w.cx, w.file.root, "generateMetadata")]);
}

function pagesFile(w: Wiring, router: Router, folder: string, path: string): void {
  const { cx, file } = w;
  loads(w, OF_PAGES, REASON);
  const url = urlOfPath(withoutIndex(path));
  if (/^api(\/|$)/.test(path)) return serve(w, router, "default", "ANY", url);
  const around = [
    ...["_app", "_document"].map((part) => defaultAt(cx, inFolder(folder, part))),
    ...["getServerSideProps", "getStaticProps"].map((name) => exportOf(cx, file.root, name)),
  ];
  if (!/^_(app|document|error)$/.test(path)) serve(w, router, "default", "GET", url, around);
}

/** Of each pattern of its `matcher`, only the segments that are written out narrow it. */
function middlewareFile(w: Wiring, router: Router): void {
  const { cx, file } = w;
  loads(w, "default middleware proxy config runtime", REASON);
  const patterns = flattened(cx, propertyOf(cx, exportOf(cx, file.root, "config"), "matcher"));
  const prefixes = patterns.map((each) => /^(\/[\w-]+(?=\/|$))*/.exec(stringsOf(cx, each)[0] ?? "")![0]);
  const code = firstOf(["middleware", "proxy", "default"], (name) => exportOf(cx, file.root, name));
  for (const prefix of prefixes.length > 0 ? prefixes : [""]) w.middleware(router, code, prefix);
}

const LOADED = /(?:^|\/)(app\/|pages\/|(middleware|proxy|instrumentation(-client)?|mdx-components|next\.config)\.\w+$)/;

function file(w: Wiring): void {
  const place =
    LOADED.test(w.file.path) && !/\.(d|test|spec)\.\w+$/.test(w.file.path) && placeIn(w, /^next$/, "next.config");
  if (!place) return;
  const { router, root, stem } = place;
  const [, source = "", first, path] = /^(src\/)?([^/]+)(?:\/(.*))?$/.exec(stem)!;
  const folder = inFolder(root, source + first!);
  if (path !== undefined) {
    if (first === "app") appFile(w, router, folder, path);
    else if (first === "pages") pagesFile(w, router, folder, path);
  } else if (first === "middleware" || first === "proxy") {
    middlewareFile(w, router);
  } else {
    loads(w, "default register onRequestError onRouterTransitionStart useMDXComponents", REASON);
    const base = first === "next.config" ? basePathIn(w.cx, exportOf(w.cx, w.file.root, "default")) : undefined;
    if (base) w.mount({ key: `${router.key} base` }, router, base);
  }
}

export const next: Framework = {
  name: "next",
  signs: {
    imports: /^next(\/|$)/,
    paths: /(^|\/)(app\/(.*\/)?(page|route)|pages\/(index|_app|api\/.*)|next\.config)\.m?[jt]sx?$/,
  },
  file,
};
