// The server's secret. It comes in the address, and is stored so that a second tab works without it.

import { recall, remember } from "../shared/storage.js";

let token = new URLSearchParams(location.search).get("token") ?? "";

/** @param {string} path */
export function withSecret(path, secret = token) {
  return `${path}?token=${encodeURIComponent(secret)}`;
}

/**
 * Finds a secret that the server takes. One that has started again has a new one, which another tab may
 * have stored.
 * @returns {Promise<"granted" | "refused" | "away">}
 */
export async function findAccess() {
  for (const secret of new Set([token, recall("localStorage", "token")].filter(Boolean))) {
    const response = await fetch(withSecret("/access", secret)).catch(() => undefined);
    if (!response) return "away";
    if (response.ok) {
      token = secret;
      remember("localStorage", "token", secret);
      history.replaceState(null, "", withSecret(location.pathname));
      for (const link of document.querySelectorAll(".modes a")) {
        if (link instanceof HTMLAnchorElement) link.href = withSecret(link.pathname);
      }
      return "granted";
    }
  }
  return "refused";
}
