// What the ecology page is sent; see `lattice/page.rs` in cellerity-player. State 0 is the background, each
// species has the next, and a wall has the last.

import type { Connection } from "../shared/connection.js";
import type * as Shared from "../shared/protocol.js";
import type { Rgb } from "../shared/protocol.js";

export interface Parameter {
  name: string;
  /** Its key in `settings`. */
  setting: string;
  /** The highest, if species differ. */
  value: number;
  range: [number, number] | null;
}

export interface Scene extends Shared.Scene {
  /** As the command line takes them, by the names of their flags. */
  settings: Record<string, string>;
  parameters: Parameter[];
  /** Those of reactions that are built in. */
  models: string[];
  names: string[];
  background: string;
  /** By state. */
  colours: { light: Rgb[]; dark: Rgb[] };
  /** Whether the critical mobility of the 2007 paper is this model's. */
  isAsInPaper: boolean;
  /** The changes that make these settings from the default ones. */
  link: [string, string][] | null;
  isPainted: boolean;
  record: string;
}

export interface Status extends Shared.Status {
  time: number;
}

export interface Frame {
  width: number;
  height: number;
  time: number;
  /** By state, without the walls. */
  counts: number[];
  /** By species. */
  extinctionTimes: (number | null)[];
  /** Whether nothing more can happen. */
  isAtRest: boolean;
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
  status: Status;
  frame: Frame;
  reply: Reply;
}

export type LatticeConnection = Connection<Messages>;
