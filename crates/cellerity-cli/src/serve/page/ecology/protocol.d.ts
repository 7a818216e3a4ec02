// What the server sends to the ecology page; see ecology/sight.rs. State 0 is an empty site, and each
// species has the next.

import type { Rgb } from "../protocol.js";

export interface Setup {
  /** As the command line takes them, by the names of their flags. */
  settings: Record<string, string>;
  names: string[];
  /** By state. */
  colours: { light: Rgb[]; dark: Rgb[] };
  /** Whether the critical mobility of the 2007 paper is this model's. */
  isAsInPaper: boolean;
  record: string;
}

export interface Playing {
  isRunning: boolean;
  speed: number;
  /** For each speed, the time that a frame or a step takes. */
  strides: number[];
  failure: string | null;
}

export interface Sites {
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

export interface EcologyMessages {
  setup: Setup;
  playing: Playing;
  sites: Sites;
}
