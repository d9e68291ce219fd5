/**
 * Why something failed, in words that a player can be shown. `code` is one of the server's error
 * codes, or one of the SDK's:
 *
 * - `unreachable`: no Pincer server answered;
 * - `wrong_protocol`: the server speaks another version of the protocol;
 * - `connection_lost`: the link broke, or the server went silent;
 * - `bad_frame`: the server sent something that cannot be decoded;
 * - `desync`: the view no longer matches the server's checksum;
 * - `no_token`: the function that was given as `token` failed;
 * - `request_failed`: the game's script answered a request with an error;
 * - `no_reply`: a request went unanswered.
 */
export class PincerError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {{cause?: unknown, ends_at?: number}} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.name = "PincerError";
    /** @readonly */
    this.code = code;
    /**
     * For `banned`, when the ban ends, in seconds since 1970. It is undefined if it never does.
     * @readonly
     */
    this.ends_at = options?.ends_at;
  }
}

/** @param {unknown} [cause] */
export const unreachable = (cause) =>
  new PincerError("unreachable", "The server cannot be reached.", { cause });

export const connectionLost = () =>
  new PincerError("connection_lost", "The connection to the server was lost.");

export const wrongProtocol = () =>
  new PincerError("wrong_protocol", "The server is of another version. Try reloading the game.");

/**
 * For the frames that docs/protocol.md says to refuse. Its stack tells which rule was broken.
 * @param {unknown} [cause]
 */
export const badFrame = (cause) =>
  new PincerError("bad_frame", "The server sent something that cannot be read.", { cause });
