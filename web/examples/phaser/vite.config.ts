import { defineConfig } from "vite";

export default defineConfig({
  // While you work, Vite serves the page and passes the rest on to `pincer serve game`.
  server: {
    proxy: {
      "/ws": { target: "ws://127.0.0.1:7777", ws: true },
      "/api": { target: "http://127.0.0.1:7777" },
      "/assets": { target: "http://127.0.0.1:7777" },
    },
  },
  // Once it is built, Pincer serves the page itself.
  build: { outDir: "game/public", assetsInlineLimit: 0, chunkSizeWarningLimit: 2000 },
});
