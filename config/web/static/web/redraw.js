// Changes to a page that is in use: the messages at its foot, and a list that is redrawn, after
// which the pointer and the keyboard must not end up on another row's button.

const CONTROLS = ".controls :is(a, button), .toast button";
const REACTION_MS = 500;
let before = null;

export function showToasts(toasts) {
  const list = document.querySelector("#messages .toasts");
  list.prepend(...toasts);
  htmx.process(list);
}

export function showError(text) {
  const toast = document.createElement("p");
  toast.className = "toast error";
  toast.textContent = text;
  document.querySelector("#messages .toast.error")?.remove();
  document.querySelector("#messages .toasts").append(toast);
}

const keyOf = (control) => control.id || control;

function positionOf(control) {
  const { x, y } = control.getBoundingClientRect();
  return `${Math.round(x + scrollX)},${Math.round(y + scrollY)}`;
}

export function beforeRedraw() {
  const controls = [...document.querySelectorAll(CONTROLS)];
  before = {
    positions: new Map(controls.map((control) => [keyOf(control), positionOf(control)])),
    focused: document.activeElement,
  };
}

function markMovedControls(positions) {
  const controls = [...document.querySelectorAll(CONTROLS)];
  const moved = controls.filter((each) => positions.get(keyOf(each)) !== positionOf(each));
  for (const control of moved) control.classList.add("moved");
  setTimeout(() => {
    for (const control of moved) control.classList.remove("moved");
  }, REACTION_MS);
}

/** The focus goes to a row, as a button there would take an Enter that was meant for another. */
function focusNear(lost) {
  const stops = "#listing, #listing :is([id^=row-], .rows > li)";
  const place =
    document.getElementById(lost.closest("[id^=row-]")?.id) ??
    [...document.querySelectorAll(stops)].find((stop) => stop.getBoundingClientRect().top > -1) ??
    document.getElementById("listing") ??
    document.getElementById("main");
  place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

function afterRedraw() {
  if (!before) return;
  const { positions, focused } = before;
  before = null;
  markMovedControls(positions);
  // A colleague's change may have moved the row, and its refusal with it.
  document.querySelector(".editor:has(.errorlist, .error)")?.scrollIntoView({ block: "center" });
  // htmx has given the focus back if the same id is still there.
  if (!focused.isConnected && document.activeElement === document.body) focusNear(focused);
}

// htmx scrolls straight after this event.
document.addEventListener("htmx:afterSettle", () => queueMicrotask(afterRedraw));

// Nobody aims that fast: this click was meant for what stood here before. Keys have no `detail`.
addEventListener(
  "click",
  (event) => {
    if (event.defaultPrevented || !event.detail || !event.target.closest(".moved")) return;
    event.preventDefault();
    event.stopPropagation();
    showError("The list moved just as you pressed, so that press did nothing.");
  },
  { capture: true },
);
