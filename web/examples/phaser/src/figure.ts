import Phaser from "phaser";
import type { Entity } from "pincer-sdk";
import { TILE, view } from "./view";

const INK = 0x1d2b22;
const BAR = 32;

/** A hero or a monster: a ball with eyes, in the colour that the game file gives it. */
export class Figure extends Phaser.GameObjects.Container {
  private readonly ball: Phaser.GameObjects.Arc;
  private readonly creature: Phaser.GameObjects.Container;
  private readonly health: Phaser.GameObjects.Rectangle;

  constructor(scene: Phaser.Scene, entity: Entity) {
    super(scene);
    const { add } = scene;
    const radius = entity.radius * TILE;
    const color = Phaser.Display.Color.ValueToColor(String(entity.look.color ?? "#cccccc")).color;

    this.ball = add.circle(0, 0, radius, color);
    const eyes = [-1, 1].map((side) => add.circle(radius / 2, (side * radius) / 3, 3, INK));
    this.creature = add.container(0, 0, [this.ball, ...eyes]);
    this.health = add.rectangle(-BAR / 2, -radius - 8, BAR, 4, 0xe5484d).setOrigin(0, 0.5);
    const shadow = add.ellipse(0, radius * 0.7, radius * 2, radius, INK, 0.3);
    const style = { font: "bold 14px sans-serif", stroke: "#1d2b22", strokeThickness: 3 };
    const name = add.text(0, -radius - 12, entity.name ?? "", style).setOrigin(0.5, 1);
    this.add([shadow, this.creature, this.health, name]);
  }

  show(entity: Entity) {
    const { x, y } = view.toScreen({ x: entity.x, y: entity.y });
    this.setPosition(x, y).setDepth(y);
    this.setAlpha(entity.state === "dead" ? 0.35 : 1);
    this.creature.setY(view.toScreen(entity).y - y).setRotation(view.rotation(entity.facing));
    this.ball.setStrokeStyle(3, entity.state === "attack" ? 0xffffff : INK);
    this.health.setScale(entity.health / entity.max_health, 1);
    this.health.setVisible(entity.health < entity.max_health);
  }
}
