/** Inputs that several queries share. */
import { z } from "zod";

export const shortText = z.string().max(4096);

export const target = shortText.describe("A name, Class.method, path:line, an id, or a route such as POST /login.");

export const anyTarget = shortText.describe(
  "A symbol (name, Class.method, path:line or id), a route, a file or a module.",
);

export const projectPath = shortText.describe("A file's path, relative to the project.");

export const namesakePath = shortText.optional().describe("A file or folder, to tell namesakes apart.");

export const count = (most: number): z.ZodNumber => z.number().int().min(1).max(most);
