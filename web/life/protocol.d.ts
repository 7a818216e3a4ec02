// What the page for automata is sent; see `life/page` in cellerity-player.

import type { Connection } from "../shared/connection.js";
import type * as Shared from "../shared/protocol.js";
import type { Rgb } from "../shared/protocol.js";
import type { AreaText } from "../shared/numbers.js";
import type { Start } from "../shared/start.js";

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

export interface Hello extends Shared.Hello {
  server: string;
  findsParents: boolean;
  gallery: { patterns: Exhibit[]; rules: Exhibit[] };
}

export interface Scene extends Shared.Scene {
  script: Start["script"];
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
  /** The generation from which these cells were run. */
  lastEdit: string;
  population: string;
  box: AreaText | null;
  /** The box, with room below a space-time diagram. */
  areaToShow: AreaText | null;
  engine: string | null;
  canGoBack: boolean;
  /** The cells that were last laid down, if nothing has happened since. */
  floating: { area: AreaText; mode: string } | null;
}

export interface Graph {
  /** The highest population. */
  most: string;
  /** `x` is a share of the way from the first to the last, and each colour's height a share of `most`. */
  points: { x: number; heights: number[]; generation: string; counts: string[] }[];
}

export interface Motion {
  period: number;
  displacement: [number, number];
  generation: string;
  centre: [string, string];
}

export interface Frame {
  generation: string;
  blocks: { area: AreaText; level: number; columns: number; rows: number } | null;
  /** How far the view has moved with a ship since some generation, in the camera's units. */
  drift: { since: string; by: [string, string] } | null;
  /** A shade for each block. */
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Reply extends Shared.Reply {
  area?: AreaText | null;
  /** Why a pattern cannot be pasted here. */
  refusal?: string;
  rule?: string;
  motion?: Motion | null;
  /** That a motion was looked for with. */
  longestPeriod?: number;
  cell?: [string, string];
  population?: string;
  state?: number;
  /** The generation of a link's cells, and the present one. */
  lastEdit?: string;
  generation?: string;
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
