/** A workspace's file: its repositories, and where its graphs and jobs go. No error quotes a value that may hold a password. */
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isScalar, visit } from "yaml";
import { z } from "zod";
import { readText } from "../project/decode.ts";
import { unlessThrown } from "../project/failures.ts";
import { invalid, keyName, parseYaml, place, unknownKey, valuesOf, type Source } from "../project/yaml-file.ts";
import { messageOf } from "../schema/errors.ts";
import { isRepositoryName, withoutCredentials } from "./names.ts";

/** A repository, as the file names it. A `path` is absolute. */
export type Member =
  | { readonly name: string; readonly path: string }
  | { readonly name: string; readonly url: string; readonly branch?: string | undefined };

export interface Workspace {
  /** Undefined in a file that only reads a store. */
  readonly members: readonly Member[] | undefined;
  /** `s3://bucket/prefix`, or an absolute folder. */
  readonly store: string | undefined;
  readonly queue: string | undefined;
  /** The time limit of one job. */
  readonly timeoutSeconds: number;
}

const DEFAULT_TIMEOUT_SECONDS = 3600;
const MOST_TIMEOUT_SECONDS = 7 * 24 * 3600;

const SCHEME = /^([a-z][a-z\d+.-]*):\/\//i;
const TRANSPORTS = ["https", "http", "ssh", "git", "file"];

/** Git takes `name::address` for a program to run, and ssh takes a host that starts with a dash for an option. */
const isGitUrl = (url: string): boolean =>
  !/^[\w+.-]*::|^(\w+:\/\/)?([^/]*@)?\[?-|\p{Cc}/u.test(url) && TRANSPORTS.includes(SCHEME.exec(url)?.[1] ?? "file");

const text = z.string({ error: "must be text" }).trim().min(1, "is empty");

const MEMBER = z.strictObject(
  {
    name: z
      .string({ error: "is missing" })
      .refine(isRepositoryName, "must be fit for a folder: up to 100 letters and digits, with . _ or - between them"),
    path: text.optional(),
    url: text.refine(isGitUrl, `must be user@host:path, a folder, or a URL of ${TRANSPORTS.join(", ")}`).optional(),
    branch: text.regex(/^(?!-)(?!.*(\.\.|@\{))[^\s\p{Cc}~^:?*[\\]+$/u, "is not the name of a branch").optional(),
  },
  { error: "must list items such as { name: shop, path: ../shop }" },
);

const FILE = z.strictObject(
  {
    repositories: z.array(MEMBER, { error: "must be a list" }).optional(),
    store: text
      .refine(
        (store) => !SCHEME.test(store) || /^s3:\/\/[\w.-]+(\/[^?#@]*)?$/.test(store),
        "must be a folder or s3://bucket/prefix, with the endpoint and credentials in the AWS_* variables",
      )
      .optional(),
    queue: text
      .refine(
        (queue) => /^rediss?:\/\/./.test(queue) && URL.canParse(queue),
        "must be a URL such as redis://host:6379, or rediss:// for TLS",
      )
      .refine(
        (queue) => unlessThrown(() => decodeURIComponent(queue)) !== undefined,
        "must have %25 for a % in its password",
      )
      .optional(),
    timeout_seconds: z.coerce
      .number({ error: "must be a number" })
      .positive("must be above 0")
      .max(MOST_TIMEOUT_SECONDS, `must be at most ${MOST_TIMEOUT_SECONDS}`)
      .default(DEFAULT_TIMEOUT_SECONDS),
  },
  { error: "must have the key repositories, or store" },
);

/** A key without a value is absent, and every value is the text that was typed: the branch 1.10 is not 1.1. */
function asTyped(source: Source): unknown {
  visit(source.document, {
    Pair: (_, { value }) => (value === null || (isScalar(value) && value.value === null) ? visit.REMOVE : undefined),
    Scalar(key, scalar) {
      if (key !== "key") scalar.value = scalar.source;
    },
  });
  return valuesOf(source);
}

function checked(source: Source): z.infer<typeof FILE> {
  const result = FILE.safeParse(asTyped(source));
  if (result.success) return result.data;
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  const { path, message } = issue;
  if (issue.code === "unrecognized_keys")
    throw unknownKey(source, [...path, issue.keys[0]!], Object.keys((path.length > 0 ? MEMBER : FILE).shape));
  throw invalid(`${place(source, path)}: ${keyName(path) || "the file"} ${message}: correct the line.`);
}

const folderAt = ({ file }: Source, path: string): string =>
  /^~([/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(dirname(file), path);

function membersOf(source: Source, listed: readonly z.infer<typeof MEMBER>[]): Member[] {
  const taken = new Set<string>();
  return listed.map(({ name, path, url, branch }, at) => {
    const wrong = (why: string): Error => invalid(`${place(source, ["repositories", at])}: ${name} ${why}.`);
    if (taken.has(name.toLowerCase())) throw wrong("is the name of an earlier repository, in some case: rename one");
    taken.add(name.toLowerCase());
    if ((path === undefined) === (url === undefined)) throw wrong("needs either a path or a url: give one of the two");
    // As git reads it, an address is a folder unless a colon comes before its first slash.
    if (url !== undefined) return { name, url: /^[^/]{2,}:/.test(url) ? url : folderAt(source, url), branch };
    if (SCHEME.test(path!)) throw wrong("has a URL as its path: write url in place of path");
    if (branch !== undefined) throw wrong("is indexed as it lies on disk: leave out branch, or write url for path");
    return { name, path: folderAt(source, path!) };
  });
}

function parseWorkspace(file: string): Workspace {
  let content: string;
  try {
    content = readText(file);
  } catch (error) {
    throw invalid(`Cannot read ${file} (${messageOf(error)}): check its permissions.`);
  }
  const source = parseYaml(file, content);
  const { repositories, store, queue, timeout_seconds } = checked(source);
  if (!repositories && !store) throw invalid(`${file}:1: the file names no repositories and no store: add one.`);
  return {
    members: repositories && membersOf(source, repositories),
    store: store && (SCHEME.test(store) ? store.replace(/\/+$/, "") : folderAt(source, store)),
    queue,
    timeoutSeconds: timeout_seconds,
  };
}

export function readWorkspace(file: string): Workspace {
  try {
    return parseWorkspace(file);
  } catch (error) {
    // A slip can turn a URL into a key or a name, which errors do quote.
    throw invalid(withoutCredentials(messageOf(error)));
  }
}

/** For whoever would publish, since a file without the list must not empty the graph. */
export function requireMembers(file: string, { members }: Workspace): readonly Member[] {
  if (members) return members;
  throw invalid(`${file} lists no repositories, so it can only read its store: add the key repositories.`);
}
