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

// The second half of a double click may land on the next page, where the server would take it as meant.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")?.form?.method === "post") event.preventDefault();
});

// The server does nothing for a form that it has had before. One sent after Back is meant, so it must differ.
let visit = Math.random();
addEventListener("pagehide", () => (visit = Math.random()));
document.addEventListener("formdata", ({ formData }) => {
  if (formData.has("csrfmiddlewaretoken")) formData.set("visit", visit);
}, true);

// The browser cannot point at an invalid field that is folded away, and nobody would see the server's message.
function unfold(element) {
  for (let part = element; (part = part.parentElement.closest("details")); ) part.open = true;
}
const unfoldErrors = () => document.querySelectorAll(".errorlist").forEach(unfold);
document.addEventListener("invalid", ({ target }) => unfold(target), true);
document.addEventListener("htmx:afterSwap", unfoldErrors);
unfoldErrors();

// htmx ignores an error page. Where it stands in for loading a whole page, the user must see it.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.isError && detail.target.matches("main")) detail.shouldSwap = true;
});

// The campaign form shows only what the chosen protocol has.
function showProtocol() {
  const chosen = document.querySelector("[name=protocol]:checked")?.value ?? "pairwise";
  for (const part of document.querySelectorAll("[data-protocols]")) {
    part.hidden = !part.dataset.protocols.split(" ").includes(chosen);
  }
}
document.addEventListener("change", showProtocol);
addEventListener("pageshow", showProtocol);
showProtocol();

// Ticking an earlier campaign takes its sample. On input, so that the cost is asked for with the new size.
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.sample || !target.checked) return;
  const sizes = [...target.form.querySelectorAll("[data-sample]:checked")].map((box) => box.dataset.sample);
  target.form.elements.sample_size.value = Math.max(...sizes);
}, true);
