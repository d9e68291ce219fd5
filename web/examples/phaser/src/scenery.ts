import Phaser from "phaser";
import type { ArtLayer, ArtSprite, Door, Game, MapArt, Rect } from "pincer-sdk";
import { frameAt, loadArt } from "pincer-sdk/art";
import { fitView } from "./view";

/** A body's depth is its y, so these are under and over every body. */
const [FLAT, ABOVE] = [-1e9, 1e9];

/** Draws the layers of the map that the game is on. It has a Phaser image for each tile in view. */
export class Scenery {
  private art: MapArt | null = null;
  private readonly pool: Phaser.GameObjects.Image[] = [];

  constructor(
    private readonly scene: Phaser.Scene,
    private readonly pincer: Game,
  ) {
    void this.load();
    // After a portal, and after an edit under `--watch`.
    pincer.on("map", () => void this.load());
  }

  show(time: number, doors: Door[]) {
    const { scrollX, scrollY, width, height } = this.scene.cameras.main;
    const open = new Set(doors.filter((it) => it.open).map((it) => `${it.column},${it.row}`));
    const isOpen = ([x, y, across, down]: Rect) =>
      open.has(`${this.pincer.map.tileAt(x + across / 2, y + down / 2)}`);
    let used = 0;
    for (const layer of this.art?.layers ?? []) {
      for (const sprite of layer.sprites([scrollX, scrollY, width, height])) {
        const { door, feet } = sprite.tile;
        if (door && isOpen(door)) continue;
        const depth = layer.above
          ? ABOVE + used
          : feet === undefined
            ? FLAT + used
            : sprite.y + feet;
        const image = (this.pool[used++] ??= this.scene.add.image(0, 0, "__DEFAULT"));
        this.dress(image, layer, sprite, time).setDepth(depth).setVisible(true);
      }
    }
    for (const image of this.pool.slice(used)) image.setVisible(false);
  }

  private dress(image: Phaser.GameObjects.Image, layer: ArtLayer, sprite: ArtSprite, time: number) {
    const { frames, centre, size, rotation = 0, opacity = 1 } = sprite.tile;
    const { image: index, source } = frames[frameAt(sprite.tile, time)]!;
    const texture = this.scene.textures.get(this.art!.images[index]!.url);
    if (!texture.has(`${source}`)) texture.add(`${source}`, 0, ...source);
    return image
      .setTexture(texture.key, `${source}`)
      .setPosition(sprite.x + centre[0], sprite.y + centre[1])
      .setScale(size[0] / source[2], size[1] / source[3])
      .setAngle(rotation)
      .setAlpha(layer.opacity * opacity)
      .setTint(parseInt(layer.tint?.slice(1) ?? "ffffff", 16));
  }

  private async load() {
    const [{ map }, { load, textures }] = [this.pincer, this.scene];
    const art = await loadArt(this.pincer);
    for (const { url } of art?.images ?? []) if (!textures.exists(url)) load.image(url, url);
    await new Promise((done) => load.once("complete", done).start());
    if (map !== this.pincer.map) return;
    this.art = art;
    if (art) fitView(art);
  }
}
