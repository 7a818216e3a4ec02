// The script's entry. It runs as a page, as that page's worker, or in somebody else's page.

export function start() {
  return typeof document === "undefined" ? startWorker() : startInDocument();
}

async function startWorker() {
  const { serve } = await import("./engine/worker.js");
  serve();
}

/** In somebody else's page, it returns the function that renders a notebook's viewer. */
async function startInDocument() {
  const { host } = await import("./shared/host.js");
  if (!host.kind) {
    const { renderWidget } = await import("./embed/widget.js");
    return renderWidget;
  }
  const { buildPage } = await import("./shared/page.js");
  const transport = host.kind === "server" ? await toServer() : await toWorker();
  buildPage(transport);
  let page;
  if (host.page === "life") page = await import("./life/main.js");
  else page = await import("./lattice/main.js");
  // The page's parts are for the browser tests and the benchmark.
  Object.assign(window, { cellerity: page.startPage(transport) });
}

async function toServer() {
  const { SocketTransport } = await import("./transport/socket.js");
  return new SocketTransport();
}

async function toWorker() {
  const { WorkerTransport } = await import("./transport/worker.js");
  return new WorkerTransport();
}
