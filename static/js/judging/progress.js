// What the page says of the work as a whole: the counter, the saved mark and the end.
import { $, all, setText } from "./dom.js";

export function drawCounter(session, isPractice) {
  const { total, share, state, pairs, late = 0 } = session.progress;
  const done = session.progress.done - late + pairs.filter((held) => !held.practice && session.answerTo(held)).length;
  // A campaign that has stopped has no end to count towards.
  const goal = state === "closed" ? 0 : done < share ? Math.min(share, total) : state === "open" && done === total && total;
  const words = $("counter").dataset;
  const template = isPractice ? words.practice : goal ? words.of : words.open;
  setText($("counter"), template.replace("{done}", done).replace("{total}", goal));
  $("progress").hidden = state === "closed";
  $("progress").value = goal ? done / goal : Number(Boolean(share));
  $("beyond").hidden = !share || done < share || isPractice;
}

export function drawStatus({ progress, trouble, loss }, hasUnsent, hasDraft) {
  let status = progress?.done ? "saved" : "";
  if (progress?.late) status = "";
  if (hasDraft) status = "draft";
  if (hasUnsent) status = trouble ?? "saving";
  if (trouble === "revoked") status = "";
  setText($("status"), $("status").dataset[status] ?? "");
  $("status").dataset.state = status;
  for (const notice of all("[data-loss]")) notice.hidden = notice.dataset.loss !== loss;
  $("late").hidden = !progress?.late || trouble === "revoked";
  setText($("late-count"), String(progress?.late ?? ""));
  $("kept").hidden = !hasUnsent;
}

export function drawCompletion(completion) {
  $("completion").hidden = !completion?.code;
  setText($("code"), completion?.code ?? "");
  const isNew = completion?.url && $("return").hidden;
  $("return").hidden = !completion?.url;
  if (isNew) location.assign(($("return").href = completion.url));
}
