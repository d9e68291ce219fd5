// A kind looks as its game file says. What that leaves out is worked out from what the kind is.

/** @import { Ability, Kind } from "../sdk/index.js" */
/** @import { FigureName } from "./art/figures.js" */
/** @import { WeaponName } from "./art/things.js" */
/** @import { Side } from "./catalog.js" */
import { FIGURES } from "./art/figures.js";
import { hsl } from "./art/palette.js";
import { colorOf, labelOf, textOf } from "./fields.js";

/**
 * @typedef {object} Costume
 * @property {FigureName} figure
 * @property {WeaponName | null} weapon
 * @property {string} color
 * @property {string} label
 * @property {import("./sprites/sprite.js").Pending} [art] The game's own, in place of the figure.
 */

/**
 * Words in a kind's name that choose its figure.
 * @type {[FigureName, string][]}
 */
const WORDS = [
  ["knight", "hero guard knight soldier sentry paladin warrior"],
  ["squire", "squire rogue thief adventurer"],
  ["ranger", "ranger scout elf"],
  ["wizard", "wizard sage cleric"],
  ["hunter", "hunter bandit raider"],
  ["king", "king queen lich lord"],
  ["wolf", "wolf hound dog watchdog fox cat jackal beast pet"],
  ["slime", "slime blob ooze jelly pudding"],
  ["skeleton", "skeleton archer bones"],
  ["mage", "mage witch shaman priest healer cultist warlock"],
  ["brute", "brute ogre troll giant boss demon"],
  ["beetle", "beetle spider bug crab ant scarab"],
  ["snake", "snake viper serpent cobra worm"],
  ["golem", "golem statue robot turret"],
  ["ghost", "ghost wraith shade spirit stalker wisp"],
  ["rabbit", "rabbit hare rat mouse critter deer"],
  ["villager", "villager shopkeeper merchant trader keeper smith"],
  ["imp", "imp goblin grunt orc kobold zombie brawler"],
  ["coin", "coin gold money"],
  ["potion", "potion flask elixir"],
  ["heart", "heart health life food"],
  ["gem", "gem crystal xp"],
  ["key", "key"],
  ["chest", "chest crate box treasure"],
];

/** @type {FigureName[]} */
const PLAIN_FIGHTERS = ["imp", "skeleton", "ghost", "wolf"];
/**
 * What each figure with hands holds, unless it shoots.
 * @type {Partial<Record<FigureName, WeaponName>>}
 */
const WEAPONS = {
  knight: "sword",
  squire: "sword",
  ranger: "sword",
  skeleton: "sword",
  king: "sword",
  imp: "club",
  brute: "club",
  hunter: "spear",
  mage: "staff",
  wizard: "staff",
};

/** Neighbours in this list are far apart in colour. */
const HUES = [100, 285, 25, 175, 335, 55, 235, 140, 0, 200];
/** @type {Map<FigureName, number>} */
const USUAL_HUES = new Map([
  ["coin", 44],
  ["key", 48],
  ["chest", 28],
  ["potion", 350],
  ["heart", 355],
]);
const HERO_HUES = [210, 135, 275, 42, 185, 320];
const LARGE_RADIUS = 0.55;

/** @param {string} text */
function hashOf(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
  return hash >>> 8;
}

/** @param {number} index Any whole number. Neighbours get unlike colours. */
export const nthHeroColor = (index) => hsl(HERO_HUES[index % HERO_HUES.length] ?? 0, 70, 56);

/**
 * The same in every player's browser.
 * @param {string} name
 */
export const heroColor = (name) => nthHeroColor(hashOf(name));

/** @param {FigureName} figure */
export const usualColor = (figure) =>
  hsl(USUAL_HUES.get(figure) ?? HERO_HUES[0] ?? 0, FIGURES[figure].saturation, 56);

/**
 * The figure that a look asks for, or else one that a word of the name suggests.
 * @param {{name: string, look?: Record<string, unknown>}} thing
 */
export function chosenFigure({ name, look }) {
  const asked = textOf(look?.figure);
  if (Object.hasOwn(FIGURES, asked)) return /** @type {FigureName} */ (asked);
  return namedFigure(asked) ?? namedFigure(name);
}

/** Returns a function that gives each of one game's kinds a look, unlike those before it. */
export function looksOf() {
  /** @type {{figure: FigureName, hue: number}[]} */
  const taken = [];
  /**
   * @param {Kind} kind
   * @param {Ability[]} abilities
   * @param {Side} side
   * @returns {Costume}
   */
  return (kind, abilities, side) => {
    const named = { name: kind.class ?? kind.item ?? kind.name, look: kind.look };
    const figure = chosenFigure(named) ?? fittingFigure(kind, abilities, side);
    // Sharing a hue is bad, and sharing a figure too is far worse.
    /** @param {number} hue */
    const clashes = (hue) =>
      taken.reduce((sum, old) => sum + (old.hue !== hue ? 0 : old.figure === figure ? 1000 : 1), 0);
    const first = hashOf(named.name) % HUES.length;
    const usual = USUAL_HUES.get(figure) ?? [];
    const hue = [usual, HUES.slice(first), HUES.slice(0, first)]
      .flat()
      .reduce((best, next) => (clashes(next) < clashes(best) ? next : best));
    taken.push({ figure, hue });
    const color = colorOf(kind.look?.color) ?? hsl(hue, FIGURES[figure].saturation, 56);
    return { figure, color, weapon: weaponOf(figure, abilities), label: labelOf(named) };
  };
}

/** @param {string} name */
function namedFigure(name) {
  // The last word is the noun: a "guard_dog" is a dog.
  for (const word of name
    .toLowerCase()
    .split(/[^a-z]+/)
    .reverse()) {
    const match = WORDS.find(([, words]) => words.split(" ").includes(word));
    if (match) return match[0];
  }
  return undefined;
}

/**
 * @param {Kind} kind
 * @param {Ability[]} abilities
 * @param {Side} side
 * @returns {FigureName}
 */
function fittingFigure({ name, gait, radius }, abilities, side) {
  if (name === "item") return "gem";
  if (name === "hero") return abilities[0]?.shape === "bolt" ? "ranger" : "knight";
  if (gait === "hop") return "slime";
  if (radius >= LARGE_RADIUS) return "brute";
  if (abilities.length === 0) return side === "foe" ? "rabbit" : "villager";
  if (abilities.some(({ shape, affects }) => shape === "bolt" || affects === "allies"))
    return "mage";
  if (side !== "foe") return "knight";
  if (gait === "tile") return "golem";
  if (gait === "four_way") return "beetle";
  if (abilities.some(({ shape }) => shape === "dash")) return "wolf";
  return PLAIN_FIGHTERS[hashOf(name) % PLAIN_FIGHTERS.length] ?? "imp";
}

/**
 * @param {FigureName} figure
 * @param {Ability[]} abilities
 * @returns {WeaponName | null}
 */
function weaponOf(figure, [first]) {
  const weapon = WEAPONS[figure];
  if (!first || !weapon) return null;
  return first.shape === "bolt" && weapon !== "staff" ? "bow" : weapon;
}
