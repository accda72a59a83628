// Measures the time for which a pair is in view, in as many stretches as it takes.

export class Clock {
  #pair = null;
  #since = null;

  /** `spend(pair, seconds)` is called at the end of each stretch. */
  constructor(spend) {
    this.spend = spend;
    document.addEventListener("visibilitychange", () => this.lap());
    addEventListener("pagehide", () => this.lap());
  }

  /** Time this pair from now on, or with null none. */
  watch(pair) {
    if (pair?.id !== this.#pair?.id) this.lap(pair);
  }

  lap(next = this.#pair) {
    if (this.#since !== null) this.spend(this.#pair, (performance.now() - this.#since) / 1000);
    this.#pair = next;
    this.#since = next && !document.hidden ? performance.now() : null;
  }
}
