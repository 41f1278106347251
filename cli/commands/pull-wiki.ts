import { createInterface } from "node:readline/promises";
import { DEFAULT_WORKERS } from "../../pipeline/choices.ts";
import { loadConfig } from "../../project/config.ts";
import { findProject, type Project } from "../../project/root.ts";
import type { Block } from "../../query/core/define.ts";
import { counted } from "../../query/core/text.ts";
import type { PullAnswer } from "../../query/core/host.ts";
import { BrainError } from "../../schema/errors.ts";
import { defineCommand, type GlobalFlags } from "../command.ts";
import { note, printResult } from "../output.ts";
import { progressDisplay } from "../pipeline-display.ts";

export const command = defineCommand({
  command: "pull-wiki [url]",
  describe: "Save pages of Confluence or Huawei's wiki as Markdown, and refresh the graph",
  builder: (parser) =>
    parser
      // `-all` is one flag and not three, and `--no-ref` a flag of its own, which wins wherever it stands.
      .parserConfiguration({
        "short-option-groups": false,
        "boolean-negation": false,
        "duplicate-arguments-array": false,
      })
      .options({
        url: { type: "string", demandOption: true, describe: "The address of a page, a board or a space" },
        all: { type: "boolean", alias: "all-docs", describe: "Everything below the address" },
        ref: { type: "boolean", alias: "include-refs", describe: "Also the pages that are linked to" },
        child: { type: "boolean", alias: "include-children", describe: "Also child pages, at any depth" },
        "no-ref": { type: "boolean", describe: "No linked pages, whatever else is said" },
        "no-child": { type: "boolean", describe: "No child pages, whatever else is said" },
        output: { type: "string", alias: "output-dir", describe: "A folder in the project. Default: docs/wiki" },
        login: { type: "boolean", describe: "Sign in with a browser first, and save its cookies" },
      }),
  async handler(flags) {
    const project = findProject(flags);
    if (flags.login) await signIn(project, flags.url);
    const { importWiki } = await import("../wiki-import.ts");
    const input = {
      url: flags.url,
      all_docs: flags.all,
      include_refs: flags.noRef ? false : flags.ref,
      include_children: flags.noChild ? false : flags.child,
      output_dir: flags.output || undefined,
    };
    // A watcher in another process needs no pause: the files appear together, once all pages are read.
    const host = { refresh: () => refresh(project, flags), whilePaused: <Result>(work: () => Result) => work() };
    const answer = await importWiki(project, host, input, "command", { progress: (message) => note(flags, message) });
    await printResult(flags, answer, show(answer));
    if (answer.build_status === "error") process.exitCode = 1;
  },
});

async function signIn(project: Project, url: string): Promise<void> {
  if (!process.stdin.isTTY) {
    throw new BrainError("INVALID_ARGUMENT", "--login waits for you to sign in; run it in a terminal.");
  }
  const [{ browserLogin }, { cookieFilePath }, { wikiUrl }, { config }] = await Promise.all([
    import("../../wiki/login.ts"),
    import("../../wiki/credentials.ts"),
    import("../../wiki/pull.ts"),
    loadConfig(project),
  ]);
  await browserLogin(wikiUrl(url), cookieFilePath(project.root, config.wiki.cookie_file), async () => {
    const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
    await terminal.question("Sign in in the browser, and press Enter here once it shows the wiki. ");
    terminal.close();
  });
}

async function refresh(project: Project, flags: GlobalFlags): Promise<void> {
  const [{ runPipeline }, { config }] = await Promise.all([import("../../pipeline/run.ts"), loadConfig(project)]);
  const onEvent = progressDisplay(flags);
  await runPipeline(project, { config, changed: true, workers: DEFAULT_WORKERS, onEvent });
}

function show(answer: PullAnswer): Block[] {
  return [
    answer.files.join("\n"),
    { title: "Skipped", rows: answer.skipped },
    `Pulled ${counted(answer.downloaded_count, "page")} into ${answer.output_dir}; ${answer.graph_updated_files} new or changed in the graph.`,
    answer.warning,
  ];
}
