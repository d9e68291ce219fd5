// The links that players hand on: an invitation to a room, and the key to a hero.

/** @typedef {{name: string, tokens: string[]}} Guest */

/** @param {string} room */
export const inviteLink = (room) =>
  new URL(`?${new URLSearchParams({ room })}`, location.href).href;

/**
 * Its secret is in the fragment, which a browser sends to no server.
 * @param {Guest} guest
 */
export const heroLink = (guest) => `${location.origin}${location.pathname}#${writeGuest(guest)}`;

/** @param {Guest} guest */
export const writeGuest = ({ name, tokens }) =>
  String(new URLSearchParams([["hero", name], ...tokens.map((token) => ["key", token])]));

/**
 * @param {string} text As {@link writeGuest} gave it.
 * @returns {Guest | null}
 */
export function readGuest(text) {
  const fields = new URLSearchParams(text);
  const [name, tokens] = [fields.get("hero")?.trim(), fields.getAll("key").filter(Boolean)];
  return name && tokens.length > 0 ? { name, tokens } : null;
}

/**
 * Finds either link in what was pasted, which may have a chat's words or brackets round it.
 * @param {string} text
 */
export function readLink(text) {
  const room = /[?&]room=([a-z\d]+)/i.exec(text)?.[1];
  return { room, guest: readGuest(/#(hero=[^\s<>()"']*[\w-])/.exec(text)?.[1] ?? "") };
}
