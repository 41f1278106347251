/** The process that does jobs, one at a time. It goes when its parent does, and takes git with it. */
import { removeTemporaryFolders } from "../../project/temporary.ts";
import { BrainError, messageOf, type ErrorCode } from "../../schema/errors.ts";
import { withoutCredentials } from "../names.ts";
import { preparePlaces } from "../places.ts";
import { gather, type GatherJob, type Gathered } from "./gather.ts";
import { indexRepository, type IndexJob, type Indexing, type Tell } from "./index-repository.ts";

export type Job = ({ readonly kind: "index" } & IndexJob) | ({ readonly kind: "gather" } & GatherJob);

export type Message =
  | { readonly news: Parameters<Tell>[0] }
  | { readonly done: Indexing | Gathered; readonly residentBytes: number }
  | { readonly error: { readonly code: ErrorCode; readonly message: string } };

const send = (message: Message): void => void process.send!(message, () => undefined);

async function serve(job: Job): Promise<void> {
  try {
    await preparePlaces(job.workspace);
    const done = await (job.kind === "index" ? indexRepository(job, (news) => send({ news })) : gather(job));
    send({ done, residentBytes: process.memoryUsage.rss() });
  } catch (error) {
    const code = error instanceof BrainError ? error.code : "PIPELINE_FAILED";
    send({ error: { code, message: withoutCredentials(messageOf(error)).replace(/\s*\n\s*/g, " ") } });
  }
}

export function serveJobs(): void {
  if (!process.send) throw new BrainError("INVALID_ARGUMENT", "Only `brain workspace` starts this command.");
  const end = (): void => {
    removeTemporaryFolders();
    process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL");
  };
  if (!process.connected) end();
  process.on("disconnect", end).on("message", (job: Job) => void serve(job));
}
