import { connect } from "../../src/sdk/index.js";
import { welcome } from "./fixtures.js";

/** Starts to join a server that the test plays, in virtual time. */
export function dial(t, options = {}) {
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"] });
  const server = {
    received: [],
    closed: false,
    sendBytes: (bytes) => server.socket.onmessage({ data: Uint8Array.from(bytes).buffer }),
    send: (message) => server.sendBytes(Buffer.from(JSON.stringify(message))),
  };
  class WebSocket {
    constructor(url, protocol) {
      Object.assign(server, { socket: this, protocol });
    }
    send = (frame) => server.received.push(Buffer.from(frame));
    close = () => (server.closed = true);
  }
  const now = () => Date.now();
  return { server, joining: connect("ws://test/ws", { name: "ada", WebSocket, now, ...options }) };
}

export async function joined(t) {
  const { server, joining } = dial(t);
  server.send(welcome());
  const connection = await joining;
  const endings = [];
  connection.on("close", (error) => endings.push(error && error.code));
  return { server, connection, endings };
}
