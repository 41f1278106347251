import { existsSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { TOOLS } from "../../query/list.ts";
import { install, type InstallOptions } from "../../mcp/install/install.ts";
import { commandScript } from "../../project/installation.ts";
import { findProject } from "../../project/root.ts";
import { newFolder, runBrain, writeTree, type Tree } from "../support/project.ts";

const bin = newFolder();
symlinkSync(commandScript, join(bin, "brain"));
beforeEach(() => void vi.stubEnv("PATH", bin));
afterEach(() => vi.unstubAllEnvs());

const repository = (tree: Tree = {}) => writeTree({ ".git/HEAD": "", ...tree });
const run = (root: string, options: Partial<InstallOptions> = {}) =>
  install(findProject({ project: root }), { host: "claude", ...options });
const read = (root: string, path: string) => readFileSync(join(root, path), "utf8");

const inWorkspace = { type: "stdio", command: "brain", args: ["serve", "--project", "${workspaceFolder}"] };

test.each([
  ["claude", ".mcp.json", { mcpServers: { brain: { type: "stdio", command: "brain", args: ["serve"] } } }],
  ["cursor", ".cursor/mcp.json", { mcpServers: { brain: inWorkspace } }],
  ["vscode", ".vscode/mcp.json", { servers: { brain: inWorkspace } }],
  ["opencode", "opencode.json", { mcp: { brain: { type: "local", command: ["brain", "serve"] } } }],
  [
    "codex",
    ".codex/config.toml",
    { mcp_servers: { brain: expect.objectContaining({ command: "brain", args: ["serve"] }) } },
  ],
] as const)("%s gets its entry in %s, once", (host, path, expected) => {
  const root = repository();
  expect(run(root, { host }).files).toEqual([{ path, action: "create" }]);
  expect((host === "codex" ? parseToml : JSON.parse)(read(root, path))).toEqual(expected);
  expect(run(root, { host }).files).toEqual([{ path, action: "keep" }]);
  expect(readdirSync(root)).toHaveLength(2);
});

test("Gemini CLI, Copilot CLI and Windsurf get their own forms, for either transport", () => {
  const root = writeTree({ ".git/HEAD": "" });
  const entryOf = (host: string, file: string | undefined, ...flags: string[]) => {
    const { stdout } = runBrain(root, ["mcp", "install", "--host", host, ...flags]);
    return JSON.parse(file ? readFileSync(join(root, file), "utf8") : stdout).mcpServers.brain;
  };
  const url = "https://brain.example/mcp";
  expect(entryOf("gemini", ".gemini/settings.json").args.at(-1)).toBe("serve");
  expect(entryOf("gemini", ".gemini/settings.json", "--url", url)).toEqual({
    httpUrl: url,
    headers: { Authorization: "Bearer ${BRAIN_TOKEN}" },
  });
  expect(Object.keys(entryOf("gemini", ".gemini/settings.json"))).toEqual(["command", "args"]);
  expect(entryOf("copilot", ".mcp.json").type).toBe("stdio");
  expect(entryOf("windsurf", undefined, "--url", url)).toEqual({
    serverUrl: url,
    headers: { Authorization: "Bearer ${env:BRAIN_TOKEN}" },
  });
});

test("Cline's entry and a dry run are printed, and nothing is written", () => {
  const root = repository();
  const cline = runBrain(root, ["mcp", "install", "--host", "cline", "--read-only"]);
  expect(JSON.parse(cline.stdout).mcpServers.brain.args).toEqual(["mcp", "start", "--project", root]);
  const dry = runBrain(root, ["mcp", "install", "--dry-run", "--skill"]);
  expect(JSON.parse(dry.stdout).mcpServers.brain.command).toBe("brain");
  expect(dry.stderr).toBe("Would create .mcp.json\nWould create .claude/skills/brain/SKILL.md\n");
  expect(readdirSync(root)).toEqual([".git"]);
});

test("the entry for a workspace goes into the project at hand, and names the workspace's file", () => {
  const folder = writeTree({ "shop/.git/HEAD": "", "team/w.yaml": "store: s3://graphs" });
  const [root, workspace] = [join(folder, "shop"), join(folder, "team/w.yaml")];
  expect(runBrain(root, ["mcp", "install", "--workspace", workspace]).status).toBe(0);
  expect(JSON.parse(read(root, ".mcp.json")).mcpServers.brain.args).toEqual(["serve", "--workspace", workspace]);
  expect(run(root, { host: "vscode", workspace }).entry.args).toContain("${workspaceFolder}/../team/w.yaml");
  expect(run(root, { host: "codex", workspace }).entry.env_vars).toContain("AWS_ACCESS_KEY_ID");
  expect(run(root, { workspace, url: "http://127.0.0.1:1/mcp" }).next_step).toMatch(/w\.yaml'? mcp token/);
});

test("without brain on the PATH or a marked root, the entry holds full paths", () => {
  vi.stubEnv("PATH", "");
  const root = newFolder();
  expect(run(root).entry).toMatchObject({
    command: process.execPath,
    args: [commandScript, "serve", "--project", root],
  });
});

test("other servers, comments, tabs and CRLF stay in JSON", () => {
  const lines = ["{", "\t// ours", '\t"mcp": {', '\t\t"db": {', '\t\t\t"url": "x" // local', "\t\t},", "\t},", "}", ""];
  const root = repository({ "opencode.jsonc": `\ufeff${lines.join("\r\n")}` });
  run(root, { host: "opencode" });
  const after = read(root, "opencode.jsonc").split("\r\n");
  expect(after.slice(0, 7)).toEqual([...lines.slice(0, 6), '\t\t"brain": {']);
  expect(Object.keys(parseJson(after.join("\n")).mcp)).toEqual(["db", "brain"]);
});

test("the user's own flags and fields stay in the entry", () => {
  const brain = { command: "brain", args: ["serve", "--tools", "core"], env: { A: "1" } };
  const root = repository({ ".mcp.json": JSON.stringify({ mcpServers: { brain } }) });
  expect(run(root).files[0]!.action).toBe("keep");
  run(root, { readOnly: true });
  expect(JSON.parse(read(root, ".mcp.json")).mcpServers.brain).toMatchObject({
    args: ["mcp", "start"],
    env: brain.env,
  });
});

const codexEntry = (root: string) => parseToml(read(root, ".codex/config.toml")).mcp_servers.brain;

test("only the command changes in TOML", () => {
  const root = repository();
  const { cwd, env_vars } = run(root, { host: "codex" }).entry;
  const file = (statements: string) =>
    `# ours\n[mcp_servers.brain] # graph\n${statements} # fast\n\nenabled = true\ncwd = '${cwd}'\n` +
    `env_vars = ${JSON.stringify(env_vars)}\n\n[mcp_servers.db]\nargs = ["]"]\n`;
  writeTree({ ".codex/config.toml": file(`command = 'old'\nargs = [\n  "serve", # ]\n]`) }, root);
  run(root, { host: "codex", readOnly: true });
  expect(read(root, ".codex/config.toml")).toBe(file('command = "brain"\nargs = ["mcp","start"]'));
});

test("Codex is told the folder and the variables, also in an entry that lacks them", () => {
  const entry = 'command = "brain"\nargs = ["serve", "--tools", "core"]\nenv_vars = ["MINE", { name = "X" }]';
  const root = repository({ ".codex/config.toml": `[mcp_servers.brain]\n${entry}\n` });
  run(root, { host: "codex" });
  expect(codexEntry(root)).toEqual({
    command: "brain",
    args: ["serve", "--tools", "core"],
    cwd: root,
    env_vars: expect.arrayContaining(["MINE", { name: "X" }, "HF_HOME", "HF_HUB_OFFLINE", "CONFLUENCE_TOKEN"]),
  });
  expect(run(root, { host: "codex" }).files[0].action).toBe("keep");
});

const url = "http://127.0.0.1:8000/mcp";
const bearer = (reference: string) => ({ url, headers: { Authorization: `Bearer ${reference}` } });

test.each([
  ["claude", { type: "http", ...bearer("${BRAIN_TOKEN}") }],
  ["cursor", bearer("${env:BRAIN_TOKEN}")],
  ["vscode", { type: "http", ...bearer("${env:BRAIN_TOKEN}") }],
  ["opencode", { type: "remote", oauth: false, ...bearer("{env:BRAIN_TOKEN}") }],
  ["codex", { url, bearer_token_env_var: "BRAIN_TOKEN" }],
] as const)("%s goes from stdio to HTTP and back, and its file never holds the token", (host, expected) => {
  vi.stubEnv("BRAIN_TOKEN", "s3cret");
  const root = repository();
  const { entry, files } = run(root, { host });
  const written = () => Object.values((host === "codex" ? parseToml : JSON.parse)(read(root, files[0].path)))[0].brain;
  const { stderr } = runBrain(root, ["mcp", "install", "--host", host, "--transport", "streamable-http"]);
  expect(stderr).toContain("brain mcp token");
  expect(written()).toEqual(expected);
  expect(run(root, { host, url }).files[0].action).toBe("keep");
  run(root, { host });
  expect(written()).toEqual(entry);
});

test.each(["ftp://a/mcp", "localhost", "https://me:s3cret@a/mcp", "https://a/mcp?token=s3cret"])(
  "--url %s is refused",
  (address) => {
    const root = repository();
    expect(runBrain(root, ["mcp", "install", "--url", address]).status).toBe(2);
    expect(readdirSync(root)).toEqual([".git"]);
  },
);

test.each([
  ["claude", ".mcp.json", '{\n  "mcpServers": {\n    oops\n', "on line 3"],
  ["claude", ".mcp.json", "[]", 'an object under "mcpServers"'],
  ["claude", ".mcp.json", '{ "mcpServers": { "brain": { "url": "x" } } }', "not one that this command wrote"],
  ["codex", ".codex/config.toml", "a = 1\nb = \n", "on line 2"],
  ["codex", ".codex/config.toml", '[mcp_servers]\nbrain = { args = ["serve"] }\n', "unusual way"],
  ["claude", ".claude/skills/brain/SKILL.md", "Mine.", "a skill of your own"],
] as const)("%s refuses %s holding %j, and changes nothing", (host, path, text, reason) => {
  const root = repository({ [path]: text });
  expect(() => run(root, { host, skill: true })).toThrow(reason);
  expect(read(root, path)).toBe(text);
  expect(readdirSync(root)).toHaveLength(2);
});

test("a link out of the project is not written through", () => {
  const [root, elsewhere] = [repository(), newFolder()];
  symlinkSync(elsewhere, join(root, ".cursor"));
  expect(() => run(root, { host: "cursor" })).toThrow("out of the project");
  expect(existsSync(join(elsewhere, "mcp.json"))).toBe(false);
});

test("the skill names only tools that exist, and only inputs that its step's tools have", () => {
  const skill = readFileSync(new URL("../../docs/skill.md", import.meta.url), "utf8");
  const inputs = new Map(TOOLS.map(({ tool, input }) => [tool, Object.keys(input.shape)]));
  const fields = ["risk", "is_fix"];
  const steps = skill.match(/^\d\. .*(\n {3}.*)*/gm)!;
  expect(steps.length).toBeGreaterThan(20);
  for (const step of steps) {
    const words = step.match(/(?<=`)[a-z_]+(?=`)/g)!;
    const known = [...inputs.keys(), ...fields, ...words.flatMap((word) => inputs.get(word) ?? [])];
    expect(known, step).toEqual(expect.arrayContaining(words));
  }
});

test("the skill has its front matter, and can be written twice", () => {
  const root = repository();
  run(root, { skill: true });
  expect(read(root, ".claude/skills/brain/SKILL.md")).toMatch(/^---\nname: brain\ndescription: .{20,1024}\n---\n/);
  expect(run(root, { skill: true }).files.map(({ action }) => action)).toEqual(["keep", "keep"]);
});
