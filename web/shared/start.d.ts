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

/** The numbered parts of an archive. Only number 0 ever changes. */
export type Blobs = Map<number, Uint8Array>;

/** Where an archive outlasts its page. */
export interface Store {
  read(): Promise<Blobs>;
  write(blobs: Blobs, isDrawn: boolean): Promise<void>;
  /** Later writes have nothing in common with those so far. */
  beginAnother(): void;
}

/** What a `<cellerity-viewer>` gives the page in its frame. It outlasts that page. */
export interface Embedding {
  start: Start;
  /** When the element changes one of these two, the frame's window gets an event of that name, after `element-`. */
  controls: string;
  theme?: "light" | "dark";
  /** These are in the place of the browser's storage, which belongs to the page round the element. */
  remembered: Map<string, string>;
  store: Store;
  /** Set by the page. Returns whether it can be closed with no loss, and pauses it if not. */
  leave?: () => boolean;
  /** It is given the cells as macrocell whenever they have changed, or why that cannot be. */
  onCells?: (cells: Uint8Array | string) => void;
}
