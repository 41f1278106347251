import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { number } from "../../parts/words.ts";
import { hrefOf, hrefOfCode, repositoryHere } from "../../state/address.ts";

type Row = Record<string, unknown>;

const PAGE = 200;
/** A longer text takes one line until it is opened. */
const CHARACTERS_IN_CELL = 56;
const MOST_CHARACTERS = 1000;
const SYMBOL_ID = /^(fn|cls|var)_[0-9a-f]{16}$/;
/** For the columns that name a symbol, the one that has its id. */
const ID_COLUMNS: Readonly<Record<string, string>> = {
  name: "id",
  qualified_name: "id",
  caller: "source_id",
  callee: "target_id",
};

/** `callee_path` goes with `callee_line`. */
function hrefOfCell(row: Row, column: string, value: string): string | undefined {
  if (/(^|_)repository$/.test(column)) return hrefOf("", { repository: value });
  const repository = (row[column.replace(/[a-z]+$/, "repository")] ?? row.repository ?? repositoryHere()) as
    string | undefined;
  if (/(^|_)paths?$/.test(column))
    return hrefOfCode({ repository, path: value, line: Number(row[column.replace(/path$/, "line")]) || undefined });
  const id = String(SYMBOL_ID.test(value) ? value : row[ID_COLUMNS[column] ?? ""]);
  if (SYMBOL_ID.test(id)) return hrefOf("code", { repository, symbol: id });
  return /^(qualified_name|caller|callee)$/.test(column) ? hrefOf("code", { repository, symbol: value }) : undefined;
}

function Value({ row, column, value }: { row: Row; column: string; value: unknown }): JSX.Element {
  if (value === null) return <span class="where">null</span>;
  if (Array.isArray(value) && /paths$/.test(column))
    return (
      <>
        {value.map((each) => (
          <div>
            <Value row={{ repository: row.repository }} column={column} value={each} />
          </div>
        ))}
      </>
    );
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  const href = typeof value === "string" ? hrefOfCell(row, column, value) : undefined;
  if (href)
    return (
      <a href={href} title={text}>
        {text}
      </a>
    );
  if (text.length <= CHARACTERS_IN_CELL && !text.includes("\n")) return <>{text}</>;
  return (
    <details>
      <summary>{text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text}</summary>
    </details>
  );
}

export function Grid({ columns, rows }: { columns: readonly string[]; rows: readonly Row[] }): JSX.Element {
  const [count, setCount] = useState(PAGE);
  return (
    <div class="scrolls" role="region" aria-label="Rows" tabIndex={0}>
      <table class="grid">
        <thead>
          <tr>
            {columns.map((column) => (
              <th>{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, count).map((row) => (
            <tr>
              {columns.map((column) => (
                <td class={typeof row[column] === "number" ? "number" : undefined}>
                  <Value row={row} column={column} value={row[column]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {count < rows.length && (
        <button class="quiet" onClick={() => setCount(count * 5)}>
          Show more of the {number(rows.length)}
        </button>
      )}
    </div>
  );
}
