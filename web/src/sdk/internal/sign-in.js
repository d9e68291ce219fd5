/** @import { TokenStorage } from "../types.js" */
import { post, socketUrl } from "./api.js";
import { Keyring } from "./connection/keyring.js";
import { PincerError } from "./errors.js";

/**
 * Gives an account the characters of the guest who has played here under a name, if one has. Call
 * it between your login and `join`. It is safe to repeat.
 * @param {string | URL} server
 * @param {object} options
 * @param {string} options.token From your own sign-in.
 * @param {string} options.name As the guest gave it to `join`.
 * @param {TokenStorage | null} [options.storage] Likewise.
 * @returns {Promise<{from: number, to: number}[]>} The slot that each character had, and has now.
 */
export async function signIn(server, { token, name, storage }) {
  const keyring = new Keyring(socketUrl(server), { name, storage });
  const slots = [];
  for (const guest of keyring.guests) {
    try {
      slots.push(...(await post(server, "sign-in", { guest }, token)).slots);
      keyring.forget(guest);
    } catch (error) {
      if (!(error instanceof PincerError && error.code === "unknown_guest")) throw error;
    }
  }
  return slots;
}
