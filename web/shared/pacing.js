// Work that the page does by itself whenever something changes, and which must not crowd out the player's.

/**
 * Returns a function that has `work` done soon. One is under way at a time, with a rest after each that grows with
 * how long it took. If it fails, the next wish for it tries again.
 * @param {() => Promise<unknown>} work
 * @param {() => number} leastRest In milliseconds.
 */
export function paced(work, leastRest) {
  let [isWanted, isBusy] = [false, false];
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    while (isWanted) {
      isWanted = false;
      const start = performance.now();
      await work().catch(() => {});
      const rest = Math.max(leastRest(), 4 * (performance.now() - start));
      await new Promise((done) => setTimeout(done, rest));
    }
    isBusy = false;
  };
}
