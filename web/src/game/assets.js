// Fetches a game's assets, each once. An address is a hash, so what is kept is never stale.

/** More than a game names, and a bound for a page that lives through many reloads. */
const MAX_KEPT = 6000;

/**
 * Remembers what `load` gives for each address. One that failed is tried again when next asked for.
 * @template Value
 * @param {(url: string) => Promise<Value>} load
 * @returns {(url: string) => Promise<Value>}
 */
export function loader(load) {
  /** @type {Map<string, Promise<Value>>} */
  const kept = new Map();
  return (url) => {
    const loading = kept.get(url) ?? load(url);
    if (!kept.delete(url)) loading.catch(() => kept.delete(url));
    kept.set(url, loading);
    if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value ?? url);
    return loading;
  };
}

/** @param {string} url */
export async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response;
}

/** @type {(url: string) => Promise<unknown>} */
export const loadJson = loader(async (url) => (await download(url)).json());

/** @type {(url: string) => Promise<HTMLImageElement>} */
export const loadImage = loader(
  (url) =>
    new Promise((resolve, reject) => {
      const image = new Image();
      // Or one from another node would taint the canvas.
      image.crossOrigin = "anonymous";
      image.onload = () => resolve(image);
      image.onerror = () => reject(new Error(`${url} is not an image that this browser shows.`));
      image.src = url;
    }),
);
