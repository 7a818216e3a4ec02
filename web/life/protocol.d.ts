// What the page for automata is sent; see `life/page` in cellerity-player.

import type { Connection } from "../shared/connection.js";
import type * as Shared from "../shared/protocol.js";
import type { Rgb } from "../shared/protocol.js";

export interface AreaText {
  x: string;
  y: string;
  width: string;
  height: string;
}

export interface Palette {
  states: Rgb[];
  shades: Rgb[];
  grid: Rgb;
  outside: Rgb;
}

export interface Exhibit {
  name: string;
  title: string;
  note: string | null;
}

/** A drawing that was kept when a server stopped. */
export interface Drawing {
  name: string;
  /** In milliseconds since 1970. */
  time: number;
}

export interface Hello extends Shared.Hello {
  server: string;
  gallery: { patterns: Exhibit[]; rules: Exhibit[] };
  drawing: Drawing | null;
}

export interface Scene {
  scene: number;
  name: string;
  author: string | null;
  comments: string;
  rule: string;
  ruleName: string | null;
  description: string;
  /** The width and the height; null for one that is infinite. */
  board: [number | null, number | null];
  isCyclic: boolean;
  isOneDimensional: boolean;
  shape: "square" | "hexagon" | "triangle";
  palettes: { light: Palette; dark: Palette };
}

export interface Status extends Shared.Status {
  generation: string;
  population: string;
  box: AreaText | null;
  /** The box, with room below a space-time diagram. */
  areaToShow: AreaText | null;
  engine: string | null;
  canUndo: boolean;
  canRedo: boolean;
  canGoBack: boolean;
}

export interface Graph {
  first: string;
  last: string;
  /** For each sample, the population or that of each colour. */
  counts: number[][];
}

export interface Frame {
  generation: string;
  blocks: { area: AreaText; level: number; columns: number; rows: number } | null;
  /** A shade for each block. */
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Reply extends Shared.Reply {
  area?: AreaText;
  /** Why a pattern cannot be pasted here. */
  refusal?: string;
  rule?: string;
  /** The next drawing to offer. */
  drawing?: Drawing | null;
  otherRule?: string | null;
  rows?: [string, string][];
}

export interface Messages {
  hello: Hello;
  scene: Scene;
  status: Status;
  graph: Graph;
  frame: Frame;
  reply: Reply;
}

export type LifeConnection = Connection<Messages>;
