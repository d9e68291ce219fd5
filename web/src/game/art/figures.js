// The cast, as SVG paths. Each faces right, with its body's centre at the origin, a radius of
// about 10, and its feet at y = 6. Parts are listed back to front.

/**
 * `body`, `shade` and `light` take the kind's hue, and `eye` its side's colour.
 * @typedef {"body" | "shade" | "light" | "eye" | "ink" | "metal" | "steel" | "bone" | "wood"
 *   | "skin" | "gold" | "white"} Paint
 */

/**
 * A paint, a path, and for a foot the way that it swings.
 * @typedef {[Paint, string] | [Paint, string, 1 | -1]} Part
 */

/**
 * @typedef {object} Figure
 * @property {number} height How far it stands above the origin.
 * @property {number} saturation
 * @property {Part[]} parts
 */

/**
 * @param {number} x
 * @param {number} y
 * @param {number} across
 */
const oval = (x, y, across, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0Z`;

/**
 * @param {Paint} paint
 * @returns {Part[]}
 */
const feet = (paint, apart = 3.4) => [
  [paint, oval(0.4 - apart, 5, 2.8, 2), 1],
  [paint, oval(0.4 + apart, 5, 2.8, 2), -1],
];

/** @satisfies {Record<string, Figure>} */
export const FIGURES = {
  knight: {
    height: 24,
    saturation: 72,
    parts: [
      ["shade", "M-3-9C-9-7-11-1-12 4Q-6 6 0 3Z"],
      ...feet("steel"),
      ["body", "M-6-8H6L7 3Q0 5.5-7 3Z"],
      ["wood", "M-6.6-1.2H6.6L6.8 1H-6.8Z"],
      ["gold", "M0-1.6H3V1.4H0Z"],
      ["body", "M2-20C0-26-9-26-12-16C-8-19-5-18-3-16Z"],
      ["metal", "M-7-13A7.5 7.5 0 0 1 8-13V-8Q0-4-7-8Z"],
      ["steel", "M-7-13A7.5 7.5 0 0 1-3-19.6Q-5.5-13-3.5-6.6L-7-8Z"],
      ["ink", "M-1.5-14.5H8V-12H4.8V-8H2.6V-12H-1.5Z"],
    ],
  },
  imp: {
    height: 17,
    saturation: 48,
    parts: [
      ...feet("shade"),
      ["shade", oval(0, -1, 6, 5.5)],
      ["wood", "M-6 0H6L4.5 4.5L1 3L-2 5L-5 3.5Z"],
      ["body", "M-4-13L-14-16Q-12-8-5-7Z M6-13L14-17Q13-9 7-7Z"],
      ["body", oval(1, -9.5, 8, 6.8)],
      ["light", oval(-1, -13.5, 3.6, 1.5)],
      ["ink", "M-3.5-12.5L2-10.5V-7.6H-2.5Z M8.2-12.5L3.6-10.5V-7.6H7.6Z"],
      ["eye", oval(0.2, -9.4, 1.3) + oval(5.6, -9.4, 1.3)],
      ["ink", "M-1.5-6H6.5Q3-2.5-1.5-6Z"],
      ["white", "M-0.5-6H1.5L0.5-4Z M3.5-6H5.5L4.5-4Z"],
    ],
  },
  wolf: {
    height: 17,
    saturation: 26,
    parts: [
      ["shade", "M-8-5C-13-4-17-8-16-14C-13-10-10-11-6-8Z"],
      ["shade", "M-6-1H-3V6H-6Z", -1],
      ["shade", "M5-1H8V6H5Z", 1],
      ["body", "M-10-2H-5.5L-6.5 6.5H-9.5Z", 1],
      ["body", "M1-1H5L4.5 6.5H1.5Z", -1],
      ["body", "M-10-3C-11-9-4-9-1-9L1-12L7-9C10-4 8 2 3 2C-2 0-9 3-10-3Z"],
      ["shade", "M-8-7.5L-5-10.5L-3.5-9L-1-12.5L0-10.5L3-13L3-6Q-2-4.5-8-7.5Z"],
      ["light", "M4-5L10-5L8 0L6.5-1L4.5 2Z"],
      ["shade", "M7-12L10-18L11.5-11Z"],
      ["body", "M2.5-9L4-18L8-13Q12-13 13-10L18-8.5Q17.5-4 12-4Q4-2 2.5-9Z"],
      ["light", "M10-6.5L17.5-7Q16.5-4 12-4Z"],
      ["ink", oval(17.2, -8.3, 1.4) + "M7.5-11.8L12.5-9.8L11.5-7.8L8-8.4Z"],
      ["eye", oval(10, -9.6, 1.2)],
    ],
  },
  slime: {
    height: 13,
    saturation: 62,
    parts: [
      ["body", "M-10 2C-10-6-4-9-2-13C3-10 10-6 10 2C10 8-10 8-10 2Z"],
      ["shade", "M-10 2C-10 8 10 8 10 2C6 5.5-5 5-9.5-1.5Z"],
      ["light", "M-6.5-2C-6-5-4-7-2.5-8.5C-2-6-4-4-6.5-2Z"],
      ["ink", oval(1.5, -2, 1.9, 2.6) + oval(6.6, -2, 1.7, 2.6)],
      ["eye", oval(2, -2.3, 0.9, 1.2) + oval(7, -2.3, 0.9, 1.2)],
    ],
  },
  skeleton: {
    height: 20,
    saturation: 55,
    parts: [
      ["shade", "M-3-8L-10 3L-7 2L-5 4.5L0 1Z"],
      ["bone", "M-3.5 0H-1.5V4.5H0V6.5H-3.5Z", 1],
      ["bone", "M2 0H4V4.5H5.5V6.5H2Z", -1],
      ["bone", "M-4.5-7H5L4 1.5H-3.5Z"],
      ["ink", "M-4.5-3.6H-0.5V-2.6H-4.5Z M1-3.6H5V-2.6H1Z M-4-1H-0.5V0H-4Z M1-1H4.5V0H1Z"],
      ["body", "M-8-11C-9-17-6-20-7-22C2-22 9-19 8.5-11L6-5.5H-6Z"],
      ["bone", oval(2, -12.5, 6, 5) + "M-1-9H6V-5.8H-1Z"],
      [
        "ink",
        oval(0.2, -12.4, 2) + oval(5.2, -12.4, 1.8) + "M1-8H1.8V-5.8H1Z M3.4-8H4.2V-5.8H3.4Z",
      ],
      ["eye", oval(0.5, -12.3, 0.9) + oval(5.4, -12.3, 0.9)],
    ],
  },
  mage: {
    height: 25,
    saturation: 52,
    parts: [
      ["body", "M-4.5-9H5.5L9 5Q0 8-9 5Z"],
      ["shade", "M-4.5-9H-1L-3.5 6.3L-9 5Z"],
      ["gold", "M2-5H3.5L4.5 6.2L2.5 6.4Z"],
      ["ink", oval(1, -9.5, 6, 4.8)],
      ["eye", oval(0.6, -9, 1.2) + oval(4.6, -9, 1.2)],
      ["body", "M-5-14C-3-18-4-21-8-24C0-26 4-21 6.5-14Z"],
      ["shade", oval(0.5, -13.4, 10.5, 2.3)],
      ["gold", "M-4.2-16.8H5.4L6.2-14.8H-4.8Z"],
    ],
  },
  brute: {
    height: 19,
    saturation: 36,
    parts: [
      ...feet("shade", 4),
      ["shade", oval(9, -3, 3, 5.5)],
      ["body", "M-9-8C-9-16 9-16 9-8C10 0 7 4 0 4C-7 4-10 0-9-8Z"],
      ["light", oval(1.8, -2.2, 5, 4.4)],
      ["wood", "M-8 0.5Q0 3 8 0.5L6 4.5L2 4L0 6L-6.5 4.5Z"],
      ["shade", oval(-8.5, -3, 3.2, 5.8)],
      ["steel", "M-12-7C-12-14-4-14-4-8Z"],
      [
        "bone",
        "M-1.5-13C-5-14-6-17-4.5-20C-3.5-17-1.5-16.5 0.5-16Z M7-13C10-14 11-17 9.5-20C8.5-17 7-16.5 5-16Z",
      ],
      ["shade", oval(2.8, -11.2, 5.4, 5)],
      ["body", oval(2.8, -12, 4.8, 4.2)],
      ["ink", "M-0.5-14L2.6-12.6V-11H0Z M7-14L4-12.6V-11H6.7Z M0-9H6.4V-8H0Z"],
      ["eye", oval(1.4, -12, 0.75) + oval(5.3, -12, 0.75)],
      ["white", "M0-8L0.4-10.5L1.6-8Z M4.8-8L6-10.5L6.4-8Z"],
    ],
  },
  beetle: {
    height: 12,
    saturation: 58,
    parts: [
      ["steel", "M-7 0H-5L-8 6.5H-10Z M3 0H5L7 6.5H5Z", 1],
      ["steel", "M-2 0H0L-0.5 7H-2.5Z", -1],
      ["bone", "M10-3C13-4 14-7 13-11C17-7 17-1 11 1Z"],
      ["shade", oval(8, -1, 4.6, 4)],
      ["body", "M-11 1C-12-14 7-14 6.5 1Q-2 5-11 1Z"],
      ["shade", "M-11 1Q-2 5 6.5 1L6.4-1.5Q-2 2-11-1.5Z" + oval(-5, -4, 1.5) + oval(1.5, -4, 1.5)],
      ["light", oval(-2.5, -8, 3.6, 1.2)],
      ["ink", oval(9.6, -1.6, 1.9)],
      ["eye", oval(9.8, -1.6, 1.1)],
    ],
  },
  snake: {
    height: 17,
    saturation: 55,
    parts: [
      ["shade", "M-7 3C-12 3-14-1-13-6C-11-2-9-1-6-1Z"],
      ["shade", oval(0, 3, 9.5, 3.8)],
      ["body", oval(-0.5, -0.5, 7.5, 3.2)],
      ["body", "M0-1C2-5-3-8-2-12L4-12C3-8 8-5 6 0Z"],
      ["light", "M3.5 0C5.5-5 1-7 1.5-10H4C4-7 8-5 6 0Z"],
      ["eye", "M10-11.5H13L15-13L14-11L15-9L13-10.5H10Z"],
      ["body", "M-2.5-12C-2-19 8-17 11.5-12C11-8-2-7-2.5-12Z"],
      ["ink", "M2-15L7-13.2L6-11.2L2.6-11.6Z"],
      ["eye", oval(4.5, -12.9, 1.1)],
    ],
  },
  golem: {
    height: 19,
    saturation: 24,
    parts: [
      ["shade", "M-6 1H-1V6.5H-6Z", 1],
      ["shade", "M1.5 1H6.5V6.5H1.5Z", -1],
      ["shade", "M-11.5-9H-7V2H-11.5Z M7-9H11.5V2H7Z"],
      ["body", "M-8-11H8L6.5 2H-6.5Z"],
      ["light", "M-8-11H8L7.8-9H-7.8Z"],
      ["body", "M-4-18H7V-10H-4Z"],
      ["light", "M-4-18H7V-16.4H-4Z"],
      ["ink", "M-1.5-15H7V-12H-1.5Z M1-8L4.2-4L1 0L-2.2-4Z"],
      ["eye", "M0-14.3H2.2V-12.7H0Z M4-14.3H6.2V-12.7H4Z M1-6.3L2.8-4L1-1.7L-0.8-4Z"],
    ],
  },
  ghost: {
    height: 19,
    saturation: 42,
    parts: [
      ["light", "M-7.5-10C-7-21 9-21 8.5-10C8.5-4 8 0 6 4L3 1L-1 5L-3.5 1.5L-11 4Q-7.5-2-7.5-10Z"],
      ["body", "M-7.5-10C-7.5-13-6-16-4-17Q-6-8-1 5L-3.5 1.5L-11 4Q-7.5-2-7.5-10Z"],
      ["light", "M6-6L13-5L11-1.5L6-2Z", 1],
      ["ink", oval(0.6, -11, 2, 2.8) + oval(5.6, -11, 1.8, 2.8) + oval(3.2, -5, 1.5, 2)],
      ["eye", oval(0.9, -10.6, 1) + oval(5.8, -10.6, 1)],
    ],
  },
  rabbit: {
    height: 20,
    saturation: 34,
    parts: [
      ["white", oval(-9, -1, 2.8)],
      ...feet("body", 4),
      ["light", oval(-1, -1, 7.6, 6)],
      ["body", "M5-10C4-16 6-20 8-20C10-17 9-13 8-9Z"],
      ["light", "M2-9C-2-14-1-19 1-20C4-18 5-13 5.5-10Z"],
      ["light", oval(5.5, -6.5, 5.2, 4.6)],
      ["body", oval(-3, 0.5, 4, 3.5)],
      ["ink", oval(7, -7.4, 1.3) + oval(10.4, -5.6, 0.8)],
    ],
  },
  villager: {
    height: 21,
    saturation: 50,
    parts: [
      ...feet("wood"),
      ["body", "M-5-8H6C9-3 8 2 7 4H-7C-8 1-8-4-5-8Z"],
      ["bone", "M-1.5-5H5L6 4H-2.5Z"],
      ["skin", oval(1, -11.5, 6, 5.6)],
      ["white", "M-2-9.5Q3-10.5 7-9.5Q6-4 3-3.5Q-1-4.5-2-9.5Z"],
      ["ink", oval(1.4, -12, 0.9) + oval(5, -12, 0.9)],
      ["shade", "M-5-15C-5-22 7-22 7-15Z" + oval(1, -15.2, 9.5, 1.9)],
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

/** @typedef {keyof typeof FIGURES} FigureName */
/** @typedef {keyof typeof WEAPONS} WeaponName */
