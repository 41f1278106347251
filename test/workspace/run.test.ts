import { once } from "node:events";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listGenerations } from "../../schema/generation.ts";
import { placeIn } from "../../workspace/places.ts";
import { defining, filesBelow, gatedGit, holds, isGone, newMachine, repositoryOf } from "../support/machines.ts";
import { connectHttp } from "../support/mcp.ts";
import { testWith } from "../support/programs.ts";
import { commit, git, runBrain, writeTree } from "../support/project.ts";
import { until } from "../support/servers.ts";

const resultsOf = ({ answer }) =>
  answer.repositories.map(({ name, result, changed }) => `${name} ${result} ${changed}`);

testWith("ps")("a run indexes what changed, and a repository's trouble costs only itself", async () => {
  const guarded = { ".brain/config.yaml": "project: { exclude: [other.py] }\nwiki: { cookie_file: /cookies }\n" };
  const [shop, billing, slow] = [repositoryOf("shop"), repositoryOf("billing", "old", guarded), repositoryOf("slow")];
  git(billing, "switch", "--quiet", "--create", "next");
  commit(billing, "Rename", defining("bill"));
  git(billing, "switch", "--quiet", "main");
  const asksForPassword = createServer((_, response) => response.writeHead(401, { "WWW-Authenticate": "Basic" }).end());
  await once(asksForPassword.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void asksForPassword.close());
  const repositories = [
    { name: "shop", path: shop },
    { name: "billing", url: billing, branch: "next" },
    { name: "slow", url: `file://${slow}` },
  ];
  const locked = {
    name: "locked",
    url: `http://hunter2@127.0.0.1:${(asksForPassword.address() as AddressInfo).port}/a`,
  };
  const gate = gatedGit();
  const machine = newMachine(
    { repositories: [...repositories, locked] },
    { ...gate.env, no_proxy: "*", GIT_ASKPASS: "" },
  );
  const before = filesBelow(shop);

  const first = await machine.run();
  expect(resultsOf(first)).toEqual([
    "shop complete true",
    "billing complete true",
    "slow complete true",
    "locked failed false",
  ]);
  expect(first.status).toBe(1);
  expect(first.stderr).toMatch(/\[\d\/4\] locked: failed.*prompts disabled/);
  expect(first.stderr).toMatch(/billing: .*wiki.cookie_file is ignored/);
  expect(first.stdout + first.stderr).not.toContain("hunter2");
  expect(holds(join(machine.folder, ".brain"), "hunter2")).toBe(false);
  expect(await machine.functions()).toEqual(["billing:bill", "shop:shop", "slow:slow"]);
  expect((await machine.rowsOf("billing")).filter((row) => /^symbols .*other\.py/.test(row))).toEqual([]);
  expect(filesBelow(shop)).toEqual(before);
  expect(runBrain(machine.folder, ["locate", "shop"]).stderr).toContain("pass --workspace brain-workspace.yaml");

  // One vanishes, one's process is killed, and one goes on.
  machine.write({ repositories });
  renameSync(shop, `${shop}.away`);
  commit(slow, "Rename", defining("slower"));
  git(billing, "switch", "--quiet", "next");
  commit(billing, "Rename", defining("charge"));
  const [second] = await Promise.all([
    machine.run(),
    gate.hold("slow").then(({ job }) => process.kill(job, "SIGKILL")),
  ]);
  expect(resultsOf(second)).toEqual(["shop missing false", "billing complete true", "slow failed false"]);
  expect(await machine.functions()).toEqual(["billing:charge", "shop:shop", "slow:slow"]);
  expect(machine.repositories().shop).toMatchObject({ root: null, detail: `There is no folder ${shop}.` });

  // One hangs, and the others leave.
  // On a slow machine, the limit may come before the job has got as far as hanging.
  gate.arm("slow");
  for (let limit = 1; !gate.held("slow"); limit *= 3) {
    machine.write({ repositories: [repositories[2]], timeout_seconds: limit });
    expect((await machine.run()).answer.repositories[0].detail).toContain(`time limit of ${limit} s`);
  }
  await until(() => isGone(gate.held("slow").git) && isGone(gate.held("slow").job));
  expect(await machine.functions()).toEqual(["slow:slow"]);
  for (const kind of ["checkouts", "graphs"]) expect(existsSync(placeIn(machine.project, kind, "billing"))).toBe(false);
  expect(listGenerations(machine.project.stateDir).filter((generation) => generation < 3)).toEqual([]);

  machine.write({ repositories: [repositories[2]] });
  expect(await machine.run()).toMatchObject({ status: 0, answer: { published: true, graph_status: "complete" } });
  expect(await machine.functions()).toEqual(["slow:slower"]);
  expect((await machine.run()).answer).toMatchObject({ published: false });
});

test("one server builds two workspaces, keeps them fresh, and keeps them apart", async () => {
  const [shop, vault] = [writeTree(defining("sell")), writeTree(defining("hoard"))];
  const env = { BRAIN_TOKEN: "shared", BRAIN_TOKEN_SALES: "for-sales" };
  const sales = newMachine({ repositories: [{ name: "shop", path: shop }] }, env, "sales.yaml");
  const secret = newMachine({ repositories: [{ name: "vault", path: vault }] }, {}, "secret.yaml");
  const both = ["--workspace", sales.file, "--workspace", secret.file];
  const { output } = sales.start("serve", "--transport", "streamable-http", "--port", "0", ...both);
  const [, home, token] = await until(() => /(http\S+)\/secret\/mcp\nBearer token: (\S+)/.exec(output.stderr));
  const bearer = (value: string) => ({ authorization: `Bearer ${value}` });
  const [one, other] = [
    await connectHttp(`${home}/sales/mcp`, bearer("for-sales")),
    await connectHttp(`${home}/mcp`, bearer(token)),
  ];
  const knows = async ({ call }, name: string) => !(await call("locate_symbol", { name })).error;

  await until(async () => (await knows(one, "sell")) && knows(other, "hoard"));
  expect([await knows(one, "hoard"), await knows(other, "sell")]).toEqual([false, false]);
  const post = async (path: string, headers: object) => (await fetch(home + path, { method: "POST", headers })).status;
  expect(await post("/secret/mcp", bearer("for-sales"))).toBe(401);
  expect(await post("/sales/mcp", bearer(token))).toBe(401);
  expect(await post("/mcp", bearer("shared"))).toBe(401);
  const segment = filesBelow(join(secret.project.stateDir, "segments")).find((file) => file.endsWith(".parquet"));
  const sources = [`read_parquet('${segment}')`, `read_text('${vault}/main.py')`, `glob('${secret.folder}/**')`];
  for (const source of sources)
    expect((await one.call("run_sql", { query: `FROM ${source}` })).error.message).toContain("Permission Error");
  expect((await one.call("run_sql", { query: "SELECT DISTINCT repository FROM contents" })).rows).toEqual([
    { repository: "shop" },
  ]);
  for (const target of [join(vault, "main.py"), `shop:${relative(shop, vault)}/main.py`])
    expect((await one.call("get_content", { target, source: "file" })).error.code).toMatch(
      /NOT_FOUND|INVALID_ARGUMENT/,
    );

  writeTree(defining("refund"), shop);
  await until(() => knows(one, "refund"));
  const settings = JSON.parse(readFileSync(secret.file, "utf8"));
  secret.write({ repositories: [...settings.repositories, { name: "added", path: shop }] });
  await other.call("refresh_graph");
  expect(await knows(other, "refund")).toBe(true);
});
