import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { expect, onTestFinished } from "vitest";
import { digestOf } from "../../workspace/queue/queues.ts";
import { QUICK, defining, gatedGit, holds, isGone, newMachine, repositoryOf } from "../support/machines.ts";
import { connectHttp } from "../support/mcp.ts";
import { coldRows } from "../support/pipeline.ts";
import { testWith } from "../support/programs.ts";
import { commit, newFolder } from "../support/project.ts";
import { startRedis, startS3, until } from "../support/servers.ts";

const SECRET = "correct-horse-battery";

testWith(
  "Redis",
  "SeaweedFS",
  "ps",
)("a fleet publishes every repository, whatever dies on the way", async () => {
  const starting = Promise.all([startRedis(SECRET), startS3(SECRET)]);
  await sleep(200);
  const repositories = Array.from({ length: 20 }, (_, at) => ({ name: `r${at}`, url: repositoryOf(`r${at}`) }));
  const buildHere = (at: number) => coldRows({ root: repositories[at].url, stateDir: "" }, { workers: 1 });
  // While the servers start. Two repositories will change.
  const localRows = [];
  for (const at of repositories.keys()) localRows.push(at === 0 || at === 2 ? undefined : await buildHere(at));
  const [redis, s3] = await starting;
  const gate = gatedGit();
  const env = { ...s3.env, ...gate.env, BRAIN_TOKEN: "reader" };
  const store = "s3://graphs/main";
  const settings = { store, queue: `redis://:${SECRET}@127.0.0.1:${redis.port}` };
  const machines = Array.from({ length: 5 }, () =>
    newMachine({ ...settings, repositories: repositories.slice(0, 1) }, env),
  );
  const [office, spare, ...fleet] = machines;
  const workers = fleet.map((machine) => machine.start("workspace", "worker"));
  expect((await office.run()).answer).toMatchObject({ published: true, generation: 1 });

  const reader = newMachine({ store }, env);
  const server = reader.start(
    "mcp",
    "start",
    "--workspace",
    reader.file,
    "--transport",
    "streamable-http",
    "--port",
    "0",
  );
  const [url] = await until(() => /http\S+mcp/.exec(server.output.stderr));
  const { call } = await connectHttp(url, { authorization: "Bearer reader" });
  await until(async () => !(await call("locate_symbol", { name: "r0" })).error);
  const answers = [];
  let isReading = true;
  const reading = (async () => {
    for (; isReading; await sleep(250)) answers.push(await call("locate_symbol", { name: "r0" }));
  })();

  for (const machine of machines) machine.write({ ...settings, repositories });
  commit(repositories[0].url, "Add", { "more.py": "def more(): pass\n" });
  const holding = Promise.all([gate.hold("r1"), gate.hold("r2")]);
  const night = office.start("workspace", "run", ...QUICK, "--json");
  const [killed, frozen] = await holding;
  process.kill(killed.parent, "SIGKILL");
  process.kill(frozen.parent, "SIGSTOP");
  workers.push(spare.start("workspace", "worker"));
  await until(() => isGone(killed.job) && isGone(killed.git));
  commit(repositories[2].url, "Rename", defining("later"));

  await Promise.all([redis.kill(), s3.kill()]);
  expect(await reader.brain("--workspace", reader.file, "locate", "r0")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("comes from the cache"),
  });
  await Promise.all([redis.start(), s3.start()]);

  // Another worker has published the later commit. The first one, which has fetched the earlier, goes on.
  await until(() => night.output.stderr.includes("] r2: "));
  gate.release("r2");
  process.kill(frozen.parent, "SIGCONT");
  await until(() => workers.find(({ child }) => child.pid === frozen.parent).output.stderr.includes("r2: unchanged"));

  const { status, stdout, stderr } = await night.ended;
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).repositories.map(({ result }) => result)).toEqual(repositories.map(() => "complete"));
  await until(async () => !(await call("locate_symbol", { name: "later" })).error);
  isReading = false;
  await reading;
  expect(answers.filter(({ error }) => error)).toEqual([]);
  const generations = answers.map(({ generation }) => generation);
  expect(generations).toEqual(generations.toSorted((a, b) => a - b));
  for (const [at, { name }] of repositories.entries())
    expect(await reader.rowsOf(name)).toEqual(localRows[at] ?? (await buildHere(at)));

  expect([night, server, ...workers].map(({ output }) => output.stdout + output.stderr).join()).not.toContain(SECRET);
  expect(holds(redis.folder, SECRET)).toBe(false);
  expect(holds(reader.folder, SECRET)).toBe(false);
});

testWith("Redis", "ps")("scheduled runs do not overlap, and a job that fails is tried again", async () => {
  const redis = await startRedis(SECRET);
  const gate = gatedGit();
  const store = newFolder();
  const settings = {
    repositories: [{ name: "shop", url: repositoryOf("shop") }],
    store,
    queue: `redis://127.0.0.1:${redis.port}`,
  };
  const machine = newMachine(settings, { ...gate.env, BRAIN_QUEUE_PASSWORD: SECRET });
  const schedule = async (...args: string[]) => (await machine.brain("workspace", "schedule", ...args)).answer;
  const workers = [1, 2].map(() => machine.start("workspace", "worker"));
  gate.fail("shop");

  const [wrong, refused] = await Promise.all([
    schedule("61 * * * *"),
    newMachine(settings, { BRAIN_QUEUE_PASSWORD: "guess" }).run(),
  ]);
  expect(wrong.error.code).toBe("INVALID_ARGUMENT");
  expect(refused.answer.error).toMatchObject({ code: "QUEUE_FAILED", message: expect.stringContaining("WRONGPASS") });
  expect(await schedule("* * * * * *", "--timezone", "Europe/Paris", ...QUICK)).toMatchObject({
    timezone: "Europe/Paris",
  });
  const connection = { host: "127.0.0.1", port: redis.port, password: SECRET };
  const runs = new Queue("runs", { connection, prefix: `brain-${digestOf(store)}` }).on("error", () => undefined);
  onTestFinished(() => runs.close());
  await until(async () => (await runs.getCompletedCount()) >= 2);
  expect(await schedule("--remove")).toEqual({ cron: null, timezone: null, next_run: null });

  const [first, second] = (await runs.getCompleted()).sort((a, b) => a.processedOn - b.processedOn);
  expect(first.finishedOn - first.processedOn).toBeGreaterThan(2000);
  expect(second.processedOn).toBeGreaterThanOrEqual(first.finishedOn);
  expect([first, second].map(({ returnvalue }) => returnvalue.published)).toEqual([true, false]);
  expect(workers.map(({ output }) => output.stderr).join()).toMatch(/shop: attempt 1 failed.*The line is down/);
  expect(await machine.functions()).toEqual(["shop:shop"]);
});
