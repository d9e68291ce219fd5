"""Plays Pincer over the JSON form of docs/protocol.md. Needs `pip install websockets`."""

import argparse
import asyncio
import contextlib
import itertools
import json
import math
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

Json = dict[str, Any]


def decide(welcome: Json, entities: list[Json]) -> Json:
    """Heads straight for the nearest enemy, or else for a portal, ignoring walls."""
    me = next(each for each in entities if each["id"] == welcome["hero"])
    hero = welcome["kinds"][0]
    hostile = next(team["hostile"] for team in welcome["teams"] if team["name"] == hero["team"])
    prey = {kind["name"] for kind in welcome["kinds"] if kind["team"] in hostile} - {"hero", "item"}
    enemies = [each for each in entities if each["kind"] in prey and each["state"] != "dead"]
    if enemies:
        enemy = min(enemies, key=lambda each: math.hypot(each["x"] - me["x"], each["y"] - me["y"]))
        move = [enemy["x"] - me["x"], enemy["y"] - me["y"]]  # The server cuts it to length 1.
        return {"move": move, "target": enemy["id"], "use": next(iter(hero["abilities"]), None)}
    if welcome["map"]["portals"]:
        x, y, width, height = welcome["map"]["portals"][0]["area"]
        return {"move": [x + width / 2 - me["x"], y + height / 2 - me["y"]]}
    return {}


async def play(socket: ClientConnection, name: str) -> None:
    await socket.send(json.dumps({"type": "join", "name": name}))
    seq = itertools.count(1)
    async for frame in socket:
        match json.loads(frame):  # Any other type is ignored, since later releases add them.
            case {"type": "welcome"} as welcome:
                print(f"joined room {welcome['room']} as hero {welcome['hero']}")
            case {"type": "map", "map": entered}:
                welcome["map"] = entered
                print(f"entered {entered['name']}")
            case {"type": "snapshot", "tick": tick, "entities": entities, "events": events}:
                for event in events:
                    if event["type"] == "hit":
                        print(f"{event['by']} hit {event['target']} for {event['damage']}")
                    elif event["type"] == "death":
                        print(f"{event['target']} died")
                step = {"type": "input", "seq": next(seq), "seen": tick}
                await socket.send(json.dumps(step | decide(welcome, entities)))
            case {"type": "redirect", "url": url}:
                async with connect(url) as elsewhere:
                    return await play(elsewhere, name)
            case {"type": "error", "code": code, "message": message}:
                raise SystemExit(f"{code}: {message}")


async def main(url: str, name: str, seconds: float | None) -> None:
    async with connect(url) as socket:  # It closes with code 1000, so the hero leaves at once.
        with contextlib.suppress(asyncio.TimeoutError, asyncio.CancelledError):
            await asyncio.wait_for(play(socket, name), seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", nargs="?", default="ws://127.0.0.1:7777/ws")
    parser.add_argument("--name", default="python")
    parser.add_argument("--seconds", type=float, help="leave after this long")
    options = parser.parse_args()
    try:
        asyncio.run(main(options.url, options.name, options.seconds))
    except (OSError, WebSocketException) as error:
        raise SystemExit(f"{options.url}: {error}") from None
