// Items and weapons.

/** @import { Figure, Part } from "./parts.js" */
import { oval } from "./parts.js";

/** @satisfies {Record<string, Figure>} */
export const THINGS = {
  coin: {
    height: 7,
    saturation: 80,
    parts: [
      ["shade", oval(0.8, -1, 4.6, 5.4)],
      ["body", oval(-0.2, -1, 4.4, 5.4)],
      ["light", "M-1.2-4H0.8V2H-1.2Z"],
    ],
  },
  potion: {
    height: 13,
    saturation: 75,
    parts: [
      ["wood", "M-1.8-13H1.8V-9H-1.8Z"],
      ["metal", "M-2.6-10.5H2.6V-5H-2.6Z" + oval(0, -1, 6.4, 6)],
      ["body", "M-5.2-2.6H5.2C7 6.4-7 6.4-5.2-2.6Z"],
      ["light", oval(-2.4, -0.2, 1, 1.4)],
    ],
  },
  gem: {
    height: 9,
    saturation: 75,
    parts: [
      ["body", "M-6.5-4L-3.5-8H3.5L6.5-4L0 4Z"],
      ["light", "M-6.5-4L-3.5-8H1L-2-4Z"],
      ["shade", "M2-4H6.5L0 4Z"],
    ],
  },
  heart: {
    height: 9,
    saturation: 80,
    parts: [
      ["body", "M0 4C-11-3-5-12 0-6C5-12 11-3 0 4Z"],
      ["light", oval(-3.2, -4.6, 1.4)],
    ],
  },
  key: {
    height: 8,
    saturation: 70,
    parts: [
      ["body", "M-2-3.4H8V2H6V-1H4.6V1H2.6V-1H-2Z"],
      ["body", oval(-4.6, -2.2, 3.8)],
      ["ink", oval(-4.6, -2.2, 1.4)],
    ],
  },
  chest: {
    height: 12,
    saturation: 45,
    parts: [
      ["shade", "M-11-3H11V6H-11Z"],
      ["body", "M-11-3C-11-14 11-14 11-3Z"],
      ["ink", "M-11-3.4H11V-2.2H-11Z"],
      ["gold", "M-8.4-8.6L-6-10V6H-8.4Z M8.4-8.6L6-10V6H8.4Z M-2-5H2V1H-2Z"],
      ["ink", oval(0, -1.6, 0.8, 1.2)],
    ],
  },
};

/**
 * Each is held at the origin and points right.
 * @satisfies {Record<string, Part[]>}
 */
export const WEAPONS = {
  sword: [
    ["wood", "M-3-1H2V1H-3Z"],
    ["metal", "M3-1.6H14L17 0L14 1.6H3Z"],
    ["gold", "M1.5-3.6H3.3V3.6H1.5Z"],
  ],
  club: [
    ["wood", "M-2-1L9-2.8C14-3.5 14 3.5 9 2.8L-2 1Z"],
    ["metal", "M7.5-2.4L9-5L10.5-2.6Z M7.5 2.4L9 5L10.5 2.6Z"],
  ],
  spear: [
    ["wood", "M-9-0.8H13V0.8H-9Z"],
    ["metal", "M12 0L14-2.4L20 0L14 2.4Z"],
  ],
  staff: [
    ["wood", "M-7-0.9H12V0.9H-7Z"],
    ["eye", "M10.5 0L14-2.8L18 0L14 2.8Z"],
  ],
  bow: [
    ["bone", "M-0.3-9H0.3V9H-0.3Z"],
    ["wood", "M-0.5-10Q11 0-0.5 10L0 8Q6.5 0 0-8Z"],
  ],
};

/** What stands where a hero fell. @type {Part[]} */
export const GRAVE = [
  ["steel", "M-7 5V-8C-7-17 7-17 7-8V5Z"],
  ["metal", "M-5 5V-8C-5-15.5 7-16.5 7-8V5Z"],
  ["steel", "M0-11H2V-8H5V-6H2V1H0V-6H-3V-8H0Z"],
  ["wood", "M-9.5 6.5Q0 0.5 9.5 6.5Z"],
];

/** @typedef {keyof typeof WEAPONS} WeaponName */
