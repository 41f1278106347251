import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { chunksByPath } from "../../query/search/chunks.ts";
import { postingsByTerm } from "../../query/search/postings.ts";
import { openProject } from "../support/ask.ts";
import { git, indexTree, runBrain, writeTree } from "../support/project.ts";

const TREE = {
  "src/web/sessions.py": `class SessionStore:
    """Keeps a visitor's data between requests."""

    def save(self, response, data):
        """Sign the cookie with the secret key."""
        response.set_cookie("session", self.signer.dumps(data))

    def load(self, request):
        value = request.cookies["session"]
        return self.signer.loads(value, tamperproof=True)
`,
  "src/web/app.py": `from .sessions import SessionStore

def serve(request):
    store: SessionStore = SessionStore()
    return SessionStore.load(store, request)
`,
  "src/website/auth.py": "def login(user):\n    # 校验用户密码，失败三次后锁定账户\n    return user.check()\n",
  "src/socket.ts": `export class WebSocket {}\nexport const table = [${"'filler', ".repeat(60)}'needle😀', ${"'😀', ".repeat(60)}];\n`,
  "api/v1/cart.py": "class Cart:\n    pass\n",
  "api/v2/cart.py": "class Cart:\n    pass\n",
  "lib/index.ts": 'export { FrameCodec } from "wire";\n',
  "lib/codec.ts": 'import { FrameCodec } from "./index";\nexport const frameCodecs = [FrameCodec, FrameCodec];\n',
  "examples/sessions.py": 'class SessionStore:\n    """Sign the cookie."""\n',
  "tests/test_sessions.py": "def test_cookie_is_signed():\n    assert True\n",
  "templates/checkout.html": `${"<br>\n".repeat(90)}{% if voucher_expired %}Too late{% endif %}\n`,
  "deploy/worker.yaml": "kind: Deployment\nspec:\n  livenessProbe: {}\n  # sign the session cookie\n",
  "CHANGELOG.md": "# Changelog\n\n## 1.2\n\n- Fix the crash of an overdue invoice.\n",
  "docs/billing.md": "# Billing\n\nAn overdue invoice is sent again, to the address that the account has on file.\n",
  "docs/long.md": `# Long\n\n${"So it goes.\n".repeat(25)}A zeppelin lands.\n`,
  "docs/guide.md":
    "# Guide\n\n## Deployment\n\nPut a reverse proxy in front.\n\n## 缓存\n\n缓存过期之后会重新读取数据库。\n",
};

let root, ask;
const search = async (query, input = {}) => (await ask("search", { query, ...input })).results;
const first = async (query, input = {}) => (await search(query, input))[0];
const paths = async (query, input = {}) => [...new Set((await search(query, input)).map(({ path }) => path))];

beforeAll(async () => {
  root = indexTree(TREE);
  ({ ask } = await openProject(root));
});

test("a question finds the symbol, and shows the line that answers it", async () => {
  expect(await first("where is the cookie signed?")).toMatchObject({
    path: "src/web/sessions.py",
    line: 5,
    qualified_name: "SessionStore.save",
    preview: expect.stringContaining("Sign the cookie"),
  });
});

test.each([
  ["SessionStore", "src/web/sessions.py", 1],
  ["SessionStore.load", "src/web/sessions.py", 8],
  ["Cart", "api/v2/cart.py", 1],
  ["the v1 cart", "api/v1/cart.py", 1],
  ["FrameCodec", "lib/index.ts", 1],
  ["web sockets", "src/socket.ts", 1],
  ["tamperproof", "src/web/sessions.py", 10],
  ["authentication login", "src/website/auth.py", 1],
  ["账户在哪里被锁定？", "src/website/auth.py", 2],
  ["锁", "src/website/auth.py", 2],
  ["缓存什么时候过期", "docs/guide.md", 9],
  ["overdue invoice", "docs/billing.md", 3],
  ["overdue invoice release", "CHANGELOG.md", 5],
  ["reverse proxy", "docs/guide.md", 5],
  ["voucher_expired", "templates/checkout.html", 91],
  ["liveness probe", "deploy/worker.yaml", 3],
])("%s is at %s:%i", async (query, path, line) => expect(await first(query)).toMatchObject({ path, line }));

test("a stack trace finds its innermost frame in the project, then the callers", async () => {
  const trace = `Traceback (most recent call last):
  File "/srv/site-packages/web/app.py", line 5, in serve
  File "/srv/site-packages/web/sessions.py", line 9, in load
  File "/srv/site-packages/other/auth.py", line 3, in get
KeyError: 'session'`;
  const [inner, outer] = await search(trace);
  expect([inner, outer]).toMatchObject([
    { path: "src/web/sessions.py", line: 9 },
    { path: "src/web/app.py", line: 5 },
  ]);
});

test("other files come before further chunks of the first, and code before text", async () => {
  const found = (await search("sign the session cookie")).map(({ path }) => path);
  expect(found[0]).toBe("src/web/sessions.py");
  expect(found.indexOf("deploy/worker.yaml")).toBeGreaterThan(0);
  expect(found.indexOf("src/web/app.py")).toBeLessThan(found.lastIndexOf("src/web/sessions.py"));
});

test("a long report is not drowned by its form", async () => {
  const form = `### Web socket table
- [x] I use a web socket
**Which socket table do you use?**
Web socket version: 3
<!-- ${"Describe the web socket table. ".repeat(200)}-->
See https://example.com/web/socket/table/issues/1`;
  expect(await paths(`Login fails\n${form}\nThe user cannot log in.`)).toEqual(["src/website/auth.py"]);
});

test("a report finds the file that a commit of the same matter changed", async () => {
  const code = "def convert(amount):\n    return amount\n";
  const root = writeTree({ "a.py": code, "b.py": code });
  git(root, "init");
  git(root, "add", ".");
  git(root, "commit", "-m", "Start");
  writeTree({ "b.py": `${code}\n` }, root);
  git(root, "commit", "-am", "Keep the pennies when rounding");
  const query = `Pennies are lost\n${"I convert an amount, and rounding loses some of it. ".repeat(5)}`;
  for (const [skip, path] of [
    [["embed", "history"], "a.py"],
    [["embed"], "b.py"],
  ]) {
    const { ask } = await openProject(indexTree({}, skip, root));
    expect((await ask("search", { query })).results[0].path).toBe(path);
  }
});

test("a file is helped by the tests that are named after it", async () => {
  const code = "def convert(amount):\n    return amount\n";
  const tests = "def test_pennies_are_kept():\n    assert convert(1.01)\n";
  const { ask } = await openProject(indexTree({ "fees.py": code, "tax.py": code, "tests/test_tax.py": tests }));
  const { results } = await ask("search", { query: "convert loses pennies" });
  expect(results.map(({ path }) => path)).toEqual(["tax.py", "fees.py"]);
});

test("tests are left out, alone or included", async () => {
  expect(await paths("cookie")).not.toContain("tests/test_sessions.py");
  expect(await paths("cookie", { test_filter: "test" })).toEqual(["tests/test_sessions.py"]);
  expect(await paths("cookie", { test_filter: "all" })).toHaveLength(4);
});

test("a scope is a prefix of the path, and no pattern", async () => {
  expect(await paths("return", { scope: "src/web" })).toHaveLength(3);
  expect(await paths("return", { scope: "./src/web/" })).toHaveLength(2);
  expect(await paths("return", { scope: "src/%" })).toEqual([]);
});

test("a scope that lets nothing through says so", async () => {
  expect((await ask("search", { query: "cookie", scope: "web/" })).note).toContain("No indexed path starts with web/");
  expect((await ask("search", { query: "cookie", scope: "tests" })).note).toContain("only tests");
});

test("the preview of a long line is the part around the hit", async () => {
  const { preview } = await first("needle");
  expect(preview).toMatch(/^….*needle😀.*…$/u);
  expect(preview.length).toBeLessThanOrEqual(200);
  expect(preview.isWellFormed()).toBe(true);
});

test("a document that is not stored shows its hit, until the working tree has other lines", async () => {
  expect(await first("zeppelin")).toMatchObject({ line: 28, preview: "A zeppelin lands." });
  writeTree({ "docs/long.md": "Rewritten.\n".repeat(40) }, root);
  expect((await first("zeppelin")).preview).toContain("So it goes.");
});

test("without vectors the answer says that it went by keyword", async () => {
  const answer = await ask("search", { query: "cookie", strategy: "semantic" });
  expect(answer).toMatchObject({ strategy: "keyword", note: expect.stringContaining("embed stage has not run yet") });
  expect(await ask("search", { query: "cookie", strategy: "keyword" })).not.toHaveProperty("note");
});

test.each([{ query: "a".repeat(65_537) }, { query: "a", scope: "a".repeat(4097) }, { query: "a", top_k: 101 }])(
  "input past a limit is refused (%#)",
  (input) => expect(ask("search", input)).rejects.toMatchObject({ code: "INVALID_ARGUMENT" }),
);

test("any text is a query, and its results come best first", () =>
  fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary" }), fc.string(), async (noise, punctuation) => {
      const scores = (await search(`${noise} session ${punctuation}`, { top_k: 3 })).map(({ score }) => score);
      expect(scores).toHaveLength(3);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    }),
    { seed: 5, numRuns: 25 },
  ));

test("a server's copy of the postings and chunks gives the same answers", async () => {
  const warm = await openProject(root);
  for (const lookup of [postingsByTerm, chunksByPath]) await warm.graph.preload(lookup);
  for (const query of ["signed cookie", "se sessionstore", "缓存过期 锁", "unheard", Object.values(TREE).join("\n")]) {
    expect(await warm.ask("search", { query })).toEqual(await ask("search", { query }));
  }
});

test("the command prints places, and says when nothing matches", () => {
  expect(runBrain(root, ["search", "signed cookie"]).stdout).toContain("src/web/sessions.py:5");
  expect(runBrain(root, ["search", "?!"]).stdout).toContain("Nothing matches.");
});

test("with index_body off, names and documentation are found and bodies are not", async () => {
  const { ask } = await openProject(indexTree({ ...TREE, ".brain/config.yaml": "search: { index_body: false }" }));
  expect((await ask("search", { query: "secret key" })).results[0].qualified_name).toBe("SessionStore.save");
  expect((await ask("search", { query: "tamperproof" })).results).toEqual([]);
});
