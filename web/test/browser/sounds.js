// Hears what a page plays.

/** From now on, notes the length of each sound that is started and is not silent. */
export const listen = ({ page }) =>
  page.evaluate(() => {
    const { start } = AudioBufferSourceNode.prototype;
    window.heard = [];
    AudioBufferSourceNode.prototype.start = function (...when) {
      const isSilent = this.buffer.getChannelData(0).every((sample) => Math.abs(sample) < 0.01);
      if (!isSilent)
        window.heard.push(`${this.loop ? "loop " : ""}${this.buffer.duration.toFixed(2)}`);
      window.audio = this.context;
      start.apply(this, when);
    };
  });

/** In seconds, such as "0.25" or "loop 12.80". */
export const heard = ({ page }) => page.evaluate(() => window.heard);
