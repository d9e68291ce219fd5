/** What a server's `/metrics` said, or the difference of two such readings. */
export class Metrics {
  #values;

  /** @param {Map<string, number>} values by name and labels */
  constructor(values) {
    this.#values = values;
  }

  /**
   * Names lose their first word, which is the server's.
   * @param {string} text
   */
  static parse(text) {
    const samples = [...text.matchAll(/^[a-z]+_(\S+) (\S+)$/gm)];
    return new Metrics(new Map(samples.map(([, name = "", value]) => [name, Number(value)])));
  }

  /** @param {Metrics} earlier */
  since(earlier) {
    const growth = new Map(this.#values);
    for (const [name, value] of earlier.#values) growth.set(name, this.get(name) - value);
    return new Metrics(growth);
  }

  /** @param {string} name */
  get(name) {
    const value = this.#values.get(name);
    if (value === undefined) throw new Error(`/metrics has no ${name}`);
    return value;
  }

  /**
   * The values of a family with one label, by that label.
   * @param {string} name
   * @returns {[string, number][]}
   */
  family(name) {
    const members = [...this.#values].filter(([key]) => key.startsWith(`${name}{`));
    return members.map(([key, value]) => [key.split('"')[1] ?? "", value]);
  }

  /**
   * Interpolated within its bucket, as Prometheus does. Past the last bound it is that bound, and
   * with no observations it is null.
   * @param {string} histogram
   * @param {number} share
   */
  quantile(histogram, share) {
    const buckets = this.family(`${histogram}_bucket`)
      .map(([bound, count]) => ({ bound: bound === "+Inf" ? Infinity : Number(bound), count }))
      .sort((a, b) => a.bound - b.bound);
    const rank = share * (buckets.at(-1)?.count ?? 0);
    if (rank === 0) return null;
    let below = { bound: 0, count: 0 };
    for (const bucket of buckets.slice(0, -1)) {
      if (bucket.count >= rank) {
        const beyond = (bucket.count - rank) / (bucket.count - below.count);
        return bucket.bound - beyond * (bucket.bound - below.bound);
      }
      below = bucket;
    }
    return below.bound;
  }
}
