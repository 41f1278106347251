/** A store in S3, or in a server that speaks its protocol. It is a bundle of its own, loaded only where one is used. */
import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  type S3ServiceException,
} from "@aws-sdk/client-s3";
import type { Listed, Objects } from "./objects.ts";

const statusOf = (error: unknown): number | undefined => (error as S3ServiceException).$metadata?.httpStatusCode;
const nameOf = (error: unknown): string => (error as Error).name;

/** A request fails if the server is silent for `silenceMs`. */
export function s3Objects(address: string, silenceMs: number): Objects {
  const [Bucket, ...steps] = address.slice("s3://".length).split("/").filter(Boolean);
  const base = steps.map((step) => `${step}/`).join("");
  const { env } = process;
  // The bundle holds one release of the client, so what later ones will need is nothing to the user.
  env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const hasEndpoint = Boolean(env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL);
  const client = new S3Client({
    ...(!env.AWS_PROFILE && { region: env.AWS_REGION || env.AWS_DEFAULT_REGION || "us-east-1" }),
    followRegionRedirects: true,
    forcePathStyle: hasEndpoint,
    // The client cannot send a stream twice, so the store tries again itself. It also has checksums of its own.
    maxAttempts: 1,
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    requestHandler: { connectionTimeout: silenceMs, socketTimeout: silenceMs },
    logger: { debug() {}, info() {}, warn() {}, error() {} },
  });
  const at = (key: string): { Bucket: string | undefined; Key: string } => ({ Bucket, Key: base + key });
  return {
    async list(prefix) {
      const listed: Listed[] = [];
      let ContinuationToken: string | undefined;
      do {
        const page = await client.send(new ListObjectsV2Command({ Bucket, Prefix: base + prefix, ContinuationToken }));
        for (const { Key, ETag } of page.Contents ?? [])
          listed.push({ key: Key!.slice(base.length), stamp: ETag ?? "" });
        ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
      } while (ContinuationToken);
      return listed;
    },
    open: (key) =>
      client.send(new GetObjectCommand(at(key))).then(
        ({ Body }) => Body as Readable,
        (error: unknown) => (nameOf(error) === "NoSuchKey" ? undefined : Promise.reject(error)),
      ),
    async upload(key, file, bytes) {
      const Body = createReadStream(file);
      await client.send(new PutObjectCommand({ ...at(key), Body, ContentLength: bytes })).finally(() => Body.destroy());
    },
    create: (key, text) =>
      client.send(new PutObjectCommand({ ...at(key), Body: text, IfNoneMatch: "*" })).then(
        () => true,
        (error: unknown) => (statusOf(error) === 412 ? false : Promise.reject(error)),
      ),
    remove: async (key) => void (await client.send(new DeleteObjectCommand(at(key)))),
    isPassing(error) {
      const status = statusOf(error) ?? 500;
      return nameOf(error) !== "CredentialsProviderError" && (status >= 500 || [200, 408, 409, 429].includes(status));
    },
  };
}
