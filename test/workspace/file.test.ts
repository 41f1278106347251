import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { readWorkspace } from "../../workspace/file.ts";
import { withoutCredentials } from "../../workspace/names.ts";
import { writeTree } from "../support/project.ts";

const fileOf = (text: string | Uint8Array) => join(writeTree({ "team/w.yaml": text }), "team/w.yaml");
const listing = (...items: string[]) => `repositories:\n${items.map((item) => `  - { ${item} }\n`).join("")}`;

test("paths start at the file's folder, and values are read as typed", () => {
  const text = `${listing(
    "name: shop, path: ../shop",
    "name: 007, url: git@example.com:a/b.git, branch: 1.10",
    "name: 商店, path: ~/code, branch: ",
    "name: bare, url: ./bare.git",
  )}store: graphs\nqueue:\ntimeout_seconds: 90\n`;
  const file = fileOf(Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"));
  expect(readWorkspace(file)).toEqual({
    members: [
      { name: "shop", path: join(file, "../../shop") },
      { name: "007", url: "git@example.com:a/b.git", branch: "1.10" },
      { name: "商店", path: join(homedir(), "code") },
      { name: "bare", url: join(dirname(file), "bare.git") },
    ],
    store: join(dirname(file), "graphs"),
    timeoutSeconds: 90,
  });
});

test.each([
  ...["..", "a/b", "a:b", "-a", "a.", ".git", "NUL", "a b", "a\\b"].map((name) => [
    listing(`name: '${name}', path: x`),
    ":2: repositories.name must be fit for a folder",
  ]),
  ...["--upload-pack=x", "ext::sh -c x", "ssh://-oProxyCommand=x/a", "me@-oX:a", "ftp://u:hunter2@example.com/a"].map(
    (url) => [listing(`name: a, url: '${url}'`), ":2: repositories.url must be"],
  ),
  ...["--all", "a:b", "a..b", "*"].map((branch) => [
    listing(`name: a, url: x, branch: '${branch}'`),
    ":2: repositories.branch",
  ]),
  [listing("name: shop, path: a", "name: Shop, path: b"), ":3: Shop is the name of an earlier repository"],
  [listing("name: a"), ":2: a needs either a path or a url"],
  [listing("path: a"), ":2: repositories.name is missing"],
  [listing("name: a, path: a, branch: main"), ":2: a is indexed as it lies on disk"],
  [listing("name: a, path: 'https://u:hunter2@example.com/a'"), ":2: a has a URL as its path"],
  [listing("name: a, pth: a"), ":2: unknown key repositories.pth: write path"],
  [listing("name: a, https://u:hunter2@example.com/a: b"), ":2: unknown key"],
  ["\nstore: s3://key:hunter2@bucket/a", ":2: store must be a folder or s3://"],
  ["store: a\nqueue: http://:hunter2@example.com", ":2: queue must be a URL"],
  ["store: a\nqueue: redis://:hunter2%@example.com", ":2: queue must have %25"],
  ["store: a\ntimeout_seconds: soon", ":2: timeout_seconds must be a number"],
  ["repositories: [", ":1: not valid YAML"],
  ["repositories:\n", ":1: the file names no repositories and no store"],
  ["", ":1: the file must have the key repositories"],
])("refuses %j", (text, message) => {
  const read = () => readWorkspace(fileOf(text));
  expect(read).toThrow(`w.yaml${message}`);
  expect(read).not.toThrow("hunter2");
});

test("a URL in a message loses all that may be a token", () => {
  expect(withoutCredentials("no 'https://me:p@ss/w@example.com/a.git?token=t' or redis://:p@host:1 here")).toBe(
    "no 'https://example.com/a.git' or redis://host:1 here",
  );
});
