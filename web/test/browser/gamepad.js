/** Chromium cannot be given a gamepad, so the page is told of one. It returns once that is read. */
export function setGamepad({ page }, { axes = [0, 0, 0, 0], buttons = [] }) {
  const pad = {
    axes,
    buttons: Array.from({ length: 16 }, (_, index) => ({ pressed: buttons.includes(index) })),
  };
  return page.evaluate(
    (state) => new Promise((read) => (navigator.getGamepads = () => (read(), [state]))),
    pad,
  );
}
