/** A bundle of its own, loaded only where a queue is used. */
export { Queue, UnrecoverableError, Worker } from "bullmq";
