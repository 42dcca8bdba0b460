// Requests that htmx makes in place. `hx-sync` sends them one at a time, but drops one whose
// control has been redrawn meanwhile, so only the answer to the last of them is drawn.

import { beforeRedraw, showError, showToasts } from "./redraw.js";
import { allowDiscarding, mayDiscardTyping } from "./typing.js";

const waiting = new Map(); // Each control whose request is not sent yet, and its event.
const undrawnToasts = [];
let undrawnQuery = null; // The search, filter and page that undrawn answers have led to.

const parse = (xhr) => new DOMParser().parseFromString(xhr.responseText, "text/html");
const controlOf = ({ elt, triggeringEvent }) => triggeringEvent?.submitter ?? elt;

// htmx fires this when a control is used, and again when its turn comes.
document.addEventListener("htmx:confirm", (event) => {
  const control = controlOf(event.detail);
  if (waiting.get(control) === event.detail.triggeringEvent) return;
  if (waiting.has(control) || control.matches(".busy:not(form)")) return event.preventDefault();
  waiting.set(control, event.detail.triggeringEvent);
  control.classList.add("busy");
});

document.addEventListener("htmx:configRequest", (event) => {
  const request = event.detail;
  const control = controlOf(request);
  waiting.delete(control);
  if (!mayDiscardTyping(request.target, request.elt)) {
    control.classList.remove("busy");
    showToasts(undrawnToasts.splice(0));
    return event.preventDefault();
  }
  // htmx would use the form's latest button, and overlooks one that stands outside the form.
  if (control.form) {
    const action = control.getAttribute("formaction")?.split("#")[0];
    request.path = action ?? control.form.getAttribute("action");
    if (control.name) request.formData.set(control.name, control.value);
  }
  if (undrawnQuery) applyUndrawnQuery(request);
});

/** What this request doesn't itself change carries on from the requests before it. */
function applyUndrawnQuery(request) {
  const drawn = new URLSearchParams(location.search);
  const url = new URL(request.path, location);
  const isSearch = request.elt.matches("[role=search]");
  const query = isSearch ? request.formData : url.searchParams;
  for (const key of new Set([...drawn.keys(), ...undrawnQuery.keys()])) {
    const isTyped = isSearch && request.elt.elements[key]?.type === "search";
    if (isTyped || query.get(key) !== drawn.get(key)) continue;
    if (undrawnQuery.has(key)) query.set(key, undrawnQuery.get(key));
    else query.delete(key);
  }
  request.path = url.pathname + url.search + url.hash;
}

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, target, requestConfig, shouldSwap } = event.detail;
  if (!shouldSwap) return;
  const url = new URL(xhr.responseURL);
  if (url.pathname === "/accounts/login/") {
    showError("You are signed out. Sign in from another tab, then press again here.");
    return event.preventDefault();
  }
  // A refusal is drawn at once, since its user has to answer it.
  const skip = waiting.size && !parse(xhr).querySelector(".errorlist, [role=alert]");
  if (!skip && mayDiscardTyping(target, requestConfig.elt)) return beforeRedraw();
  event.preventDefault();
  allowDiscarding(requestConfig.elt);
  undrawnToasts.push(...parse(xhr).querySelectorAll(".toast"));
  undrawnQuery = url.searchParams;
});

document.addEventListener("htmx:afterSwap", () => {
  undrawnQuery = null;
  if (!waiting.size) return;
  // This was a refusal. The requests behind it have gone with the old #queue.
  for (const control of waiting.keys()) control.classList.remove("busy");
  waiting.clear();
  showError("Your last press came after an error, so it did nothing.");
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  controlOf(detail.requestConfig).classList.remove("busy");
  if (!waiting.size) showToasts(undrawnToasts.splice(0));
});

document.addEventListener("htmx:responseError", ({ detail }) => {
  const explanation = parse(detail.xhr).getElementById("explanation");
  showError(explanation?.textContent.trim() ?? "That didn't work. Try again.");
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, () => {
    showError("No answer came, so that may not be done. It is safe to try again unchanged.");
  });
}

addEventListener("beforeunload", (event) => {
  const writes = [...waiting.keys()].filter((control) => control.form?.matches("[method=post]"));
  if (writes.length) event.preventDefault();
});
