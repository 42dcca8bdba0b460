// Conveniences only: every page works without this file.

htmx.onLoad((content) => {
  for (const button of content.querySelectorAll("[data-print]")) {
    button.hidden = false;
    button.addEventListener("click", () => window.print());
  }

  for (const button of content.querySelectorAll("[data-copy]")) {
    button.hidden = !navigator.clipboard;
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).value);
      button.textContent = "Copied";
    });
  }
});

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

document.addEventListener("htmx:beforeRequest", ({ target }) => {
  target.querySelector("progress")?.removeAttribute("hidden");
});

document.addEventListener("htmx:afterRequest", ({ target }) => {
  target.querySelector("progress")?.setAttribute("hidden", "");
});
