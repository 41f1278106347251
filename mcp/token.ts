/** The secret that a client of the HTTP server must send. It is kept outside the project, where no clone can plant one. */
import { hash, randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { userFolder } from "../project/installation.ts";
import { realPlace } from "../project/real-place.ts";
import { pathInside, type Project } from "../project/root.ts";
import { BrainError, messageOf } from "../schema/errors.ts";

export const TOKEN_VARIABLE = "BRAIN_TOKEN";

export interface Token {
  readonly value: string;
  /** Undefined if it comes from the environment. */
  readonly file: string | undefined;
  readonly variable: string;
}

const TOKEN_BYTES = 32;
const KEPT_TOKEN = /^[\w-]{43}$/;

/** Of several servers that start at once, the first to link its file gives the token to all. */
function create(file: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, `${randomBytes(TOKEN_BYTES).toString("base64url")}\n`, { mode: 0o600, flush: true });
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

function readKept({ root }: Project, file: string): string {
  if (existsSync(join(root, ".git")) && pathInside(root, realPlace(file)) !== undefined) {
    throw new Error("it would lie in the repository; set XDG_STATE_HOME to a folder outside");
  }
  if (!existsSync(file)) create(file);
  const stats = lstatSync(file);
  const isPrivate = !process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0);
  if (!stats.isFile() || !isPrivate) throw new Error("it is not private to you; delete it to get a new token");
  const value = readFileSync(file, "utf8").trim();
  if (!KEPT_TOKEN.test(value)) throw new Error("it is damaged; delete it to get a new token");
  return value;
}

/** The variable's value, or else this graph's own token, which is made on first use. */
export function tokenFor(project: Project, variable: string = TOKEN_VARIABLE): Token {
  const given = process.env[variable]?.trim();
  if (given) return { value: given, file: undefined, variable };
  const file = join(userFolder("state"), "tokens", hash("sha256", project.stateDir).slice(0, 32));
  try {
    return { value: readKept(project, file), file, variable };
  } catch (error) {
    throw new BrainError(
      "CONFIG_INVALID",
      `Cannot keep the server's token in ${file}: ${messageOf(error)}. Or set ${variable} to a secret of your own.`,
    );
  }
}
