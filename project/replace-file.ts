import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** Writes one of the user's own files, so that a failure leaves the old text whole. Keeps links and permissions. */
export function replaceFile(file: string, text: string | Uint8Array): void {
  mkdirSync(dirname(file), { recursive: true });
  if (existsSync(file)) putFile(realpathSync(file), text, statSync(file).mode);
  else putFile(file, text, 0o666);
}

/** Puts a whole new file in the place of whatever is there. A link is replaced, and not written through. */
export function putFile(file: string, text: string | Uint8Array, mode: number): void {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, text, { flag: "wx", flush: true, mode });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
