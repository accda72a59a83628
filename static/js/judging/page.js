// The judging page: draws the session, and turns keys and taps into answers.
import { differences } from "./differences.js";
import { Session } from "./session.js";

const TEXT_SIZES_REM = [1.15, 1, 0.9375, 0.875, 0.8125];
const $ = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const session = new Session({ ...$("desk").dataset }, draw);

let reading = !session.get("instructed");
/** The pair on screen. It stays there until it is answered, whatever the site says meanwhile. */
let pair = null;
/** Whether that pair is one that was answered before: a correction, or a practice pair's feedback. */
let revisiting = false;
let clock = { spent: 0, since: 0 };

function draw() {
  const { progress, trouble } = session;
  const answers = session.answers;
  const unsent = answers.filter((entry) => !entry.sent);
  const isOpen = progress?.state === "open";
  if (!isOpen || !pair || (!revisiting && session.answerTo(pair))) show(isOpen ? session.queue[0] : null);

  let screen = pair ? "pair" : "finished";
  if (!pair && (!progress || unsent.length || progress.pairs.length)) screen = "waiting";
  if (progress?.state === "paused") screen = "paused";
  if (reading) screen = "instructions";
  if (trouble === "revoked") screen = "revoked";
  for (const section of all("[data-screen]")) section.hidden = section.dataset.screen !== screen;

  const status = unsent.length ? (trouble === "revoked" ? "unsaved" : trouble) ?? "saving" : progress?.done && "saved";
  setText($("status"), $("status").dataset[status] ?? "");
  $("status").dataset.state = status;
  $("refused").hidden = !session.refused;
  if (progress) drawCounter(progress);
  drawTools(screen, isOpen && answers);
  if (screen === "pair") fitText();
  if (screen === "finished") drawCompletion(progress.completion);
}

/** The largest size at which the pair fits above the buttons. Phones ignore it, and scroll. */
function fitText() {
  for (const size of TEXT_SIZES_REM) {
    $("texts").style.setProperty("--size", `${size}rem`);
    if ($("texts").offsetTop + $("texts").offsetHeight + $("controls").offsetHeight <= innerHeight) return;
  }
}

function drawCounter({ done, total, share, pairs }) {
  done += pairs.filter((held) => !held.practice && session.answerTo(held)).length;
  const goal = share && done < share ? Math.min(share, total) : done === total && total;
  const words = $("counter").dataset;
  const template = pair?.practice ? words.practice : goal ? words.of : words.open;
  setText($("counter"), template.replace("{done}", done).replace("{total}", goal));
  $("progress").value = goal ? done / goal : Number(Boolean(share));
  $("beyond").hidden = !share || done !== share || revisiting;
}

function drawTools(screen, answers) {
  const judging = screen === "pair";
  $("tools").hidden = !answers || !["pair", "finished", "waiting"].includes(screen);
  $("back").disabled = !answers || !neighbour(-1, answers);
  $("forward").hidden = !revisiting || pair.practice;
  $("skip").disabled = !judging || revisiting || Boolean(pair.practice);
  for (const button of all("#note, #surround")) button.disabled = !judging;
}

function drawCompletion(completion) {
  $("completion").hidden = !completion?.code;
  $("code").textContent = completion?.code;
  $("return").hidden = !completion?.url;
  if (completion?.url) location.assign(($("return").href = completion.url));
}

function show(next, again = false) {
  if (!next && !pair) return;
  [pair, revisiting] = [next, again];
  clock = { spent: 0, since: performance.now() };
  for (const dialog of all("dialog[open]")) dialog.close("");
  if (!pair) return;
  for (const id of ["source", "reference"]) $(id)?.replaceChildren(pair[id] ?? "");
  differences(pair.left, pair.right).forEach((runs, side) => {
    const box = $(side ? "right" : "left");
    const parts = runs.map(([text, differs]) => (differs ? element("mark", text) : text));
    const empty = element("em", $("texts").dataset.empty, { lang: document.documentElement.lang, dir: "auto" });
    box.replaceChildren(...(runs.some(([text]) => text.trim()) ? parts : [empty]));
  });
  showAnswer(session.answerTo(pair));
  scrollTo(0, 0);
}

function showAnswer(answer) {
  const feedback = answer && pair.practice;
  for (const button of all("[data-choice]")) {
    button.ariaPressed = answer ? button.dataset.choice === answer.choice : null;
    button.classList.toggle("expected", button.dataset.choice === feedback?.answer);
  }
  $("revisit").hidden = !answer || feedback;
  $("feedback").hidden = !feedback;
  if (feedback) {
    $("outcome").textContent = $("feedback").dataset[answer.choice === feedback.answer ? "right" : "wrong"];
    $("why").textContent = feedback.why;
  }
  $("comment").value = answer?.comment ?? "";
  for (const box of all("[name=reason]")) box.checked = answer?.reasons?.includes(box.value) ?? false;
  if (answer?.comment || answer?.reasons?.length) $("notes").hidden = false;
}

function answer(content) {
  if (!pair || $("texts").closest("[hidden]") || (pair.practice && revisiting)) return;
  // Should a correction replace an answer that was never sent, the first look is still the time taken.
  const seconds = session.answerTo(pair)?.seconds ?? Math.round(clock.spent + performance.now() - clock.since) / 1000;
  const reasons = all("[name=reason]:checked").map((box) => box.value);
  session.submit(pair, { ...content, seconds, comment: $("comment").value.toWellFormed(), reasons, correction: revisiting });
  show(pair.practice ? pair : session.queue[0], Boolean(pair.practice));
  draw();
}

/** The answered pair before (-1) or after (1) the one on screen. */
function neighbour(step, answers = session.answers) {
  const pairs = answers.map((entry) => entry.pair).filter((answered) => !answered.practice);
  const here = pairs.findIndex((answered) => answered.id === pair?.id);
  return pairs[(here < 0 ? pairs.length : here) + step];
}

function move(step) {
  const other = neighbour(step);
  show(other ?? session.queue[0], Boolean(other));
  draw();
}

function setReading(value) {
  reading = value;
  session.set("instructed", true);
  clock.since = performance.now();
  document.activeElement.blur();
  draw();
}

async function showContext() {
  const current = pair;
  const context = await session.context(current).catch(() => null);
  if (current !== pair) return;
  const boxes = { source: $("source") ?? $("reference"), left: $("left"), right: $("right") };
  const row = (texts, className = "") => {
    const cells = Object.entries(boxes).map(([key, { lang, dir }]) => element("p", texts[key], { lang, dir, className: "text" }));
    return element("div", cells, { className });
  };
  const here = row({ ...pair, source: boxes.source.textContent }, "current");
  const rows = context && [...context.before.map((texts) => row(texts)), here, ...context.after.map((texts) => row(texts))];
  $("neighbours").replaceChildren(...(rows ?? [$("context").dataset.failed]));
  $("context").showModal();
  here.scrollIntoView({ block: "center" });
}

function element(tag, content, properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...[content].flat());
  return node;
}

/** Leaves an unchanged text alone, which a screen reader would otherwise announce again. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function setMarks(on) {
  $("marks").checked = on;
  $("texts").classList.toggle("plain", !on);
  session.set("marks", on);
}

const ACTIONS = {
  start: () => setReading(false),
  help: () => setReading(true),
  back: () => move(-1),
  forward: () => move(1),
  continue: () => move(1),
  surround: showContext,
  marks: () => setMarks($("marks").checked),
  note() {
    $("notes").hidden = !$("notes").hidden;
    $("comment").focus();
  },
  skip() {
    $("skip-reason").value = $("skipping").returnValue = "";
    $("skipping").showModal();
  },
};
const KEYS = {
  1: "[data-choice=left]",
  2: "[data-choice=tied]",
  3: "[data-choice=right]",
  enter: "#start, #continue",
  arrowleft: "#back",
  backspace: "#back",
  arrowright: "#forward",
  c: "#note",
  s: "#skip",
  d: "#surround",
};

for (const [id, action] of Object.entries(ACTIONS)) $(id)?.addEventListener("click", action);
for (const button of all("[data-choice]")) {
  // The second click of a double click would judge a pair that nobody has read.
  button.addEventListener("click", (event) => {
    if (event.detail < 2 || performance.now() - clock.since > 400) answer({ choice: button.dataset.choice });
    if (event.detail) button.blur();
  });
}
$("skipping").addEventListener("close", () => {
  document.activeElement.blur();
  if ($("skipping").returnValue === "skip") answer({ skip: $("skip-reason").value.trim().toWellFormed() });
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target === $("comment")) {
    if (["Enter", "Escape"].includes(event.key) && !event.isComposing) event.target.blur();
    return;
  }
  if (event.key === "Enter" && event.target.matches("a, button") && event.target.offsetParent) {
    if (event.repeat) event.preventDefault();
    return;
  }
  // By position too, for layouts whose top row does not type Western digits.
  const key = /^Digit[123]$/.test(event.code) ? event.code.at(-1) : event.key.toLowerCase();
  const button = KEYS[key] && all(KEYS[key]).find((candidate) => candidate.offsetParent);
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});

// Time in another tab is not time spent on the pair.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) clock.spent += performance.now() - clock.since;
  clock.since = performance.now();
});

setMarks(session.get("marks") ?? true);
draw();
session.sync();
