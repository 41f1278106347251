/** A store in a folder that several machines mount. It needs hard links, and no locks. */
import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { link, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { entriesOf, entryAt } from "../../schema/entry.ts";
import { syncFolder } from "../durable.ts";
import type { Listed, Objects } from "./objects.ts";

/** The folder's group may share it, as far as the umask lets it. */
const MODES = { folder: 0o770, file: 0o660 };

export function folderObjects(root: string): Objects {
  const list = (prefix: string): Listed[] =>
    entriesOf(join(root, prefix)).flatMap((entry) => {
      const key = prefix + entry.name;
      if (entry.isDirectory()) return list(`${key}/`);
      return entry.isFile() ? [{ key, stamp: String(entryAt(join(root, key))?.mtimeNs) }] : [];
    });

  async function write(key: string, content: string | Readable, put: typeof link): Promise<void> {
    const file = join(root, key);
    const draft = `${file}.${randomUUID()}.tmp`;
    await mkdir(dirname(file), { recursive: true, mode: MODES.folder });
    try {
      await writeFile(draft, content, { flag: "wx", flush: true, mode: MODES.file });
      await put(draft, file);
    } finally {
      await rm(draft, { force: true });
    }
    await syncFolder(dirname(file));
  }

  const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? "";
  return {
    list: async (prefix) => list(prefix),
    open: async (key) => (entryAt(join(root, key))?.isFile() ? createReadStream(join(root, key)) : undefined),
    upload: (key, file) => write(key, createReadStream(file), rename),
    create: (key, text) =>
      write(key, text, link).then(
        () => true,
        (error: unknown) => (codeOf(error) === "EEXIST" ? false : Promise.reject(error)),
      ),
    remove: (key) => rm(join(root, key), { force: true }),
    isPassing: (error) => ["ENOENT", "ESTALE", "EIO"].includes(codeOf(error)),
  };
}
