import Phaser from "phaser";
import { join, PincerError } from "pincer-sdk";
import { Meadow } from "./meadow";

const query = new URLSearchParams(location.search);
const status = document.querySelector("#status")!;

try {
  const game = await join("/ws", {
    name: query.get("name") ?? "Wanderer",
    room: query.get("room") ?? undefined,
  });

  const showState = () => {
    if (game.state === "playing") status.textContent = `Room ${game.room.code}`;
    else if (game.state === "reconnecting") status.textContent = "Reconnecting…";
    else status.textContent = game.error?.message ?? "You have left.";
  };
  showState();
  game.on("state", showState);
  game.on("welcome", showState);

  new Phaser.Game({
    backgroundColor: "#1d2b22",
    scale: { mode: Phaser.Scale.RESIZE },
    scene: new Meadow(game),
  });
} catch (error) {
  if (!(error instanceof PincerError)) throw error;
  status.textContent = error.message;
}
