// Small pictures for the page: a game's own if it has them, and else the client's.

/** @import { Game, Look, Rect } from "../sdk/index.js" */
/** @import { FigureName } from "./art/figures.js" */
import { FIGURES } from "./art/figures.js";
import { ICONS, paintIcon } from "./art/icons.js";
import { FROST } from "./art/palette.js";
import { portrait } from "./art/sprites.js";
import { loadImage } from "./assets.js";
import { Catalog } from "./catalog.js";
import { context, make } from "./dom.js";
import { colorOf } from "./fields.js";
import { usualColor } from "./looks.js";
import { loadSprite } from "./sprites/sprite.js";

/** Pixels each way. Frames of 8, 12, 16, 24, 32, 48 and 64 fill it evenly. */
const SIDE = 192;
const IMAGE = /\.(png|jpg|gif|webp|bmp|svg)(#|$)/;

/** @typedef {(ctx: CanvasRenderingContext2D) => void} Painter */
/** @typedef {{look?: Look, sprite?: string}} Thing */

/**
 * The icon with a name: one in `[assets]`, or that of an item, a monster, a class, an ability or an
 * effect, or one of the client's figures and icons.
 * @param {Game} game
 * @param {string} name
 * @returns {HTMLElement | null}
 */
export function iconOf(game, name) {
  const { welcome } = game;
  const is = (other = "") => other.toLowerCase() === name.toLowerCase();
  const asset = (/** @type {unknown} */ id) => game.asset(id);
  const declared = Object.keys(welcome.assets ?? {}).find(is);
  if (IMAGE.test(asset(declared) ?? ""))
    return pictureOf(asset, { look: { icon: declared ?? "" } });

  const kind = welcome.kinds.find((it) => is(it.item ?? it.class ?? it.name));
  if (kind) {
    const { figure, color } = new Catalog(welcome).costumeOf(kind);
    return pictureOf(asset, kind, figurePainter(figure, color));
  }
  const ability = welcome.abilities.find((it) => is(it.name));
  if (ability) return abilityIcon(game, ability);
  const effect = welcome.effects?.find((it) => is(it.name));
  if (effect?.look?.icon || effect?.sprite) return pictureOf(asset, effect);

  const figure = /** @type {FigureName | undefined} */ (Object.keys(FIGURES).find(is));
  if (figure) return pictureOf(asset, {}, figurePainter(figure, usualColor(figure)));
  return ICONS.has(name) ? pictureOf(asset, { look: { icon: name } }) : null;
}

/**
 * @param {Game} game
 * @param {Game["welcome"]["abilities"][number]} ability
 */
export const abilityIcon = (game, ability) =>
  pictureOf(
    (name) => game.asset(name),
    { look: ability.look },
    (ctx) => paintIcon(ctx, ability, game.welcome.effects ?? []),
  );

/**
 * A thing's `icon`, or else its sprite, or else what `drawn` paints.
 * @param {(name: unknown) => string | undefined} asset
 * @param {Thing} thing
 * @param {Painter} [drawn]
 */
export function pictureOf(asset, { look, sprite }, drawn) {
  const canvas = make("canvas", { className: "icon", width: SIDE, height: SIDE });
  const ctx = context(canvas);
  const fallBack = () => {
    const path = ICONS.get(String(look?.icon));
    if (!path) return drawn?.(ctx);
    ctx.scale(SIDE / 32, SIDE / 32);
    ctx.fillStyle = colorOf(look?.color) ?? FROST;
    return ctx.fill(new Path2D(path));
  };
  const [icon, sheet] = [asset(look?.icon), asset(sprite)];
  if (icon) paintImage(ctx, icon).catch(fallBack);
  else if (sheet && !look?.icon) paintSprite(ctx, sheet).catch(fallBack);
  else fallBack();
  return canvas;
}

/**
 * @param {FigureName} figure
 * @param {string} color
 * @returns {Painter}
 */
export const figurePainter = (figure, color) => (ctx) => {
  const drawing = portrait(figure, color);
  // A portrait has room for the tallest figure and its weapon.
  const side = Math.min((FIGURES[figure].height + 12) / 41, 1) * drawing.height;
  const area = [(drawing.width * 20) / 42 - side / 2, drawing.height * 0.92 - side, side, side];
  ctx.drawImage(drawing, .../** @type {Rect} */ (area), 0, 0, SIDE, SIDE);
};

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} url It may end in the part that is meant, as `#xywh=0,0,16,16`.
 */
async function paintImage(ctx, url) {
  const [file = "", region] = url.split("#xywh=");
  const image = await loadImage(file);
  const area = region?.split(",").map(Number) ?? [0, 0, image.width, image.height];
  fit(ctx, image, /** @type {Rect} */ (area));
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} url
 */
async function paintSprite(ctx, url) {
  const { image, animations } = await loadSprite(url);
  const frame = animations.find("idle")?.frames[0];
  if (frame) fit(ctx, image, frame.area);
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {HTMLImageElement} image
 * @param {Rect} area
 */
function fit(ctx, image, area) {
  const scale = SIDE / Math.max(area[2], area[3]);
  const [width, height] = [area[2] * scale, area[3] * scale];
  ctx.imageSmoothingEnabled = scale < 2;
  ctx.drawImage(image, ...area, (SIDE - width) / 2, (SIDE - height) / 2, width, height);
}
