import type { Config } from "./config-schema.ts";

const MEBIBYTE = 1024 * 1024;

/** The transformer from which the static model is made that an empty `search.model` stands for. */
export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";

/** Kept apart from the schema, so that a project without a configuration file loads neither zod nor yaml. */
export const DEFAULT_CONFIG: Config = {
  project: {
    name: "",
    languages: [],
    extensions: {},
    include: [],
    exclude: [
      "node_modules",
      "__pycache__",
      "venv",
      "site-packages",
      "vendor/",
      "build/",
      "dist/",
      "target/",
      "*.generated.*",
      // eslint-disable-next-line languages/language-free -- a default that users see and replace
      "*.min.js",
    ],
    max_file_bytes: 16 * MEBIBYTE,
    encoding: "",
  },
  parsing: { semantic_backend: "auto" },
  search: { strategy: "hybrid", index_body: true, model: "", model_precision: "int8" },
  graph: {
    profile: "full",
    node_types: [],
    public_api: {
      include_public_methods: true,
      include_tests: false,
      include_support_types: true,
      include_module_dependencies: true,
    },
  },
  documents: {
    stored_content: {
      include: [],
      exclude: [],
      max_file_bytes: 2 * MEBIBYTE,
      max_total_bytes: 32 * MEBIBYTE,
      on_limit: "error",
    },
  },
  history: { max_commits: 10_000 },
  tests: { command: "" },
  rules: [],
  watcher: { enabled: true, debounce_seconds: 1, observer_type: "auto", reconcile_interval_seconds: 300 },
  generations: { keep: 5 },
  wiki: {
    enabled: false,
    cookie_file: "",
    output_dir: "docs/wiki",
    include_refs: false,
    include_children: false,
    hosts: ["wiki.huawei.com"],
  },
};
