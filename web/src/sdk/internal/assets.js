import { socketUrl } from "./api.js";

/**
 * The address of one of a game's images, sounds or descriptions, if there is such a one.
 * @param {string | URL} server
 * @param {unknown} name An asset's id, or a key of `assets`.
 * @param {Record<string, string>} [assets] From a welcome, or from `describeGame`.
 * @returns {string | undefined}
 */
export function assetUrl(server, name, assets = {}) {
  const id = String(Object.hasOwn(assets, String(name)) ? assets[String(name)] : name);
  if (!/^[\da-f]{32}\./.test(id)) return undefined;
  return new URL(`assets/${id}`, socketUrl(server).replace("ws", "http")).href;
}
