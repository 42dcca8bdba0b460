// One press, one action, and a Back button that tells the truth: for the site and the admin.
// Conveniences only: every page works without this file.

{
  const GIVE_UP_MS = 5000;
  let sent = null; // The form whose typing is on its way.

  const isTyped = (box) =>
    box.type === "checkbox" ? box.checked !== box.defaultChecked : box.value !== box.defaultValue;

  window.hasTyping = (scope) =>
    [...scope.querySelectorAll(":is(input, textarea)[autocomplete=off]")].some(
      (box) => isTyped(box) && !sent?.contains(box),
    );

  addEventListener(
    "submit",
    ({ target }) => {
      // Signing in again, in another tab, changes the token.
      const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
      const field = target.elements.csrfmiddlewaretoken;
      if (token && field) field.value = token[1];
      sent = target;
    },
    { capture: true },
  );

  addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.getAttribute("method")?.toLowerCase() !== "post") return;
    if (form.classList.contains("pressed")) return event.preventDefault();
    form.classList.add("pressed");
    setTimeout(() => form.classList.remove("pressed"), GIVE_UP_MS);
  });

  // What is typed while a form is on its way would vanish with the answer.
  addEventListener("beforeinput", (event) => {
    if (event.target.closest("form.pressed[method=post]")) event.preventDefault();
  });
  addEventListener("input", () => (sent = null));
  addEventListener("beforeunload", (event) => {
    if (hasTyping(document)) event.preventDefault();
  });

  // Back then fetches this address, where it would have asked to send the form again.
  history.replaceState(history.state, "", location.href);

  addEventListener("pagehide", ({ persisted }) => document.body.classList.toggle("away", persisted));
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    sent = document;
    location.reload();
  });
}
