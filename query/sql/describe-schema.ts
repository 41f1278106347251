import { text } from "../../schema/table.ts";
import { CROSS_TABLES, repositories } from "../../schema/tables/workspace.ts";
import { TABLES, VIEWS } from "../../schema/tables/index.ts";

export interface TableDescription {
  name: string;
  kind: "table" | "view";
  description: string;
  columns: { name: string; type: string; description: string }[];
}

const OF_WORKSPACE = [
  ...[repositories, ...CROSS_TABLES],
  ...[...TABLES, ...VIEWS].map((table) => ({
    ...table,
    columns: { repository: text("The repository."), ...table.columns },
  })),
];

export const describeSchema = (isWorkspace: boolean = false): TableDescription[] =>
  (isWorkspace ? OF_WORKSPACE : [...TABLES, ...VIEWS]).map((table) => ({
    name: table.name,
    kind: "sql" in table ? "view" : "table",
    description: table.doc,
    columns: Object.entries(table.columns).map(([name, { sqlType, doc }]) => ({
      name,
      type: sqlType,
      description: doc,
    })),
  }));
