/** The frameworks that find a route's handler by the place of its file and the name of its export. */
import { folderOf, inFolder } from "../../facts/keys.ts";
import type { Decl } from "../../facts/model.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { below, upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { firstOf } from "../../evaluator/values.ts";
import { EVERY_ROUTER, type Code, type Router, type Wiring } from "../../evaluator/wiring.ts";
import { asObject } from "../link/manifests.ts";
import { packageIn } from "../link/packages.ts";
import { exportOf, exportedSymbol } from "./written.ts";

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/** The file of code that has a path, whatever its extension. */
export const scriptAt = (cx: Linker, stem: string): Decl | undefined =>
  firstOf(["ts", "tsx", "js", "jsx", "mjs", "mts", "cjs"], (extension) => cx.index.file(`${stem}.${extension}`));

export interface Place {
  readonly router: Router;
  /** The application's folder. */
  readonly root: string;
  /** The file's path from there, without an extension. */
  readonly stem: string;
}

/** Where a file lies in an application: a folder with the framework's configuration, or a package that depends on it. */
export function placeIn({ cx, file }: Wiring, packages: RegExp, config?: string): Place | undefined {
  for (const root of upward(folderOf(file.path))) {
    const manifest = packageIn(cx, root);
    const needs = Object.keys({ ...asObject(manifest?.dependencies), ...asObject(manifest?.devDependencies) });
    if (needs.some((name) => packages.test(name)) || (config && scriptAt(cx, inFolder(root, config))))
      return {
        router: { key: `${packages.source} ${root}` },
        root,
        stem: below(root, file.path).replace(/\.\w+$/, ""),
      };
    if (needs.length > 0) break;
  }
  return undefined;
}

/** The URL of folders such as `(shop)/items/[id]/[...rest]`. A group in parentheses adds nothing. */
export function urlOfPath(path: string): string {
  const segments = path.split("/").filter((segment) => !/^(\(.*\)|@.*|)$/.test(segment));
  return `/${segments.join("/")}`
    .replace(/\[+\.\.\.(\w*)[^/\]]*\]+/g, "{*$1}")
    .replace(/\[\[([\w-]+)[^/\]]*\]\]/g, "{$1?}")
    .replace(/\[([\w-]+)[^/\]]*\]/g, "{$1}");
}

export const withoutIndex = (stem: string): string => stem.replace(/(^|\/)index$/, "");

/** Makes an export the handler of a route, if the file has it. */
export function serve(w: Wiring, router: Router, name: string, method: string, url: string, around: Code[] = []): void {
  const handler = exportOf(w.cx, w.file.root, name);
  const symbol = handler && exportedSymbol(w.cx, w.file.root, name);
  if (handler) w.at(symbol, () => w.route(router, { methods: [method], url, handler, middleware: around }));
}

export function loads(w: Wiring, names: string, reason: string): void {
  for (const name of names.split(" ")) {
    const symbol = exportedSymbol(w.cx, w.file.root, name);
    if (symbol?.id !== undefined) w.at(symbol, () => w.entry(symbol, reason));
  }
}

/** A file of a component is its own handler. */
const page = (w: Wiring, router: Router, url: string): void =>
  w.route(router, { methods: ["GET"], url, handler: w.file.root });

export const svelteKit: Framework = {
  name: "sveltekit",
  signs: { paths: /(^|\/)src\/routes\/(.*\/)?\+(page|server|layout)\b/ },
  file(w) {
    const place = /\/(\+|hooks\.)/.test(w.file.path) ? placeIn(w, /^@sveltejs\/kit$/) : undefined;
    if (!place) return;
    const { router, stem } = place;
    const [, folder, kind] = /^src\/routes\/(.*)\+([^/]+)$/.exec(stem) ?? [];
    const url = urlOfPath(folder ?? "");
    if (kind === "server")
      for (const name of [...METHODS, "fallback"]) serve(w, router, name, name === "fallback" ? "ANY" : name, url);
    else if (kind?.startsWith("page") && w.file.path.endsWith(".svelte")) page(w, router, url);
    else if (kind?.startsWith("page")) serve(w, router, "load", "GET", url);
    else w.middleware(router, exportOf(w.cx, w.file.root, kind ? "load" : "handle"), url);
  },
};

export const nuxt: Framework = {
  name: "nuxt",
  signs: { paths: /(^|\/)(nuxt|nitro)\.config\.\w+$/ },
  file(w) {
    const place = /(^|\/)server\//.test(w.file.path) ? placeIn(w, /^(nuxt3?|nitro(pack)?)$/, "nuxt.config") : undefined;
    const [, folder, rest = "", method = "ANY"] =
      /^(?:src\/)?server\/(\w+)\/(.*?)(?:\.(get|post|put|patch|delete|head|options))?$/.exec(place?.stem ?? "") ?? [];
    if (folder === "api" || folder === "routes")
      serve(w, place!.router, "default", method, urlOfPath(withoutIndex(folder === "api" ? `api/${rest}` : rest)));
    else if (folder === "middleware") w.middleware(EVERY_ROUTER, exportOf(w.cx, w.file.root, "default"));
  },
};

export const astro: Framework = {
  name: "astro",
  signs: { imports: /^astro(\/config|:middleware)?$/ },
  file(w) {
    const place = /src\/(pages\/|middleware)/.test(w.file.path) ? placeIn(w, /^astro$/) : undefined;
    if (!place || place.stem.includes("/_")) return;
    const { router, stem } = place;
    if (!stem.startsWith("src/pages/")) return w.middleware(router, exportOf(w.cx, w.file.root, "onRequest"));
    const url = urlOfPath(withoutIndex(below("src/pages", stem)));
    if (w.file.path.endsWith(".astro")) page(w, router, url);
    else for (const name of [...METHODS, "ALL"]) serve(w, router, name, name === "ALL" ? "ANY" : name, url);
  },
};

/** The URL of a name such as `_auth.users.$id_.edit`, in which a dot is a slash. */
function urlOfFlatName(name: string): string {
  const segments = name.split(/\.(?![^[]*\])/).filter((segment) => !segment.startsWith("_"));
  const spelled = segments.map((segment) =>
    segment
      .replace(/_$/, "")
      .replace(/^\(\$(\w+)\)$/, "{$1?}")
      .replace(/^\$$/, "{*}")
      .replace(/^\$(\w+)/, "{$1}")
      .replace(/[[\]]/g, ""),
  );
  return `/${spelled.join("/")}`;
}

export const remix: Framework = {
  name: "remix",
  signs: { imports: /^@(remix-run\/(react|node|cloudflare|dev)|react-router\/fs-routes)\b/ },
  file(w) {
    if (!/(^|\/)app\/routes\//.test(w.file.path)) return;
    const place = placeIn(w, /^@(remix-run\/(react|dev)|react-router\/fs-routes)$/);
    const name = /^app\/routes\/([^/]+)(\/route)?$/.exec(place?.stem ?? "")?.[1];
    if (name === undefined) return;
    const url = urlOfFlatName(name);
    if (!/(^|\.)_(?!index$)[^.]*$/.test(name))
      for (const part of ["loader", "default"]) serve(w, place!.router, part, "GET", url);
    serve(w, place!.router, "action", "POST", url);
  },
};
