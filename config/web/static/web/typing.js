// Asks before typing is lost. The server marks a form `data-unsaved` when it draws it again with
// what was sent, as after a refusal: its fields then look untouched, but none of it is stored.

// Signing in, and ticking rows in the admin's lists, leave nothing to lose.
const UNGUARDED = ":has([autocomplete=current-password]), #changelist-form";

function isChanged(field) {
  if (field.matches("[type=checkbox], [type=radio]")) return field.checked !== field.defaultChecked;
  if (!field.matches("select")) return field.value !== field.defaultValue;
  const options = [...field.options];
  const drawn = options.findIndex((option) => option.defaultSelected);
  return field.selectedIndex > -1 && field.selectedIndex !== Math.max(drawn, 0);
}

function hasTyping(form) {
  if (form.matches(".sending, .discardable")) return false;
  if (form.matches("[data-unsaved], :has([data-unsaved])")) return true;
  if (form.matches(UNGUARDED)) return false;
  const fields = form.querySelectorAll("input:not([type=file]), textarea, select:not([multiple])");
  return [...fields].some(isChanged);
}

export function formsWithTyping(scope) {
  return [...scope.querySelectorAll("form[method=post]")].filter(hasTyping);
}

/** Stops guarding a form, until more is typed into it. */
export function allowDiscarding(form) {
  form.classList.add("discardable");
}

/** Whether `scope` may be redrawn or left for `source`. A form's own controls send or cancel its typing. */
export function mayDiscardTyping(scope, source = null) {
  const forms = formsWithTyping(scope).filter((form) => !form.contains(source));
  if (forms.length && !confirm("Discard what you typed?")) return false;
  forms.forEach(allowDiscarding);
  return true;
}

addEventListener("input", ({ target }) => target.form?.classList.remove("discardable"));

// What is typed while a form is on its way would vanish with the answer.
addEventListener("beforeinput", (event) => {
  if (event.target.closest(".sending, form[method=post].htmx-request")) event.preventDefault();
});

// Links to files say `data-download`. With `download`, a browser would save a sign-in page as the file.
function leavesPage({ target, ctrlKey, metaKey, shiftKey, altKey }) {
  const link = target.closest("a[href]:not([target], [data-download])");
  if (!link || ctrlKey || metaKey || shiftKey || altKey) return false;
  return !link.href.startsWith(`${location.href.split("#")[0]}#`);
}

// iOS never fires `beforeunload`, so links and forms ask by themselves.
addEventListener("click", (event) => {
  if (event.defaultPrevented || !leavesPage(event)) return;
  if (!mayDiscardTyping(document)) event.preventDefault();
});

// On the document, to come before send_once.js, which takes the form for sent.
document.addEventListener("submit", (event) => {
  if (!event.defaultPrevented && !mayDiscardTyping(document, event.target)) event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  // A page that is away was asked about when it was left.
  if (document.body.matches(".away")) return;
  if (formsWithTyping(document).length) event.preventDefault();
});

// This answer sends the browser on to another page, so the typing has been taken.
addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (detail.xhr.getResponseHeader("HX-Redirect")) allowDiscarding(target);
});

// The admin's chooser of permissions moves options between two lists, which changes no field's value.
for (const type of ["click", "dblclick"]) {
  addEventListener(type, ({ target }) => {
    target.closest(".selector")?.setAttribute("data-unsaved", "");
  });
}
