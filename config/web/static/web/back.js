// Back shows what is stored now, never an old list or a page from before signing out.

import { formsWithTyping, mayDiscardTyping } from "./typing.js";

// Back and Reload then fetch this address, where they would have asked to send the form again.
function forgetPost() {
  history.replaceState(history.state, "", location.href);
}

// A browser may not ask about leaving a page that is untouched. Until then, what was sent is the
// only copy of a refused form's typing.
if (formsWithTyping(document).length) {
  for (const type of ["click", "keydown"]) addEventListener(type, forgetPost, { once: true });
} else {
  forgetPost();
}

addEventListener("pagehide", ({ persisted }) => {
  document.body.classList.toggle("away", persisted);
});

addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
});

// Back closes an editor that was opened in place, as it does one that came as a page of its own.
const cancelLink = () => document.querySelector("#listing .editor [data-cancel]");
let hasEntry = false; // Whether the history's present entry was added for an editor.

function addEntry(editorAddress) {
  history.replaceState({ ...history.state, beforeEditor: true }, "", cancelLink().href);
  history.pushState({ htmx: true }, "", editorAddress);
  hasEntry = true;
}

document.addEventListener("htmx:afterSettle", () => {
  if (cancelLink() && !hasEntry) addEntry(location.href);
});

document.addEventListener("htmx:pushedIntoHistory", () => {
  hasEntry = false;
});

addEventListener(
  "popstate",
  (event) => {
    if (!hasEntry || !event.state?.beforeEditor) return;
    event.stopImmediatePropagation(); // htmx would load the page again.
    hasEntry = false;
    const cancel = cancelLink();
    // Once the editor has closed, both entries are the same list, and Back should leave it.
    if (!cancel) history.back();
    else if (mayDiscardTyping(document.getElementById("listing"))) cancel.click();
    else addEntry(cancel.closest("form").getAttribute("action"));
  },
  { capture: true },
);
