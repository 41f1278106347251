/** How two generations differ. */
import type { SymbolRow } from "./tables/code.ts";

export type ComparedSymbol = Pick<SymbolRow, "id" | "name" | "qualified_name" | "kind" | "path" | "line" | "signature">;

export interface EdgeChange {
  readonly kind: string;
  readonly source: string;
  readonly target: string;
  readonly source_id: string;
  readonly target_id: string;
  readonly path: string;
}

export interface GenerationDiff {
  readonly from: number;
  readonly to: number;
  readonly symbols: Record<"added" | "removed" | "changed", ComparedSymbol[]>;
  /** Exported symbols outside tests. Here `changed` means another signature. */
  readonly public_api: Record<
    "added" | "removed" | "changed",
    (ComparedSymbol & { signature_before?: string | null })[]
  >;
  /** An edge that only moved to another line has not changed. */
  readonly edges: Record<"added" | "removed", EdgeChange[]>;
}
