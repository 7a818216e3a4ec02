// What `text/search.rs` in cellerity-player says of a search. Counts are text, since they can pass 2^53.

/** A box, and its cells in reading order: four to a hexadecimal digit, from the lowest bit. */
export type Cells = [left: number, top: number, width: number, height: number, bits: string];

export interface Find {
  apgcode: string;
  name: string | null;
  count: string;
  /** There are none if the code holds none, or if they lie too far apart to draw. */
  cells: Cells | null;
  /** Indices into the report's soups. */
  samples: number[];
}

export interface Report {
  summary: [label: string, text: string][];
  rule: string;
  /** It is empty unless a file defines the rule. */
  ruleFile: string;
  shape: "square" | "hexagon" | "triangle";
  groups: { heading: string; objects: Find[] }[];
  longestLived: { soup: number; lifespan: string }[];
  cutOff: { cause: string; count: string; samples: number[] }[];
  soups: { name: string; cells: Cells }[];
}
