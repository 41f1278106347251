/** A team's system, made of copies. Each copy also has a package of its own, which calls that of an earlier one. */
import { hash } from "node:crypto";
import { appendFileSync, cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { run } from "./corpus.ts";

export interface Copy {
  readonly name: string;
  readonly root: string;
}

/** Each package is used by so many others. */
const USERS = 8;

/** A word that no other copy has. */
const nameOf = (place: number): string =>
  `svc${[...hash("sha1", String(place), "buffer").subarray(0, 6)].map((byte) => "bcdfghjklmnpqrtvwxz"[byte % 19]).join("")}`;

export const functionOf = ({ name }: Copy): string => `serve_${name}`;

function commitAll(root: string): void {
  const settings = ["user.name=bench", "user.email=bench@example.com", "commit.gpgsign=false", "gc.auto=0"];
  run(root, "git", "add", "--all");
  run(root, "git", ...settings.flatMap((each) => ["-c", each]), "commit", "--quiet", "--no-verify", "--message=Edit");
}

function addPackage(copy: Copy, used: Copy | undefined): void {
  const folder = join(copy.root, "service");
  mkdirSync(join(folder, copy.name), { recursive: true });
  const dependencies = JSON.stringify(used ? [used.name] : []);
  writeFileSync(join(folder, "pyproject.toml"), `[project]\nname = "${copy.name}"\ndependencies = ${dependencies}\n`);
  const [head, body] = used ? [`from ${used.name} import ${functionOf(used)}\n\n`, `${functionOf(used)}()`] : ["", "0"];
  writeFileSync(join(folder, copy.name, "__init__.py"), `${head}def ${functionOf(copy)}():\n    return ${body}\n`);
}

/** The originals take turns. Copies that lie in the folder already are kept. */
export function makeCopies(originals: readonly string[], count: number, folder: string): Copy[] {
  const copies = Array.from({ length: count }, (_, at) => ({ name: nameOf(at), root: join(folder, nameOf(at)) }));
  const draft = join(folder, "draft");
  const isCopied = (path: string): boolean => ![".git", ".brain", "node_modules"].includes(basename(path));
  for (const [at, { name, root }] of copies.entries()) {
    if (existsSync(root)) continue;
    rmSync(draft, { recursive: true, force: true });
    cpSync(originals[at % originals.length]!, draft, { recursive: true, verbatimSymlinks: true, filter: isCopied });
    addPackage({ name, root: draft }, copies[Math.floor((at - 1) / USERS)]);
    run(draft, "git", "init", "--quiet");
    commitAll(draft);
    renameSync(draft, root);
  }
  return copies;
}

/** Commits a new function, which changes the package's outline, so that its users are linked again. */
export function editCopy({ name, root }: Copy): void {
  appendFileSync(join(root, "service", name, "__init__.py"), `\ndef added_${Date.now()}(): pass\n`);
  commitAll(root);
}
