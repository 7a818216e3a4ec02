// What every page is sent; see `protocol` in cellerity-player. Numbers that can outgrow 2^53 are strings.

export type Rgb = [number, number, number];

export type Request = { type: string } & Record<string, unknown>;

export interface Hello {
  mostBytes: number;
  /** The name of each speed. */
  speeds: string[];
  usualSpeed: number;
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
}

export interface Reply {
  id: number | null;
  error?: string;
  warnings?: string[];
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Messages {
  hello: Hello;
  status: Status;
  reply: Reply;
}
