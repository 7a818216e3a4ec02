// What the ecology page is sent; see `lattice/page.rs` in cellerity-player. State 0 is an empty site, and
// each species has the next.

import type { Connection } from "../shared/connection.js";
import type * as Shared from "../shared/protocol.js";
import type { Rgb } from "../shared/protocol.js";

export interface Scene {
  /** As the command line takes them, by the names of their flags. */
  settings: Record<string, string>;
  names: string[];
  /** By state. */
  colours: { light: Rgb[]; dark: Rgb[] };
  /** Whether the critical mobility of the 2007 paper is this model's. */
  isAsInPaper: boolean;
  record: string;
}

export interface Frame {
  width: number;
  height: number;
  time: number;
  /** By state. */
  counts: number[];
  /** By species. */
  extinctionTimes: (number | null)[];
  /** Earlier times, each with the density of each species. */
  past: [number, number[]][];
  /** The state of each site. */
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Reply extends Shared.Reply {
  /** The time of a lattice that is saved. */
  time?: number;
}

export interface Messages extends Shared.Messages {
  scene: Scene;
  frame: Frame;
  reply: Reply;
}

export type LatticeConnection = Connection<Messages>;
