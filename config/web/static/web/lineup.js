// Conveniences only: every page works without this file.

function complain(text) {
  const note = Object.assign(document.createElement("p"), {
    className: "toast error",
    textContent: text,
  });
  document.getElementById("messages").replaceChildren(note);
}

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).value);
    button.textContent = "Copied";
  });
}

// The import form

function chooseFiles(form) {
  const input = form.elements.file;
  const size = [...input.files].reduce((total, file) => total + file.size, 0);
  input.setCustomValidity(size > Number(form.dataset.maxBytes) ? form.dataset.tooLarge : "");
  input.reportValidity();
  if (form.elements.kept) form.elements.kept.checked = !input.files.length;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("#import [type=file]")) chooseFiles(target.form);
});

document.addEventListener("input", ({ target }) => {
  // Text pasted after a refused file is its correction.
  if (target.matches("#import textarea") && !target.defaultValue && target.form.elements.kept) {
    target.form.elements.kept.checked = !target.value;
  }
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const form = document.getElementById("import");
    if (!form || !event.dataTransfer.types.includes("Files")) return;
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

// Requests made in place

let lastRow;

document.addEventListener("htmx:confirm", (event) => {
  const typed = [...document.querySelectorAll(".editor input")].some(
    (input) => input.value !== input.defaultValue,
  );
  if (typed && !event.target.closest(".editor") && !confirm("Discard what you typed?")) {
    event.preventDefault();
  }
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // htmx overlooks a button that stands outside its form.
  const button = detail.triggeringEvent?.submitter;
  if (button?.name) detail.parameters[button.name] = button.value;
});

document.addEventListener("htmx:beforeRequest", ({ target }) => {
  target.querySelector("progress")?.removeAttribute("hidden");
  lastRow = document.activeElement.closest("tr")?.id;
});

document.addEventListener("htmx:afterRequest", ({ target }) => {
  target.querySelector("progress")?.setAttribute("hidden", "");
});

document.addEventListener("htmx:afterSettle", () => {
  // The control that had the focus is gone, so the keyboard carries on from the same row.
  if (lastRow && document.activeElement === document.body) {
    document.querySelector(`#${lastRow} :is(button, a)`)?.focus({ preventScroll: true });
  }
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname === "/accounts/login/") {
    detail.shouldSwap = false;
    complain("You are signed out. Copy anything you typed, then reload the page to sign in.");
  }
});

document.addEventListener("htmx:responseError", ({ detail }) => {
  const page = new DOMParser().parseFromString(detail.xhr.responseText, "text/html");
  complain(page.getElementById("explanation")?.textContent ?? "That didn't work. Try again.");
});

document.addEventListener("htmx:sendError", () => {
  complain("Lineup can't be reached. What you typed is still here, so try again.");
});
