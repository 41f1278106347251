/** The tables of a workspace's own generation. The rows of each belong to a repository, and are replaced with it. */
import { defineTable, flag, integer, nullable, text, timestamp, type Row, type Table } from "../table.ts";
import type { RefKind, RelationKind } from "../vocabulary.ts";
import { files, symbols } from "./code.ts";
import { routes } from "./frameworks.ts";
import { modules } from "./graph.ts";

const repository = text("The repository.");

export const crossRefs = defineTable({
  name: "cross_refs",
  doc: "Every use of one repository's code by another's.",
  owner: "repository",
  sort: ["target_id", "target_repository", "repository", "path", "line", "col"],
  columns: {
    repository: text("The repository of the use."),
    path: text("Its file."),
    line: integer("Its line."),
    col: integer("Its column; 0 for a relation."),
    name: text("The name as written; for a request, the method and URL of its route; empty for a relation."),
    kind: text<RefKind | RelationKind | "request">("As in `refs` or `relations`; or `request`, for HTTP and gRPC."),
    source_id: text("The enclosing symbol, or else the module; for a relation, the subtype or overriding method."),
    target_repository: text("The repository that is used."),
    target_id: text("The symbol or module there; for a request, the route's handler, or else the route."),
    route_id: nullable(text("For a request: the route there, unless its `.proto` lies in a third repository.")),
    dispatches: flag("As in `refs`."),
  },
});

export const repositoryLinks = defineTable({
  name: "repository_links",
  doc: "Which repository depends on which, and by what.",
  owner: "repository",
  sort: ["repository", "target_repository", "kind", "name"],
  columns: {
    repository: text("The repository that depends."),
    target_repository: text("The one that it depends on."),
    kind: text<"package" | "http" | "grpc">("`package`, `http` or `grpc`."),
    name: text("The package, or the method and URL of a route."),
    required: nullable(
      text("The versions of the package that it asks for; null if any, or if it gets it through another."),
    ),
    indexed: nullable(text("The version that the other repository has.")),
    problem: nullable(
      text<"version" | "ambiguous">(
        "`version`: the indexed version is not among the required. `ambiguous`: several repositories offer this; each has a row, and none has `cross_refs` by it.",
      ),
    ),
  },
});

export const joinNotes = defineTable({
  name: "join_notes",
  doc: "What was read of each repository to join it to the others, so that the next run need read only those that changed.",
  owner: "repository",
  sort: ["repository"],
  columns: { repository, note: text("As JSON.") },
});

/** A user's SQL has it too. Its rows are those of the manifest. */
export const repositories = {
  name: "repositories",
  doc: "The repositories of the workspace.",
  columns: {
    name: text("As in the workspace's file."),
    result: text("How its latest run ended: `complete`, `partial`, `failed` or `missing`."),
    detail: nullable(text("Why it failed.")),
    commit: nullable(text("The commit of its graph.")),
    generated_at: nullable(timestamp("When that was built.")),
  },
};

/** Some columns of a repository's table, for all repositories. It has that table's name, so the same look-ups read it. */
function excerptOf(
  { name, doc, columns }: Pick<Table, "name" | "doc" | "columns">,
  kept: readonly [string, ...string[]],
): Table {
  const own = Object.fromEntries(kept.map((column) => [column, columns[column]!]));
  return { name, doc, owner: "repository", sort: [kept[0], "repository"], columns: { repository, ...own } };
}

/** They tell which repositories to open for a target. Each is sorted by the first column that it names. */
export const EXCERPTS: readonly Table[] = [
  excerptOf(symbols, [
    ...(["name", "id", "qualified_name", "kind", "path", "line", "end_line", "signature", "doc"] as const),
    ...["parent_id", "module_id", "is_test", "test_role", "is_declaration"],
  ]),
  excerptOf(files, ["path"]),
  excerptOf(modules, ["id", "name"]),
  excerptOf(routes, ["url", "method", "id", "path", "line"]),
];

export const leadingPostings = defineTable({
  name: "leading_postings",
  doc: "For each search term and repository, the files that hold it most often. They tell which repositories to search.",
  owner: "repository",
  sort: ["term", "repository"],
  columns: {
    term: text("As in `postings`."),
    repository,
    file: integer("A number for the file."),
    count: integer("How often it holds the term."),
    is_test: flag("Whether that is in test code."),
    holders: integer("How many files of the repository hold it."),
  },
});

/** Those that a user's SQL may read, beside the tables of the repositories. */
export const CROSS_TABLES: readonly Table[] = [crossRefs, repositoryLinks];

export const WORKSPACE_TABLES: readonly Table[] = [...CROSS_TABLES, joinNotes, ...EXCERPTS, leadingPostings];

export type CrossRefRow = Row<typeof crossRefs>;
export type RepositoryLinkRow = Row<typeof repositoryLinks>;
