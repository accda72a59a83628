// A button with data-copy puts that text on the clipboard.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  // The clipboard API is missing on plain HTTP outside localhost.
  if (!navigator.clipboard) return prompt("Copy this:", button.dataset.copy);
  await navigator.clipboard.writeText(button.dataset.copy);
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
});

// A form or button with data-confirm asks before it submits.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// htmx ignores an error page. Where it stands in for loading a whole page, the user must see it.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.isError && detail.target.matches("main")) detail.shouldSwap = true;
});
