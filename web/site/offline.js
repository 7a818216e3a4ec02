// Cellerity's service worker. It keeps the site's files, and gives them when the network does not.

const FILES = ["./", "index.html", "ecology.html", "cellerity.js"].map(
  (name) => new URL(name, location.href).href,
);
const CACHE = `cellerity ${FILES[0]}`;

/** Only the part of a service worker's events that is used here. */
const on =
  /** @type {(type: string, listener: (event: { request: Request, waitUntil: Function, respondWith: Function }) => void) => void} */ (
    /** @type {unknown} */ (addEventListener)
  );

/** @param {string} address */
async function fetchAndKeep(address) {
  const response = await fetch(address);
  // A host may lead `ecology.html` on to `ecology`, and a page cannot be given a response that says so.
  const plain = new Response(response.body, response);
  if (plain.ok) await (await caches.open(CACHE)).put(address, plain.clone());
  return plain;
}

on("install", (event) => event.waitUntil(Promise.all(FILES.map(fetchAndKeep))));

on("fetch", (event) => {
  const [path] = event.request.url.split(/[?#]/);
  const address = FILES.find((file) => file === path || file === `${path}.html`);
  if (!address) return;
  const kept = async () => (await caches.match(address, { cacheName: CACHE })) ?? Response.error();
  event.respondWith(fetchAndKeep(address).catch(kept));
});
