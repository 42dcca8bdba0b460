// Shows a guest's days and show-day weight while they are typed. The server works both out again.

const DAY = 24 * 60 * 60 * 1000;
const POUND = { lb: 1, kg: 0.45359237 };

function field(row, name) {
  return row.querySelector(`[name="${name}"], [name$="-${name}"]`);
}

function showDate(row) {
  const form = row.closest("form");
  const { show_date: typed, show_dates: known, episode } = form.elements;
  if (typed) return Date.parse(typed.value);
  const dates = new URLSearchParams(known?.value);
  return Date.parse(episode ? dates.get(episode.value) : [...dates.values()][0]);
}

function toPounds(text, unit) {
  const [, number, word] = text.match(/^\s*(\d+(?:\.\d*|,\d\d?)?)\s*(kg|lb)?s?\s*$/i) ?? [];
  return number?.replace(",", ".") / POUND[word?.toLowerCase() ?? unit];
}

/** `row` holds one guest's fields: a row of the admin's grid, or a whole form. */
function showWeight(row) {
  const days = field(row, "days");
  const counted = (showDate(row) - Date.parse(field(row, "diet_start").value)) / DAY;
  const isUndated = field(row, "diet_start").value && Number.isNaN(counted);
  if (!isUndated) days.placeholder = counted > 0 ? counted : "";
  const onDiet = Number(days.value || days.placeholder);
  const unit = row.closest("form").elements.unit?.value || "lb";
  const pounds = toPounds(field(row, "starting_weight").value, unit) - onDiet;
  const weight = Number((pounds * POUND[unit]).toFixed(2));
  const output = row.querySelector("[data-show-day]");
  if (output) output.value = onDiet > 0 && weight > 0 ? `${weight} ${unit}` : "";
}

function rowOf(element) {
  return element.closest("tr, form");
}

function showAll() {
  const starts = document.querySelectorAll("[name$=diet_start]:not([type=hidden])");
  for (const start of starts) showWeight(rowOf(start));
}

addEventListener("input", ({ target }) => {
  const name = target.name?.split("-").at(-1);
  if (["show_date", "episode", "unit"].includes(name)) return showAll();
  const row = rowOf(target);
  if (!row || !field(row, "diet_start")) return;
  // The days and the start say the same thing, so the one that was typed last stands.
  const other = { days: "diet_start", diet_start: "days" }[name];
  if (other && target.value) field(row, other).value = "";
  showWeight(row);
});

// A browser sends half a date as none, and the admin's forms don't let it object.
addEventListener(
  "submit",
  (event) => {
    const dates = [...event.target.querySelectorAll("[type=date]")];
    const partial = dates.find(({ validity }) => validity.badInput);
    if (!partial || event.submitter?.formNoValidate) return;
    event.preventDefault();
    event.stopPropagation();
    partial.reportValidity();
  },
  { capture: true },
);

addEventListener("htmx:load", showAll);
showAll();
