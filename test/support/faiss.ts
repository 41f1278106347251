// faiss-node's own installer needs GitHub, so the tests compile its npm package against the system's FAISS, once.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../project/installation.ts";
import { trustNetwork } from "./network.ts";

const VERSION = "0.5.1";

/** Returns the folder to put on NODE_PATH. */
export function buildFaiss(): string {
  const prefix = join(packageRoot, ".cache", `faiss-${VERSION}`);
  const modules = join(prefix, "node_modules");
  const source = join(modules, "faiss-node");
  const addon = join(source, "build", "faiss-node.node");
  if (existsSync(addon)) return modules;

  mkdirSync(prefix, { recursive: true });
  writeFileSync(join(prefix, "package.json"), "{}");
  trustNetwork();
  execFileSync("npm", ["install", "--prefix", prefix, "--ignore-scripts", "--no-audit", `faiss-node@${VERSION}`]);
  // FAISS before 1.7.4 declares this type inside a class.
  writeFileSync(join(prefix, "idx.h"), "#include <cstdint>\nnamespace faiss { using idx_t = int64_t; }\n");
  mkdirSync(join(source, "build"), { recursive: true });
  execFileSync("g++", [
    ...["-shared", "-fPIC", "-std=c++17", "-fopenmp", "-DNAPI_VERSION=6", "-include", join(prefix, "idx.h")],
    `-I${join(modules, "node-addon-api")}`,
    `-I${join(packageRoot, "node_modules", "node-api-headers", "include")}`,
    ...[join(source, "src", "faiss.cc"), "-o", `${addon}.tmp`, "-lfaiss", "-lblas", "-llapack"],
  ]);
  renameSync(`${addon}.tmp`, addon);
  return modules;
}
