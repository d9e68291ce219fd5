// One line chart in SVG, with both axes from zero.

/** @typedef {{ x: number, y: number, hollow: boolean }} Dot */
/** @typedef {{ title: string, x: string, y: string, lines: { colour: string, dots: Dot[] }[] }} Chart */

export const CHART = { width: 340, height: 250 };
const AREA = { left: 52, right: 316, top: 48, bottom: 204 };
const INK = { strong: "#1c2128", weak: "#57606a", grid: "#e1e4e8" };

/**
 * Round values from zero to at least `most`.
 * @param {number} most
 */
export function axisTicks(most) {
  if (!(most > 0)) return [0, 1];
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 5 >= most) ?? 10);
  const length = Math.ceil(most / step) + 1;
  return Array.from({ length }, (_, index) => Number((index * step).toPrecision(6)));
}

/** @param {Chart} chart */
export function drawChart({ title, x, y, lines }) {
  const { left, right, top, bottom } = AREA;
  const dots = lines.flatMap((line) => line.dots);
  const across = axis(Math.max(...dots.map((dot) => dot.x)), left, right);
  const up = axis(Math.max(...dots.map((dot) => dot.y)), bottom, top);
  /** @param {number} tick */
  const show = (tick) => tick.toLocaleString("en-US");
  return [
    heading(16, 18, title, 13),
    text(16, 35, y),
    text((left + right) / 2, bottom + 34, x, "middle"),
    ...across.ticks.map((tick) => text(across.at(tick), bottom + 17, show(tick), "middle")),
    ...up.ticks.flatMap((tick) => [
      `<path d="M${left} ${up.at(tick)}H${right}" stroke="${INK.grid}"/>`,
      text(left - 8, up.at(tick) + 4, show(tick), "end"),
    ]),
    ...lines.flatMap(({ colour, dots: own }) => {
      const points = own.map((dot) => `${across.at(dot.x)},${up.at(dot.y)}`).join(" ");
      return [
        `<polyline points="${points}" fill="none" stroke="${colour}" stroke-width="2"/>`,
        ...own.map((dot) => marker(across.at(dot.x), up.at(dot.y), colour, dot.hollow)),
      ];
    }),
  ].join("\n");
}

/**
 * @param {number} most
 * @param {number} from
 * @param {number} to
 */
function axis(most, from, to) {
  const ticks = axisTicks(most);
  const scale = (to - from) / Math.max(...ticks);
  return {
    ticks,
    at: (/** @type {number} */ value) => Math.round((from + value * scale) * 10) / 10,
  };
}

/** @type {(x: number, y: number, colour: string, hollow: boolean) => string} */
export const marker = (x, y, colour, hollow) =>
  `<circle cx="${x}" cy="${y}" r="3.5" fill="${hollow ? "#fff" : colour}" stroke="${colour}" stroke-width="1.5"/>`;

/** @type {(x: number, y: number, words: string, anchor?: string) => string} */
export const text = (x, y, words, anchor = "start") =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" fill="${INK.weak}">${words}</text>`;

/** @type {(x: number, y: number, words: string, size: number) => string} */
export const heading = (x, y, words, size) =>
  `<text x="${x}" y="${y}" font-size="${size}" font-weight="bold" fill="${INK.strong}">${words}</text>`;
