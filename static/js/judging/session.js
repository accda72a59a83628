// The evaluator's side of the API. An answer is stored in the browser first and sent until the site has it.

const REMEMBERED_ANSWERS = 50;
const TIMEOUT_MS = 15_000;
const RETRY_MS = 2_000;
const POLL_MS = 15_000;

export class Session {
  /** The site's last reply. */
  progress = null;
  /** Why the last request failed: "offline", "unsaved" or "revoked". */
  trouble = null;
  refused = false;
  #memory = new Map();
  #syncing = false;
  #timer;

  constructor({ api, token, store }, onChange) {
    Object.assign(this, { api, token, onChange, prefix: `evalsite:${store}:` });
    addEventListener("online", () => this.sync());
    // Another tab has answered or saved something.
    addEventListener("storage", (event) => {
      if (!event.key?.startsWith(this.prefix)) return;
      onChange();
      if (!document.hidden) this.#syncIn(RETRY_MS);
    });
    document.addEventListener("visibilitychange", () => document.hidden || this.sync());
    addEventListener("beforeunload", (event) => {
      if (this.unsent.length && (this.trouble || this.#memory.size)) event.preventDefault();
    });
  }

  /** The latest answers, oldest first, as {pair, answer, order, sent}. One key each, so that tabs cannot clash. */
  get answers() {
    const keys = new Set([...this.#memory.keys(), ...attempt(() => Object.keys(localStorage), [])]);
    const names = [...keys].filter((key) => key.startsWith(`${this.prefix}pair:`));
    return names.map((key) => this.get(key.slice(this.prefix.length))).filter(Boolean).sort((a, b) => a.order - b.order);
  }

  get unsent() {
    return this.answers.filter((entry) => !entry.sent);
  }

  /** The reserved pairs that no tab has answered. */
  get queue() {
    return (this.progress?.pairs ?? []).filter((pair) => !this.answerTo(pair));
  }

  answerTo(pair) {
    return this.get(`pair:${pair.id}`)?.answer;
  }

  submit(pair, answer) {
    const order = this.get(`pair:${pair.id}`)?.order ?? (this.answers.at(-1)?.order ?? 0) + 1;
    this.set(`pair:${pair.id}`, { pair, answer, order, sent: false });
    this.refused = false;
    this.sync();
  }

  async sync() {
    if (this.#syncing) return;
    this.#syncing = true;
    clearTimeout(this.#timer);
    try {
      // One tab sends at a time, so that an older answer cannot overtake its correction.
      await (navigator.locks?.request(this.prefix, () => this.#send()) ?? this.#send());
    } catch (error) {
      this.trouble = error.trouble ?? "offline";
    }
    this.#syncing = false;
    if (this.trouble !== "revoked") {
      if (this.trouble || this.unsent.length) this.#syncIn(this.trouble ? RETRY_MS : 0);
      else if (!this.queue.length && this.progress.state !== "closed" && !this.progress.completion) this.#syncIn(POLL_MS);
    }
    this.onChange();
  }

  context(pair) {
    return this.#call(`${pair.id}/context/`);
  }

  get(name) {
    const key = this.prefix + name;
    return JSON.parse(this.#memory.get(key) ?? attempt(() => localStorage.getItem(key), null));
  }

  /** Where storage is blocked or full, the value lasts as long as the page. */
  set(name, value) {
    const [key, text] = [this.prefix + name, JSON.stringify(value)];
    try {
      localStorage.setItem(key, text);
      this.#memory.delete(key);
    } catch {
      this.#memory.set(key, text);
    }
  }

  #forget(pair) {
    const key = `${this.prefix}pair:${pair.id}`;
    this.#memory.delete(key);
    attempt(() => localStorage.removeItem(key));
  }

  #syncIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => document.hidden && !this.unsent.length || this.sync(), milliseconds);
  }

  async #send() {
    let reply = null;
    for (let entry; (entry = this.unsent[0]); ) {
      const name = `pair:${entry.pair.id}`;
      reply = await this.#call(`${entry.pair.id}/`, entry.answer);
      if (!reply) {
        this.refused = true;
        this.#forget(entry.pair);
        continue;
      }
      // A correction made meanwhile has yet to be sent.
      if (JSON.stringify(this.get(name)) === JSON.stringify(entry)) this.set(name, { ...entry, sent: true });
      this.progress = reply;
      this.onChange();
    }
    this.progress = reply ?? (await this.#call("")) ?? fail("unsaved");
    // The site still offers a pair that it had acknowledged: it was restored from a backup.
    for (const { id } of this.progress.pairs) {
      const entry = this.get(`pair:${id}`);
      if (entry?.sent) this.set(`pair:${id}`, { ...entry, sent: false });
    }
    for (const old of this.answers.slice(0, -REMEMBERED_ANSWERS)) if (old.sent) this.#forget(old.pair);
  }

  /** The reply, or null if the site itself refused the request for good. Throws if trying again may help. */
  async #call(path, answer) {
    const response = await fetch(this.api + path, {
      method: answer ? "PUT" : "GET",
      body: answer && JSON.stringify(answer),
      headers: { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    // A proxy or a Wi-Fi login page can answer with any status, so only the site's own JSON is believed.
    const body = await response.json().catch(() => fail("unsaved"));
    if (body.error?.code === "not_authenticated") fail("revoked");
    const isRefusal = ["invalid", "not_found", "closed", "already_judged"].includes(body.error?.code);
    if (!isRefusal && !(response.ok && (body.pairs || body.before))) fail("unsaved");
    this.trouble = null;
    return isRefusal ? null : body;
  }
}

function fail(trouble) {
  throw Object.assign(new Error(trouble), { trouble });
}

function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}
