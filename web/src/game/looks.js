// A game file says nothing of art, so each kind's look is worked out from what it is.

/** @import { Ability, Kind } from "../sdk/index.js" */
/** @import { FigureName, WeaponName } from "./art/figures.js" */
/** @import { Side } from "./catalog.js" */

/** @typedef {{figure: FigureName, weapon: WeaponName | null, hue: number}} Look */

/**
 * Words in a kind's name that choose its figure.
 * @type {[FigureName, string][]}
 */
const WORDS = [
  ["knight", "hero guard knight soldier sentry paladin"],
  ["wolf", "wolf hound dog watchdog fox cat jackal beast pet"],
  ["slime", "slime blob ooze jelly pudding"],
  ["skeleton", "skeleton archer bones"],
  ["mage", "mage wizard witch shaman priest healer cultist warlock"],
  ["brute", "brute ogre troll giant boss demon"],
  ["beetle", "beetle spider bug crab ant scarab"],
  ["snake", "snake viper serpent cobra worm"],
  ["golem", "golem statue robot turret"],
  ["ghost", "ghost wraith shade spirit stalker wisp"],
  ["rabbit", "rabbit hare rat mouse critter deer"],
  ["villager", "villager shopkeeper merchant trader keeper"],
  ["imp", "imp goblin grunt orc kobold zombie brawler hunter"],
];

/** @type {FigureName[]} */
const PLAIN_FIGHTERS = ["imp", "skeleton", "ghost", "wolf"];
/** @type {FigureName[]} */
const WITH_HANDS = ["knight", "imp", "skeleton", "mage", "brute"];

/** Neighbours in this list are far apart in colour. */
const HUES = [100, 285, 25, 175, 335, 55, 235, 140, 0, 200];
const HERO_HUES = [210, 150, 42, 275, 185, 320];
const LARGE_RADIUS = 0.55;

/** @param {string} text */
function hashOf(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
  return hash >>> 8;
}

/**
 * The same in every player's browser.
 * @param {string} name
 */
export const heroHue = (name) => HERO_HUES[hashOf(name) % HERO_HUES.length] ?? 0;

/** Returns a function that gives each of one game's kinds a look, unlike those before it. */
export function looksOf() {
  /** @type {{figure: FigureName, hue: number}[]} */
  const taken = [];
  /**
   * @param {Kind} kind
   * @param {Ability[]} abilities
   * @param {Side} side
   * @returns {Look}
   */
  return (kind, abilities, side) => {
    const figure = namedFigure(kind.name) ?? fittingFigure(kind, abilities, side);
    // Sharing a hue is bad, and sharing a figure too is far worse.
    /** @param {number} hue */
    const clashes = (hue) =>
      taken.reduce((sum, old) => sum + (old.hue !== hue ? 0 : old.figure === figure ? 1000 : 1), 0);
    const first = hashOf(kind.name) % HUES.length;
    const hue = [...HUES.slice(first), ...HUES.slice(0, first)].reduce((best, next) =>
      clashes(next) < clashes(best) ? next : best,
    );
    taken.push({ figure, hue });
    return { figure, hue, weapon: weaponOf(figure, abilities) };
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
  if (!first || !WITH_HANDS.includes(figure)) return null;
  if (figure === "mage") return "staff";
  if (first.shape === "bolt") return "bow";
  return figure === "brute" || figure === "imp" ? "club" : "sword";
}
