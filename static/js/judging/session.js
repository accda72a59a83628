// An evaluator's work. An answer is stored in the browser first and sent until the site has it.
import { fail } from "./site.js";

const REMEMBERED_ANSWERS = 50;
const RETRY_MS = 2_000;
const POLL_MS = 15_000;
const TYPING_MS = 500;

export class Session {
  /** The site's last reply. */
  progress = null;
  /** Why the last request failed: "offline", "unsaved" or "revoked". */
  trouble = null;
  /** Why an answer was not stored: "refused", or "overtaken" by one from another device. */
  loss = null;
  #syncing = false;
  #timer;

  constructor(site, store, onChange) {
    Object.assign(this, { site, store, onChange });
    addEventListener("online", () => this.sync());
    store.watch("pair:", () => {
      onChange();
      if (!document.hidden) this.#syncIn(RETRY_MS);
    });
    document.addEventListener("visibilitychange", () => document.hidden || this.sync());
    addEventListener("beforeunload", (event) => {
      const retrying = this.trouble && this.trouble !== "revoked";
      if (this.unsent.length && (retrying || store.wouldLoseValues)) event.preventDefault();
    });
  }

  /** The latest answers, oldest first, as {pair, answer, order, sent}. A sent one is as the site stored it. */
  get answers() {
    return this.store.all("pair:").sort((a, b) => a.order - b.order);
  }

  get unsent() {
    return this.answers.filter((entry) => !entry.sent);
  }

  /** The reserved pairs that no tab has answered. */
  get queue() {
    return (this.progress?.pairs ?? []).filter((pair) => !this.answerTo(pair));
  }

  answerTo(pair) {
    return this.#entry(pair)?.answer;
  }

  /** What a pair has gathered: its answer, or until then the notes and seconds that will go with it. */
  workOn(pair) {
    return { comment: "", reasons: [], seconds: 0, ...(this.answerTo(pair) ?? this.store.get(`draft:${pair.id}`)) };
  }

  /** Change the comment or the reasons. Beside an answer they are sent, and otherwise they wait for one. */
  annotate(pair, notes) {
    if (!this.answerTo(pair)) return this.#draft(pair, notes);
    this.#correct(pair, notes, "notes");
    this.#syncIn(TYPING_MS);
  }

  /** The time taken is all that was spent on a pair before its first answer. */
  spend(pair, seconds) {
    if (!this.answerTo(pair)) this.#draft(pair, { seconds: this.workOn(pair).seconds + seconds });
  }

  submit(pair, content) {
    const { comment, reasons, seconds } = this.workOn(pair);
    if (this.answerTo(pair)) this.#correct(pair, { skip: "", ...content }, "choice");
    else this.#enqueue(pair, { ...content, comment, reasons, seconds: Number(seconds.toFixed(3)), correction: false });
    this.store.remove(`draft:${pair.id}`);
    this.loss = null;
    this.sync();
  }

  /** Learn whether another device has changed an answer. */
  async refresh(pair) {
    const entry = this.#entry(pair);
    const reply = entry?.sent && (await this.site.stored(pair).catch(() => null));
    if (!reply?.stored) return;
    this.#acknowledge(entry, reply.stored);
    this.onChange();
  }

  async sync() {
    if (this.#syncing) return;
    this.#syncing = true;
    clearTimeout(this.#timer);
    try {
      // One tab sends at a time, so that an older answer cannot overtake its correction.
      await (navigator.locks?.request(this.store.prefix, () => this.#send()) ?? this.#send());
      this.trouble = null;
    } catch (error) {
      this.trouble = error.trouble ?? "offline";
    }
    this.#syncing = false;
    if (this.trouble !== "revoked") {
      if (this.trouble || this.unsent.length) this.#syncIn(this.trouble ? RETRY_MS : 0);
      else if (!this.progress.completion) this.#pollLater();
    }
    this.onChange();
  }

  #entry(pair) {
    return this.store.get(`pair:${pair.id}`);
  }

  #draft(pair, change) {
    this.store.set(`draft:${pair.id}`, { ...this.workOn(pair), ...change });
  }

  /** The site is told which part was changed, since another device may have changed the other. */
  #correct(pair, change, part) {
    const { answer, sent } = this.#entry(pair);
    const only = sent || answer.only === part ? part : null;
    this.#enqueue(pair, { ...answer, ...change, correction: true, only });
  }

  #enqueue(pair, answer) {
    const order = this.#entry(pair)?.order ?? (this.answers.at(-1)?.order ?? 0) + 1;
    this.store.set(`pair:${pair.id}`, { pair, answer, order, sent: false });
  }

  /** Unless the answer was changed meanwhile, and has yet to be sent again. */
  #acknowledge(entry, stored) {
    if (JSON.stringify(this.#entry(entry.pair)) !== JSON.stringify(entry)) return;
    const answer = { ...stored, seconds: entry.answer.seconds, correction: entry.answer.correction };
    this.store.set(`pair:${entry.pair.id}`, { ...entry, answer, sent: true });
  }

  #syncIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (document.hidden && !this.unsent.length) || this.sync(), milliseconds);
  }

  /** With pairs in hand, only ask for the state: asking for pairs would hold them for someone who has left. */
  #pollLater() {
    const timer = (this.#timer = setTimeout(async () => {
      if (document.hidden) return;
      const reply = this.queue.length && (await this.site.state().catch(() => null));
      if (reply?.state !== this.progress.state) this.sync();
      else if (timer === this.#timer) this.#pollLater();
    }, POLL_MS));
  }

  async #send() {
    let reply = null;
    for (let entry; (entry = this.unsent[0]); ) {
      reply = await this.site.put(entry.pair, entry.answer);
      this.trouble = null;
      if (!reply) {
        this.loss = "refused";
        this.store.remove(`pair:${entry.pair.id}`);
        continue;
      }
      if (reply.overtaken) this.loss = "overtaken";
      this.#acknowledge(entry, reply.stored);
      this.progress = reply;
      this.onChange();
    }
    this.progress = reply ?? (await this.site.next()) ?? fail("unsaved");
    // The site still offers a pair that it had acknowledged: it was restored from a backup.
    for (const pair of this.progress.pairs) {
      if (this.#entry(pair)?.sent) this.#enqueue(pair, this.answerTo(pair));
    }
    for (const old of this.answers.slice(0, -REMEMBERED_ANSWERS)) {
      if (old.sent) this.store.remove(`pair:${old.pair.id}`);
    }
  }
}
