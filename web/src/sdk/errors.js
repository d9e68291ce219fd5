/**
 * Why a connection failed or ended. `code` is one of the server's error codes, or one of the SDK's:
 *
 * - `unreachable`: no Pincer server answered;
 * - `connection_lost`: the link broke, or the server went silent;
 * - `bad_frame`: the server sent something that cannot be decoded;
 * - `desync`: the replica no longer matches the server's checksum.
 */
export class PincerError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {ErrorOptions} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.name = "PincerError";
    /** @readonly */
    this.code = code;
  }
}
