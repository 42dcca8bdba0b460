// Makes the admin's rows of guests work as a spreadsheet does. Django's own script adds the rows.

const form = document.querySelector("#episode_form");
const report = document.querySelector("#pasted");
const CELL = "input:not([type=hidden], [type=checkbox])";

const rows = () => [...form.querySelectorAll("tr.form-row:not(.empty-form)")];
const cell = (row, name) => row.querySelector(`.field-${name} input`);
const isBlank = (row) =>
  !row.matches(".has_original") && [...row.querySelectorAll(CELL)].every(({ value }) => !value);

/** Keeps a blank row at the end, until the episode is full. */
function addRowIfNeeded() {
  const all = rows();
  const hasRoom = all.length < form.elements["guests-MAX_NUM_FORMS"].value;
  if (hasRoom && !isBlank(all.at(-1))) form.querySelector(".add-row a")?.click();
}

/** Enter stops at what every guest needs, and at the diet's start only for want of the days. */
function isStop(input) {
  const row = input.closest("tr");
  if (!row) return true;
  if (row.matches(".empty-form")) return false;
  if (input.closest(".field-diet_start")) return !cell(row, "days").value;
  return !!input.closest(".field-name, .field-days, .field-starting_weight");
}

function nextStop(from, step) {
  const inputs = [...form.querySelectorAll(`${CELL}, [type=checkbox]`)];
  const stops = inputs.filter((input) => input === from || isStop(input));
  return stops[stops.indexOf(from) + step];
}

function nextInColumn(from, step) {
  const all = rows();
  const row = all[all.indexOf(from.closest("tr")) + step];
  return row?.cells[from.closest("td").cellIndex].querySelector("input");
}

form.addEventListener("keydown", (event) => {
  const { key, target, shiftKey } = event;
  // Safari ends a composition before it sends the key that did so, with the code 229.
  if (event.isComposing || event.keyCode === 229) return;
  if (!target.matches("input:not([type=submit])")) return;
  let next;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    form.requestSubmit(form.elements._save);
  } else if (key === "Enter") {
    next = nextStop(target, shiftKey ? -1 : 1);
  } else if (key === "Tab" && !shiftKey && target.matches(".field-days input")) {
    next = nextStop(target, 1); // A date that isn't needed would cost four more presses.
  } else if (/^Arrow(Up|Down)$/.test(key) && target.matches("tr input:not([type=date])")) {
    next = nextInColumn(target, key === "ArrowUp" ? -1 : 1);
  } else {
    return;
  }
  event.preventDefault();
  next?.focus();
  next?.select();
});

form.addEventListener("input", ({ target }) => {
  if (!target.closest("tr")) return;
  addRowIfNeeded();
  document.querySelector("#order-outdated")?.removeAttribute("hidden");
});

// A stored weight keeps its unit, and says so. What is typed from now on is in the new one.
form.elements.unit?.addEventListener("input", ({ target: { value: unit } }) => {
  for (const row of rows()) {
    const shown = cell(row, "unit");
    if (!shown) continue;
    if (row.matches(".has_original")) {
      for (const input of row.querySelectorAll(".field-starting_weight input")) {
        if (/\d$/.test(input.value)) input.value += ` ${shown.value}`;
        input.value = input.value.replace(` ${unit}`, "");
      }
    }
    shown.value = unit;
  }
  const label = `Starting weight (${unit})`;
  form.querySelector(".column-starting_weight").textContent = label;
  for (const input of form.querySelectorAll(".field-starting_weight [type=text]")) {
    input.ariaLabel = label;
  }
});

function type(input, value) {
  input[input.type === "checkbox" ? "checked" : "value"] = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Writes a guest under the last row that is used, and gives that row, if there is room. */
function place(guest) {
  addRowIfNeeded();
  const all = rows();
  const row = all[all.findLastIndex((each) => !isBlank(each)) + 1];
  if (!row) return null;
  for (const [name, value] of Object.entries(guest)) type(cell(row, name), value);
  return row;
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function tell(summary, problems = []) {
  const items = problems.map(({ line, cause, text }) =>
    element("li", line ? `Line ${line}: ${cause}` : cause, element("samp", text)),
  );
  report.replaceChildren(element("p", summary), element("ul", ...items));
}

async function read(fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  body.set("show_date", form.elements.show_date?.value ?? "");
  body.set("unit", form.elements.unit?.value ?? "");
  body.set("is_empty", rows().every(isBlank));
  body.set("csrfmiddlewaretoken", document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1]);
  const response = await fetch(report.dataset.url, { method: "POST", body, redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

function fill({ guests, episode, unit, problems }) {
  if (unit && form.elements.unit) type(form.elements.unit, unit);
  for (const [name, value] of Object.entries(episode)) {
    const input = form.elements[name];
    if (value && input && !input.value) type(input, value);
  }
  const placed = [];
  for (const guest of guests) {
    const row = place(guest);
    if (row) placed.push(row);
    else problems.push({ cause: "The episode is full.", text: Object.values(guest).join("\t") });
  }
  const count = placed.length === 1 ? "1 guest" : `${placed.length} guests`;
  tell(placed.length ? `Pasted ${count}. Check them, then save.` : "Nothing was pasted.", problems);
  if (placed.length) cell(placed[0], "name").focus({ preventScroll: true });
  (problems.length ? report : placed[0]).scrollIntoView({ block: "nearest" });
}

/** Each answer reads the same rows again, with that answer added. */
function ask({ question, field, answers }, fields) {
  const buttons = Object.entries(answers).map(([value, label]) => {
    const button = Object.assign(element("button", label), { type: "button", className: "button" });
    button.addEventListener("click", () => paste({ ...fields, [field]: value }));
    return button;
  });
  report.replaceChildren(element("p", question), element("div", ...buttons));
  buttons[0].focus();
}

async function paste(fields) {
  tell("Reading the rows…");
  report.ariaBusy = "true";
  const answer = await read(fields).catch(() => null);
  if (!answer) {
    tell("Nothing was pasted. Check that you are online and signed in, or paste fewer rows.");
  } else if (answer.question) {
    ask(answer, fields);
  } else {
    fill(answer);
  }
  report.ariaBusy = "false";
}

form.addEventListener("paste", (event) => {
  const { target, clipboardData } = event;
  const text = clipboardData.getData("text/plain");
  // One cell's worth is an ordinary paste, and so is a note of several lines.
  const several = target.closest(".field-note") ? /\t/ : /[\t\n\r]/;
  if (!target.closest("tr") || !several.test(text.trim()) || !form.querySelector(".add-row")) return;
  event.preventDefault();
  paste({ text });
});

// A save that overtook a paste would leave its rows behind.
form.addEventListener("submit", (event) => {
  if (report.ariaBusy === "true") event.preventDefault();
});

document.querySelector("#grid-help")?.removeAttribute("hidden");
