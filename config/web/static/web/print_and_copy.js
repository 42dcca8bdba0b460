// Buttons that need a script, and stay hidden without one. `data-copy` names a field to copy,
// and `data-copy-from` the address of a plain text.

import { showError } from "./redraw.js";

const COPY_BUTTONS = "[data-copy], [data-copy-from]";

async function fetchText(address) {
  // A redirect would lead to the sign-in page.
  const answer = await fetch(address, { redirect: "error" });
  if (!answer.ok) throw new Error(answer.statusText);
  return new Blob([await answer.text()], { type: "text/plain" });
}

function copy({ dataset }) {
  if (dataset.copy) return navigator.clipboard.writeText(document.getElementById(dataset.copy).value);
  // Safari allows a copy only during the click, so the clipboard is given a promise of the text.
  const item = new ClipboardItem({ "text/plain": fetchText(dataset.copyFrom) });
  return navigator.clipboard.write([item]);
}

document.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-print]")) print();
  const button = target.closest(COPY_BUTTONS);
  if (!button) return;
  try {
    await copy(button);
  } catch {
    return showError("Nothing was copied. Reload the page, and try again.");
  }
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => {
    button.textContent = button.dataset.label;
  }, 3000);
});

htmx.onLoad((content) => {
  for (const button of content.querySelectorAll("[data-print]")) button.hidden = false;
  for (const button of content.querySelectorAll(COPY_BUTTONS)) button.hidden = !navigator.clipboard;
});

if (new URLSearchParams(location.search).has("print")) addEventListener("load", () => print());
