// The comment and the reasons beside an answer.
import { $, all, textOf } from "./dom.js";

export const hasNotes = ({ comment, reasons }) => Boolean(comment.trim() || reasons.length);

export function readNotes() {
  return { comment: textOf($("comment")), reasons: all("[name=reason]:checked").map((box) => box.value) };
}

export function drawNotes(notes) {
  // The site trims a comment, which must not take a space from under the cursor.
  if (textOf($("comment")).trim() !== notes.comment.trim()) $("comment").value = notes.comment;
  for (const box of all("[name=reason]")) box.checked = notes.reasons.includes(box.value);
  if (hasNotes(notes)) $("notes").hidden = false;
}

export function openNotes() {
  $("notes").hidden = false;
  $("stray").hidden = true;
  $("comment").focus();
}

export function closeNotes() {
  $("notes").hidden = $("stray").hidden = true;
  $("comment").value = "";
}
