/** @import { Device } from "../input/devices.js" */
import { ACTIVITY_COLORS, STATE_COLORS, WHITE } from "../art/palette.js";
import { make, whenChanged } from "../dom.js";

/** @type {Record<Device, Record<"hero" | "spectator", string[]>>} Keys and their meanings. */
const HINTS = {
  keyboard: {
    hero: ["WASD:walk", "Mouse:aim", "Click:attack", "E:use", "Enter:chat"],
    spectator: ["WASD:move the view", "Click:the minimap to jump"],
  },
  gamepad: {
    hero: ["Left stick:walk", "Right stick:aim", "RT:attack", "Y:use", "D-pad:menu"],
    spectator: ["Left stick:move the view"],
  },
  touch: {
    hero: ["Left:drag to walk", "Right:hold to attack"],
    spectator: ["Left:drag to move the view"],
  },
};

/** @type {Record<Device, string>} For a hero with an ability that is cast when it is let go. */
const AIM_HINTS = {
  keyboard: "Hold:aim a spell, Esc to cancel",
  gamepad: "Hold:aim a spell, Y to cancel",
  touch: "Spell:drag to aim",
};
const INSPECT_HINT = "I:monsters' minds";

/**
 * @typedef {object} About
 * @property {Device} device
 * @property {"hero" | "spectator"} role
 * @property {boolean} aims
 * @property {boolean} mayInspect
 * @property {string} advice
 */

/** One line on the controls in use, and what the game itself has to say. */
export class Help {
  element = make("p", { id: "help" });
  update = whenChanged((/** @type {About} */ about) => {
    const { device, role, aims, mayInspect } = about;
    const lines = HINTS[device][role].concat(
      aims ? AIM_HINTS[device] : [],
      mayInspect && device === "keyboard" ? INSPECT_HINT : [],
    );
    const hints = lines.map((hint) => {
      const [key = "", meaning] = hint.split(":");
      return make("span", {}, make("kbd", {}, key), ` ${meaning}`);
    });
    this.element.replaceChildren(...hints, make("span", { className: "advice" }, about.advice));
  });
}

/** What the colours and lines of the inspection overlay mean. */
export function legend() {
  const marks = [
    ...[...STATE_COLORS, ...ACTIVITY_COLORS].map(([label, color]) => ["●", label, color]),
    ["●", "by its brain", WHITE],
    ["━", "route"],
    ["┅", "target"],
    ["◇", "ring place"],
    ["✕", "cut-off spot"],
    ["◎", "search spot"],
    ["◀", "field of view"],
    ["○", "hearing"],
  ];
  const items = marks.map(([mark = "", meaning = "", color = ""]) => {
    const sign = make("span", {}, mark);
    sign.style.color = color;
    return make("li", {}, sign, meaning);
  });
  return make("ul", { id: "legend", className: "panel", hidden: true }, ...items);
}
