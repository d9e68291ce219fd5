import Phaser from "phaser";
import type { Events, Game } from "pincer-sdk";
import { Figure } from "./figure";
import { Scenery } from "./scenery";
import { TILE, view } from "./view";

const KEYS = ["W", "A", "S", "D", "UP", "LEFT", "DOWN", "RIGHT", "SPACE", "SHIFT"] as const;
type Key = (typeof KEYS)[number];

/** Draws what the server says, and tells it what the player does. It has no rules of its own. */
export class Meadow extends Phaser.Scene {
  private readonly figures = new Map<number, Figure>();
  private scenery!: Scenery;
  private keys!: Record<Key, Phaser.Input.Keyboard.Key>;

  constructor(private readonly pincer: Game) {
    super("meadow");
  }

  create() {
    this.scenery = new Scenery(this, this.pincer);

    this.keys = this.input.keyboard!.addKeys(KEYS.join()) as typeof this.keys;
    // On each key as well as in each frame, so that no press falls between two frames.
    for (const key of Object.values(this.keys)) key.on("down", this.steer, this);

    // Starting Phaser took a while, so some have entered already.
    for (const entity of this.pincer.frame().entities.values()) this.addFigure(entity);
    this.pincer.on("enter", (entity) => this.addFigure(entity));
    this.pincer.on("leave", ({ id }) => {
      this.figures.get(id)?.destroy();
      this.figures.delete(id);
    });
    this.pincer.on("attack", (attack) => this.showSwing(attack));
    this.pincer.on("hit", (hit) => this.showDamage(hit));
  }

  update(time: number) {
    this.steer();
    const { entities, hero, doors } = this.pincer.frame(time);
    for (const [id, entity] of entities) this.figures.get(id)?.show(entity);
    if (hero) {
      const { x, y } = view.toScreen(hero);
      this.cameras.main.centerOn(Math.round(x), Math.round(y));
    }
    this.scenery.show(time, doors);
  }

  private steer() {
    const held = (...keys: Key[]) => Number(keys.some((key) => this.keys[key].isDown));
    this.pincer.control({
      move: view.move(held("D", "RIGHT") - held("A", "LEFT"), held("S", "DOWN") - held("W", "UP")),
      use: held("SHIFT") ? "dash" : held("SPACE") ? "swing" : null,
    });
  }

  private addFigure(entity: Events["enter"]) {
    this.figures.set(entity.id, this.add.existing(new Figure(this, entity)));
  }

  private showSwing(attack: Events["attack"]) {
    const ability = this.pincer.welcome.abilities.find(({ name }) => name === attack.ability);
    if (ability?.shape !== "arc") return;
    const { x, y } = view.toScreen(attack);
    const half = (ability.angle ?? 0) / 2;
    const arc = this.add.arc(
      x,
      y,
      (ability.range + 0.35) * TILE,
      -half,
      half,
      false,
      0xffffff,
      0.6,
    );
    this.fade(arc.setRotation(view.rotation(attack.aim)), { duration: 180 });
  }

  private showDamage(hit: Events["hit"]) {
    if (hit.damage === 0) return;
    const { x, y } = view.toScreen({ ...hit, z: 0.8 });
    const color = hit.target === this.pincer.welcome.hero ? "#ff6b5e" : "#ffe066";
    const style = { color, font: "bold 20px sans-serif", stroke: "#1d2b22", strokeThickness: 4 };
    const text = this.add.text(x, y, `${hit.damage}`, style).setOrigin(0.5).setDepth(Infinity);
    this.fade(text, { y: y - TILE, duration: 700 });
  }

  private fade(targets: Phaser.GameObjects.GameObject, tween: { duration: number; y?: number }) {
    this.tweens.add({ targets, alpha: 0, ...tween, onComplete: () => targets.destroy() });
  }
}
