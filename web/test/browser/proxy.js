// A TCP proxy on loopback that makes the server seem far away.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { seeded } from "../support/fixtures.js";

/**
 * Holds each piece of data for `delay` milliseconds, give or take up to `jitter`, in each
 * direction, and keeps its order. It ends with the test.
 */
export async function distant(t, server, { delay = 150, jitter = 40 } = {}) {
  const [host, port] = server.address.split(":");
  const random = seeded(5);
  const sockets = new Set();
  /** The sockets whose link was cut. They stay open, and nothing more is passed on. */
  const severed = new WeakSet();
  let isCut = false;

  function forward(from, to) {
    const queue = [];
    function drain() {
      while (queue[0]?.due <= performance.now()) {
        const { pass } = queue.shift();
        if (!severed.has(from)) pass();
      }
      if (queue.length > 0) setTimeout(drain, queue[0].due - performance.now());
    }
    function hold(pass) {
      const due = performance.now() + delay + (random() * 2 - 1) * jitter;
      if (queue.push({ due, pass }) === 1) drain();
    }
    sockets.add(from.setNoDelay(true));
    from.on("data", (data) => hold(() => to.write(data)));
    from.on("close", () => hold(() => to.end()));
    // A reset is followed by `close`.
    from.on("error", () => {});
  }

  const listener = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(port), host);
    forward(near, far);
    forward(far, near);
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  t.after(() => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  });

  const address = `127.0.0.1:${listener.address().port}`;
  return {
    address,
    url: `http://${address}/`,
    /** Silences every connection for good, telling neither end, and turns new ones away. */
    cut() {
      isCut = true;
      for (const socket of sockets) severed.add(socket);
    },
    mend: () => (isCut = false),
  };
}
