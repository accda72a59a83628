// The judging page: which screen and which pair are shown, and what the buttons do.
import { Clock } from "./clock.js";
import { $, all, setText, textOf } from "./dom.js";
import { dropHeldKey } from "./input.js";
import { closeNotes, drawNotes, hasNotes, openNotes, readNotes } from "./notes.js";
import * as protocol from "./pairwise.js";
import { drawCompletion, drawCounter, drawStatus } from "./progress.js";
import { Session } from "./session.js";
import { Site } from "./site.js";
import { Store } from "./store.js";

const TEXT_SIZES_REM = [1.15, 1, 0.9375, 0.875, 0.8125];
const site = $("previewed")
  ? new (await import("./preview.js")).Preview(JSON.parse($("previewed").textContent))
  : new Site($("desk").dataset);
const store = new Store($("desk").dataset.store);
const session = new Session(site, store, draw);
const clock = new Clock((timed, seconds) => session.spend(timed, seconds));

let reading = !store.get("instructed");
/** The pair on screen. While the campaign is open it stays until it is answered, whatever else the site says. */
let pair = null;
/** Whether that pair is one that was answered before: a correction, or a practice pair's feedback. */
let revisiting = false;

function draw() {
  const { progress, answers } = session;
  const hasUnsent = answers.some((entry) => !entry.sent);
  const isOpen = progress?.state === "open" && session.trouble !== "revoked";
  if (!isOpen || !pair || revisiting !== Boolean(session.answerTo(pair))) show(isOpen ? session.queue[0] : null);

  const screen = chooseScreen(hasUnsent);
  for (const section of all("[data-screen]")) section.hidden = section.dataset.screen !== screen;
  clock.watch(screen === "pair" ? pair : null);
  const current = pair && !revisiting ? pair : session.queue[0];
  drawStatus(session, hasUnsent, Boolean(current) && hasNotes(session.workOn(current)));
  if (progress) drawCounter(session, Boolean(pair?.practice));
  drawTools(screen, isOpen && answers);
  if (screen === "pair") drawWork();
  if (screen === "finished") drawCompletion(progress.completion);
}

function chooseScreen(hasUnsent) {
  const { progress, trouble } = session;
  if (trouble === "revoked") return "revoked";
  const isComplete = progress?.completion && !hasUnsent;
  if (progress && progress.state !== "open") return isComplete ? "finished" : progress.state;
  if (reading) return "instructions";
  if (pair) return "pair";
  return !progress || hasUnsent || progress.pairs.length ? "waiting" : "finished";
}

function drawTools(screen, answers) {
  const judging = screen === "pair";
  $("tools").hidden = !answers || !["pair", "finished", "waiting"].includes(screen);
  $("back").disabled = !answers || !neighbour(-1, answers);
  $("forward").hidden = !revisiting || pair.practice;
  $("skip").disabled = !judging || revisiting || Boolean(pair.practice);
  for (const button of all("#note, #surround")) button.disabled = !judging;
}

function drawWork() {
  const answer = session.answerTo(pair);
  protocol.drawAnswer(pair, answer);
  drawNotes(session.workOn(pair));
  $("feedback").hidden = !answer || !pair.practice;
  $("revisit").hidden = !answer || answer.skip || pair.practice;
  $("skipped").hidden = !answer?.skip;
  setText($("skipped-for"), answer?.skip ?? "");
  if (answer) $("beyond").hidden = true;
  fitText();
}

/** The largest size at which the pair fits above the buttons. Phones ignore it, and scroll. */
function fitText() {
  for (const size of TEXT_SIZES_REM) {
    $("texts").style.setProperty("--size", `${size}rem`);
    if ($("texts").offsetTop + $("texts").offsetHeight + $("controls").offsetHeight <= innerHeight) return;
  }
}

/** Nothing that was begun on one pair carries over to another. */
function show(next) {
  if (!next && !pair) return;
  pair = next;
  revisiting = Boolean(pair && session.answerTo(pair));
  dropHeldKey();
  for (const dialog of all("dialog[open]")) dialog.close();
  if (document.activeElement.matches("input")) document.activeElement.blur();
  closeNotes();
  if (!pair) return;
  protocol.drawTexts(pair);
  scrollTo(0, 0);
}

function answer(content) {
  if (!$("texts").offsetParent || (pair.practice && revisiting)) return;
  clock.lap();
  session.submit(pair, content);
  show(pair.practice ? pair : session.queue[0]);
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
  show(other ?? session.queue[0]);
  draw();
  if (other) session.refresh(other);
}

function setReading(value) {
  reading = value;
  store.set("instructed", true);
  document.activeElement.blur();
  draw();
}

async function showContext() {
  const current = pair;
  $("neighbours").replaceChildren();
  $("context").showModal();
  const context = await site.context(current).catch(() => null);
  if (current !== pair) return;
  $("neighbours").replaceChildren(...(context ? protocol.contextRows(pair, context) : [$("context").dataset.failed]));
  $("neighbours").querySelector(".current")?.scrollIntoView({ block: "center" });
}

const ACTIONS = {
  start: () => setReading(false),
  help: () => setReading(true),
  back: () => move(-1),
  forward: () => move(1),
  continue: () => move(1),
  surround: showContext,
  note() {
    openNotes();
    fitText();
  },
  skip() {
    $("skip-reason").value = "";
    $("skipping").showModal();
  },
};

for (const [id, action] of Object.entries(ACTIONS)) $(id)?.addEventListener("click", action);
$("notes").addEventListener("input", () => {
  session.annotate(pair, readNotes());
  draw();
});
// Not on "close", which comes later, when another key may have answered the pair.
$("skipping").addEventListener("submit", (event) => {
  event.preventDefault();
  $("skipping").close();
  if (event.submitter.value === "skip") answer({ skip: textOf($("skip-reason")).trim() });
});

protocol.listen(answer, store);
draw();
session.sync();
