// Installs the packed tarball, or the given package specifier, outside the checkout, and runs the main job with it.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const MOST_MEGABYTES = 300;

const folder = mkdtempSync(join(tmpdir(), "brain-package-"));
const run = (command, args, cwd = folder) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

try {
  // It is built already, and building again would take dist/ from under whatever else runs.
  const pack = () => {
    run("npm", ["pack", "--ignore-scripts", "--loglevel=warn", "--pack-destination", folder], process.cwd());
    return readdirSync(folder)[0];
  };
  const specifier = process.argv[2] ?? join(folder, pack());
  writeFileSync(join(folder, "package.json"), "{}");
  run("npm", [
    "install",
    "--ignore-scripts",
    "--strict-peer-deps",
    "--no-audit",
    "--no-fund",
    "--prefer-offline",
    specifier,
  ]);

  const megabytes = Number.parseInt(run("du", ["-sm", "node_modules"]));
  assert.ok(megabytes <= MOST_MEGABYTES, `The installed package takes ${megabytes} MB.`);

  const project = join(folder, "project");
  mkdirSync(project);
  writeFileSync(join(project, "a.py"), "def greet(): pass\n");
  writeFileSync(join(project, "b.py"), "from a import greet\ndef main(): greet()\n");
  writeFileSync(join(project, "README.md"), "# Greeter\n\nCall `greet()`.\n");
  const brain = (...args) =>
    JSON.parse(run(join(folder, "node_modules", ".bin", "brain"), [...args, "--json", "--quiet"], project));
  assert.equal(brain("pipeline", "run", "--skip", "embed").graph_status, "complete");
  assert.deepEqual(
    brain("calls", "greet").callers.map(({ name }) => name),
    ["main"],
  );
  const ui = spawn(join(folder, "node_modules", ".bin", "brain"), ["ui", "--port", "0", "--no-open", "--quiet"], {
    cwd: project,
    env: { ...process.env, BRAIN_TOKEN: "trial", HF_HUB_OFFLINE: "1" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const address = String((await once(ui.stdout, "data"))[0]);
    const [, script] = /src="([^"]+)"/.exec(await (await fetch(address)).text());
    assert.equal((await fetch(new URL(script, address))).status, 200);
  } finally {
    ui.kill();
    await once(ui, "exit");
  }
  const hasCompiler = process.platform !== "win32" && spawnSync(process.env.CC || "cc", ["--version"]).status === 0;
  const { parser } = brain("info");
  assert.equal(parser, hasCompiler ? "addon" : "wasm");
  console.log(`The installed package works, takes ${megabytes} MB, and parses through: ${parser}.`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
