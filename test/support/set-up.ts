// Runs before each test file, even where several share a process and its modules.
import { afterAll } from "vitest";
import { cleanUps } from "./clean-ups.ts";
import { withholdCertificates } from "./network.ts";

withholdCertificates();
const environment = { ...process.env };

afterAll(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  for (const name of Object.keys(process.env)) if (!(name in environment)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, environment);
});
