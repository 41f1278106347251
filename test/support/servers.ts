// A real queue and a real S3 server, on the loopback, for as long as one test runs.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { connect, createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { onTestFinished, vi } from "vitest";
import { newFolder, writeTree } from "./project.ts";

export const until = <Result>(check: () => Result | Promise<Result>) =>
  vi.waitUntil(check, { timeout: 200_000, interval: 100 });

async function freePorts(count: number) {
  const probes = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(probes.map((probe) => once(probe, "listening")));
  const ports = probes.map((probe) => (probe.address() as AddressInfo).port);
  await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  return ports;
}

const listens = (port: number) =>
  new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(socket.end())).on("error", () => resolve(false));
  });

async function startServer(program: string, args: string[], cwd: string, port: number) {
  let server: ChildProcess;
  async function start() {
    server = spawn(program, args, { cwd, stdio: "ignore" });
    await until(() => {
      if (server.exitCode !== null) throw new Error(`${program} exited with ${server.exitCode}`);
      return listens(port);
    });
  }
  const kill = async () => void (server.kill("SIGKILL") && (await once(server, "exit")));
  onTestFinished(kill);
  await start();
  return { start, kill };
}

export async function startRedis(password: string) {
  const [port] = await freePorts(1);
  const folder = newFolder();
  const settings = { port, bind: "127.0.0.1", requirepass: password, appendonly: "yes", save: "" };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  return { ...(await startServer("redis-server", args, folder, port)), port, folder };
}

/** With the bucket `graphs`. `env` is all that a client needs. */
export async function startS3(secret: string) {
  const names = ["s3", "master", "volume", "filer"].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = await freePorts(names.length);
  const identity = { name: "test", credentials: [{ accessKey: "test", secretKey: secret }], actions: ["Admin"] };
  const folder = writeTree({ "s3.json": JSON.stringify({ identities: [identity] }) });
  const args = [
    ...["server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"],
    ...["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-volume.max=100", "-volume.minFreeSpace=0"],
    ...["-master.raftHashicorp", "-master.electionTimeout=500ms", "-master.volumeSizeLimitMB=64"],
    ...["s3", "filer"].map((part) => `-${part}.localSocket=${join(folder, part)}.sock`),
    ...names.map((name, at) => `-${name}=${ports[at]}`),
  ];
  const server = await startServer("weed", args, folder, ports[0]);
  const endpoint = `http://127.0.0.1:${ports[0]}`;
  const credentials = { accessKeyId: "test", secretAccessKey: secret };
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const client = new S3Client({ endpoint, credentials, region: "us-east-1", forcePathStyle: true });
  await vi.waitFor(() => client.send(new CreateBucketCommand({ Bucket: "graphs" })), {
    timeout: 60_000,
    interval: 500,
  });
  const env = {
    AWS_ENDPOINT_URL_S3: endpoint,
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: secret,
    AWS_REGION: "us-east-1",
    AWS_PROFILE: "",
    AWS_EC2_METADATA_DISABLED: "true",
  };
  return { ...server, env };
}
