// What every page is sent; see `protocol` in cellerity-player. Numbers that can outgrow 2^53 are strings.

export type Rgb = [number, number, number];

export type Request = { type: string } & Record<string, unknown>;

/** A drawing that was kept when a server stopped, or a tab was closed. */
export interface Drawing {
  name: string;
  /** In milliseconds since 1970. */
  time: number;
}

export interface Drawings {
  latest(): Promise<Drawing | null | undefined>;
  restore(name: string): Promise<void>;
  discard(name: string): Promise<void>;
}

/** Ending whatever the player is doing, by ending its worker. */
export interface Stopping {
  stop(): void;
  /** What that would lose, if anything. */
  loss(): string | undefined;
}

/** The way to a player. The optional parts are those of a player in the page's own worker. */
export interface Transport {
  /** `onLoss` is told why no more replies will come to the requests so far. */
  open(receive: (message: Reply & { type: string }) => void, onLoss: (cause: string) => void): void;
  /** Returns whether there was a player to send it to. */
  send(message: Uint8Array<ArrayBuffer>): boolean;
  /** Why there is none. */
  absence: string;
  /** What the worker has started from: no archive, the one before a reload, a stop or a crash, or a closed tab's. */
  source?: "nothing" | "reload" | "stop" | "drawing";
  /** Waits, for a few seconds at most, until leaving the page would lose nothing. */
  untilStored?(): Promise<void>;
  stopping?: Stopping;
  drawings?: Drawings;
}

export interface Hello {
  mostBytes: number;
  /** The name of each speed. */
  speeds: string[];
  usualSpeed: number;
  drawing?: Drawing | null;
}

export interface Scene {
  /** The speed that the pattern's author wants, which stands in for one of the notches. */
  pace?: { notch: number; name: string } | null;
}

export interface Status {
  speed: number;
  isPlaying: boolean;
  /** Whether it is on its way to some goal, which a pause would give up. */
  isTravelling: boolean;
  isBusy: boolean;
  failure: string | null;
  /** The number of failures so far, since the next may have the same words. */
  failures: number;
  /** The number of changes so far. A run is not one. */
  changes: number;
  canUndo: boolean;
  canRedo: boolean;
}

export interface Reply {
  id: number | null;
  error?: string;
  warnings?: string[];
  /** The next drawing to offer. */
  drawing?: Drawing | null;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Messages {
  hello: Hello;
  scene: Scene;
  status: Status;
  reply: Reply;
}
