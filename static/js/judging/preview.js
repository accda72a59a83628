// Stands in for the site in a lead's preview, with pairs that came with the page. Nothing leaves the page.

export class Preview {
  #answered = new Set();

  constructor(pairs) {
    this.pairs = pairs;
  }

  state = async () => ({ state: "open" });
  stored = async () => null;
  context = async (pair) => pair.context;

  async put(pair, answer) {
    this.#answered.add(pair.id);
    return { ...(await this.next()), stored: answer };
  }

  async next() {
    const real = this.pairs.filter((pair) => !pair.practice);
    const done = real.filter(({ id }) => this.#answered.has(id)).length;
    const pairs = this.pairs.filter(({ id }) => !this.#answered.has(id));
    return { done, total: real.length, share: real.length, state: "open", pairs };
  }
}
