// The import's steps: dropping files, the upload's progress, and redrawing after each choice.

import { showError } from "../web/redraw.js";

function chooseFiles(form) {
  const input = form.elements.file;
  const size = [...input.files].reduce((total, file) => total + file.size, 0);
  input.setCustomValidity(size > Number(form.dataset.maxBytes) ? form.dataset.tooLarge : "");
  if (input.reportValidity() && input.files.length) form.elements.continue.click();
}

function redraw(form) {
  form.classList.toggle("outdated", form.matches(".htmx-request"));
  if (!form.matches(".outdated")) form.requestSubmit(form.elements.redraw);
}

function focusOpenQuestion() {
  const question = document.querySelector(".question.open");
  question?.focus();
  question?.scrollIntoView({ block: "center" });
  return question;
}

// A choice that was made while a redraw was on its way would vanish with the answer.
document.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
  if (!target.matches("#import.outdated")) return;
  detail.shouldSwap = false;
  setTimeout(() => redraw(target));
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("#import [type=file]")) chooseFiles(target.form);
  // What is on the screen is always what the choices on the screen give.
  else if (target.matches("#import :is(select, [type=radio], [type=checkbox])")) {
    redraw(target.form);
  }
});

document.addEventListener("click", (event) => {
  if (event.target.closest("#to-questions") && focusOpenQuestion()) event.preventDefault();
});

// Back from the next step comes to these files, and not to an empty form.
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const address = detail.xhr.getResponseHeader("Lineup-Back");
  if (address) history.replaceState(history.state, "", address);
});

// A browser refuses to send a file that has changed since it was chosen, and says only "failed".
document.addEventListener("htmx:sendError", async ({ target }) => {
  const input = target.elements?.file;
  for (const file of input?.files ?? []) {
    try {
      await file.slice(0, 1).arrayBuffer();
    } catch {
      input.value = "";
      return showError(`“${file.name}” has changed since you chose it. Choose it again.`);
    }
  }
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "import") return;
  target.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  // A wide table is drawn from its first column again.
  document.activeElement.closest(".cells > li")?.scrollIntoView({ block: "nearest" });
  // The button that was pressed has gone with its question.
  if (document.activeElement === document.body && !focusOpenQuestion()) target.focus();
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const form = document.getElementById("import");
    if (!form.elements.file || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dragging", type === "dragover");
    if (type === "drop") {
      form.elements.file.files = event.dataTransfer.files;
      chooseFiles(form);
    }
  });
}

document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
  const bar = target.querySelector("progress");
  if (!bar) return;
  // With no value, the bar shows that the server is now reading the file.
  if (detail.loaded < detail.total) bar.value = detail.loaded / detail.total;
  else bar.removeAttribute("value");
});
