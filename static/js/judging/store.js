// What the page remembers for one evaluator, shared by their tabs. One key a value, so that tabs cannot clash.

export class Store {
  #memory = new Map();
  #storage;

  /** Without a name, or where storage is blocked or full, a value lasts as long as the page. */
  constructor(name) {
    this.prefix = `evalsite:${name}:`;
    try {
      if (name) this.#storage = localStorage;
    } catch {}
  }

  get wouldLoseValues() {
    return this.#memory.size > 0;
  }

  get(name) {
    const key = this.prefix + name;
    return JSON.parse(this.#memory.get(key) ?? this.#storage?.getItem(key) ?? null);
  }

  /** The values whose names begin so. */
  all(start) {
    const keys = [...new Set([...this.#memory.keys(), ...Object.keys(this.#storage ?? {})])];
    const own = keys.filter((key) => key.startsWith(this.prefix + start));
    return own.map((key) => this.get(key.slice(this.prefix.length))).filter(Boolean);
  }

  set(name, value) {
    const [key, text] = [this.prefix + name, JSON.stringify(value)];
    try {
      this.#storage.setItem(key, text);
      this.#memory.delete(key);
    } catch {
      this.#memory.set(key, text);
    }
  }

  remove(name) {
    this.#memory.delete(this.prefix + name);
    this.#storage?.removeItem(this.prefix + name);
  }

  /** Call back when another tab changes a value whose name begins so. */
  watch(start, callback) {
    addEventListener("storage", (event) => event.key?.startsWith(this.prefix + start) && callback());
  }
}
