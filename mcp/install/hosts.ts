import { TOKEN_VARIABLE } from "../token.ts";

/** The name of the server's entry, and of its skill. */
export const SERVER_NAME = "brain";

export type Entry = Readonly<Record<string, unknown>>;

/** An agent's way of being told about an MCP server. */
export interface AgentHost {
  /** Its file in the repository: the first that exists, else the first. Empty if it has only personal settings. */
  readonly files: readonly string[];
  readonly syntax: "json" | "toml";
  /** The key that holds the servers. */
  readonly section: string;
  /** How the server learns its project. A path would hold on one machine only, so it is the last resort. */
  readonly project: "working folder" | "variable" | "path";
  readonly entry: (commandLine: readonly string[], root: string) => Entry;
  /** For a server that runs already. It names the variable that holds the token, since the file may be committed. */
  readonly httpEntry: (url: string) => Entry;
  readonly skillsFolder: string;
  readonly nextStep: string;
}

const commandAndArgs = ([command, ...args]: readonly string[]): Entry => ({ command, args });
const stdio = (commandLine: readonly string[]): Entry => ({ type: "stdio", ...commandAndArgs(commandLine) });

const bearer = (reference: string): Entry => ({ headers: { Authorization: `Bearer ${reference}` } });
const ENV_BEARER = bearer(`\${env:${TOKEN_VARIABLE}}`);

/** What the server reads of its environment, besides PATH, HOME and the like. Codex passes on only what is listed. */
const SERVER_VARIABLES = [
  ...["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "CC", "BRAIN_PARSER", "BRAIN_BROWSER", "NODE_EXTRA_CA_CERTS"],
  ...["HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_ENDPOINT", "HF_TOKEN"],
  ...["NODE_USE_ENV_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy"],
  ...["CONFLUENCE_URL", "CONFLUENCE_EMAIL", "CONFLUENCE_TOKEN"],
];

/** What it also reads for a workspace: to reach the store, and to fetch. */
const WORKSPACE_VARIABLES = [
  ...["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_PROFILE", "AWS_REGION"],
  ...["AWS_DEFAULT_REGION", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_EC2_METADATA_DISABLED", "SSH_AUTH_SOCK"],
];

/** Two hosts read this one file, so they must write the same entry. */
const MCP_JSON = {
  files: [".mcp.json"],
  syntax: "json",
  section: "mcpServers",
  project: "working folder",
  entry: stdio,
  httpEntry: (url) => ({ type: "http", url, ...bearer(`\${${TOKEN_VARIABLE}}`) }),
} as const satisfies Partial<AgentHost>;

export const HOSTS = {
  claude: {
    ...MCP_JSON,
    skillsFolder: ".claude/skills",
    nextStep: "Start Claude Code in the project and approve the server.",
  },
  cursor: {
    files: [".cursor/mcp.json"],
    syntax: "json",
    section: "mcpServers",
    project: "variable",
    entry: stdio,
    httpEntry: (url) => ({ url, ...ENV_BEARER }),
    skillsFolder: ".cursor/skills",
    nextStep: "Enable the server in Cursor's MCP settings.",
  },
  vscode: {
    files: [".vscode/mcp.json"],
    syntax: "json",
    section: "servers",
    project: "variable",
    entry: stdio,
    httpEntry: (url) => ({ type: "http", url, ...ENV_BEARER }),
    skillsFolder: ".github/skills",
    nextStep: 'In VS Code, run "MCP: List Servers" and start the server.',
  },
  opencode: {
    files: ["opencode.json", "opencode.jsonc"],
    syntax: "json",
    section: "mcp",
    project: "working folder",
    entry: (command) => ({ type: "local", command }),
    httpEntry: (url) => ({ type: "remote", url, oauth: false, ...bearer(`{env:${TOKEN_VARIABLE}}`) }),
    skillsFolder: ".opencode/skills",
    nextStep: "Restart OpenCode in the project.",
  },
  cline: {
    files: [],
    syntax: "json",
    section: "mcpServers",
    project: "path",
    entry: commandAndArgs,
    httpEntry: (url) => ({ type: "streamableHttp", url, ...ENV_BEARER }),
    skillsFolder: ".cline/skills",
    nextStep: "Add this entry to Cline's cline_mcp_settings.json (MCP Servers > Configure).",
  },
  codex: {
    files: [".codex/config.toml"],
    syntax: "toml",
    section: "mcp_servers",
    project: "working folder",
    // Its desktop app may start a server in `/`, where a relative `cwd` would start from too.
    entry: (commandLine, root) => ({
      ...commandAndArgs(commandLine),
      cwd: root,
      env_vars: [...SERVER_VARIABLES, ...(commandLine.includes("--workspace") ? WORKSPACE_VARIABLES : [])],
    }),
    httpEntry: (url) => ({ url, bearer_token_env_var: TOKEN_VARIABLE }),
    skillsFolder: ".agents/skills",
    nextStep: "Start Codex in the project and trust it: Codex reads the file only then.",
  },
  gemini: {
    files: [".gemini/settings.json"],
    syntax: "json",
    section: "mcpServers",
    project: "working folder",
    entry: commandAndArgs,
    // To Gemini CLI, a plain `url` is a server of the older SSE transport.
    httpEntry: (httpUrl) => ({ httpUrl, ...bearer(`\${${TOKEN_VARIABLE}}`) }),
    skillsFolder: ".gemini/skills",
    nextStep: "Start Gemini CLI in the project and trust the folder; /mcp then lists the server.",
  },
  windsurf: {
    files: [],
    syntax: "json",
    section: "mcpServers",
    project: "path",
    entry: commandAndArgs,
    httpEntry: (serverUrl) => ({ serverUrl, ...ENV_BEARER }),
    skillsFolder: ".windsurf/skills",
    nextStep: "Add this entry to ~/.codeium/windsurf/mcp_config.json, and refresh the servers in Cascade.",
  },
  copilot: {
    // It also reads `.github/mcp.json`, but this one takes precedence.
    ...MCP_JSON,
    skillsFolder: ".github/skills",
    nextStep: "Start Copilot CLI in the project and trust the folder: it reads the file only then.",
  },
} as const satisfies Record<string, AgentHost>;

export type HostName = keyof typeof HOSTS;
