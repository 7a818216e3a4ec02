// The worker: it passes messages to and from the engine, and polls it between them.

import { encode } from "../shared/message.js";
import { instantiate } from "./instance.js";

export function serve() {
  const starting = instantiate((message) => postMessage(message, { transfer: [message.buffer] }));
  // A timer would wait for 4 ms at the least. A message to oneself lets the page's come first, and no more.
  const { port1, port2 } = new MessageChannel();
  let [isDue, hasEnded, timer] = [false, false, 0];

  /**
   * After a failure, the engine's memory cannot be trusted.
   * @param {(engine: Awaited<typeof starting>) => void} work
   */
  async function withEngine(work) {
    try {
      const engine = await starting;
      if (!hasEnded) work(engine);
    } catch (error) {
      if (!hasEnded) postMessage(encode({ type: "crash", cause: String(error) }));
      hasEnded = true;
    }
  }

  function pollSoon() {
    clearTimeout(timer);
    if (!isDue) port1.postMessage(null);
    isDue = true;
  }

  port2.onmessage = () =>
    withEngine((engine) => {
      isDue = false;
      const wait = engine.poll();
      if (wait === 0) pollSoon();
      else if (wait > 0) timer = setTimeout(pollSoon, Math.ceil(wait));
    });

  onmessage = ({ data }) =>
    withEngine((engine) => {
      engine.receive(data);
      pollSoon();
    });
}
