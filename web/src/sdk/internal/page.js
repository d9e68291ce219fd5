// What the SDK needs of a browser. Elsewhere these do nothing.

export const isHidden = () => globalThis.document?.hidden === true;

/**
 * Listens for the page being hidden or shown, and for the network coming back.
 * @param {() => void} listener
 * @returns {() => void} Stops listening.
 */
export function onPageChange(listener) {
  const page = globalThis.document?.defaultView;
  const types = ["visibilitychange", "online"];
  for (const type of types) page?.addEventListener(type, listener);
  return () => types.forEach((type) => page?.removeEventListener(type, listener));
}

/**
 * Merely reading these throws where the player has blocked storage.
 * @param {"localStorage" | "sessionStorage"} name
 */
export function pageStorage(name) {
  try {
    return globalThis.document?.defaultView?.[name] ?? null;
  } catch {
    return null;
  }
}
