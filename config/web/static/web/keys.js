// Escape closes an editor or a menu, / reaches search, and Ctrl+Z presses a message's Undo.

function undoButton() {
  const buttons = [...document.querySelectorAll(".toast button, .messagelist button")];
  return buttons.findLast((button) => getComputedStyle(button).visibility === "visible");
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  // Safari ends a composition before it sends the key that did so, with the code 229.
  if (event.isComposing || event.keyCode === 229) return;
  if (key === "Escape") {
    const menu = document.querySelector(".menu[open]");
    if (menu) {
      menu.open = false;
      menu.querySelector("summary").focus();
    } else {
      document.querySelector("[data-cancel]")?.click();
    }
  } else if (key === "/" && !event.ctrlKey && !event.metaKey) {
    const search = document.querySelector("[type=search], #searchbar");
    if (!search || target.matches("input, textarea, select")) return;
    event.preventDefault();
    search.focus();
  } else if (key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey) {
    if (event.repeat || target.matches("input, textarea") || !undoButton()) return;
    event.preventDefault();
    undoButton().click();
  }
});

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (!menu.contains(target) || (type === "click" && target.closest("a"))) menu.open = false;
    }
  });
}

// A number is selected as it takes the focus, so that typing replaces it.
function selectNumber() {
  const field = document.activeElement;
  if (field.matches(".editor :is([type=number], [inputmode=decimal])")) field.select();
}

document.addEventListener("focusin", selectNumber);
selectNumber();
