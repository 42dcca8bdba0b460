// Sends a form once, with a current token. This loads before the page is drawn, since the second
// half of a double click may land on the page that answered the first.

// For the stylesheets. Safari before 17 has no `@media (scripting)`.
document.documentElement.classList.add("scripted");

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 20;
let isSecondTap = false;

// iOS gives every tap a `detail` of 1, so taps are counted here, from one page to the next.
addEventListener("pointerup", ({ pointerType, screenX: x, screenY: y }) => {
  isSecondTap = false;
  if (pointerType !== "touch") return;
  const last = JSON.parse(sessionStorage.getItem("lastTap"));
  sessionStorage.setItem("lastTap", JSON.stringify({ x, y, time: Date.now() }));
  if (!last || Date.now() - last.time > DOUBLE_TAP_MS) return;
  isSecondTap = Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PIXELS;
});

addEventListener(
  "click",
  (event) => {
    const control = event.target.closest("button:not([type=button]), [type=submit], .controls a");
    const isSecond = event.detail === 2 || (event.detail === 1 && isSecondTap);
    if (!control || !isSecond) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// Signing in again, in another tab, changes the token that this page's forms must send.
addEventListener(
  "submit",
  ({ target }) => {
    const cookie = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
    const field = target.elements.csrfmiddlewaretoken;
    if (cookie && field) field.value = cookie[1];
  },
  { capture: true },
);

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.matches("[method=post]")) return;
  if (form.classList.contains("sending")) return event.preventDefault();
  form.classList.add("sending");
  // The page is still here if its user stopped the request.
  setTimeout(() => form.classList.remove("sending"), 5000);
});
