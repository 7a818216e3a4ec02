// What a page is opened to show, and what it is opened in.

/** A link, an HTML file and an element each come down to this. docs/sharing.md describes the fields of a link. */
export interface Start {
  page?: "life" | "lattice";
  /** The title, if the pattern has none. */
  name?: string;
  /** A file as text, or the name of a built-in pattern. */
  pattern?: string;
  /** A file in Base64, gzipped or not. For a lattice it is a checkpoint. */
  data?: string;
  /** A lattice's changes to the default settings. */
  settings?: [string, string][];
  rule?: string;
  /** It is run to this one first. */
  generation?: string;
  /** The cell in the middle of the view, and the power of two that is a cell's width in pixels. */
  x?: string;
  y?: string;
  mag?: number;
  /** The view's middle, from the pattern's. */
  offset?: [number, number];
  /** The cells to fit in the view. */
  window?: { x: string; y: string; width: string; height: string };
  camera?: "follow" | "fit";
  grid?: boolean;
  theme?: "light" | "dark";
  /** A notch of the slider. */
  speed?: number;
  play?: boolean;
  /** See `life/script.rs` in cellerity-player. */
  script?: { pace?: { step: number; framesASecond: number }; stopAt?: number; loopAt?: number };
}

/** What a `<cellerity-viewer>` gives the page in its frame. It outlasts that page. */
export interface Embedding {
  start: Start;
  controls: string;
  /** In the place of the browser's storage, which belongs to the page round the element. */
  remembered: Map<string, string>;
  blobs: Map<number, Uint8Array>;
  /** It copies them, so that they do not keep a closed frame in memory. */
  keep(blobs: number[], added: Map<number, Uint8Array>): void;
  /** Whether there is a change that the blobs lack. */
  isUnkept: boolean;
  /** Set by the page, for the element to stop it when it cannot be closed. */
  pause?: () => void;
  /** It is given the cells as macrocell whenever they have changed, or why that cannot be. */
  onCells?: (cells: Uint8Array | string) => void;
}
