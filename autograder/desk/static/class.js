// Sorts and filters the table of students.
import "./asking.js";

const body = document.querySelector("tbody");
const rows = [...body.rows];
const [search, section, behind] = ["search", "section", "behind"].map((id) => document.getElementById(id));
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

// The address holds the filter and the order, so that Back returns to them.
function remember(name, value) {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(null, "", address);
}

function filter() {
  remember("search", search.value);
  remember("section", section?.value);
  remember("behind", behind.checked && "1");
  const wanted = search.value.trim().toLowerCase();
  for (const row of rows) {
    const who = (row.cells[0].textContent + row.cells[1].textContent).toLowerCase();
    row.hidden =
      !who.includes(wanted) ||
      Boolean(section?.value && row.dataset.section !== section.value) ||
      (behind.checked && !row.classList.contains("behind"));
  }
}

function sortBy(heading, sign = heading.ariaSort === "ascending" ? -1 : 1) {
  remember("sort", sign * (heading.cellIndex + 1));
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = (a, b) =>
    a.dataset.sort ? a.dataset.sort - b.dataset.sort : collator.compare(a.textContent, b.textContent);
  rows.sort((a, b) => sign * compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]));
  body.append(...rows);
}

for (const control of [search, section, behind]) control?.addEventListener("input", filter);
for (const heading of document.querySelectorAll("thead th")) heading.onclick = () => sortBy(heading);
const asked = new URLSearchParams(location.search);
search.value = asked.get("search") ?? "";
if (section) section.value = asked.get("section") ?? "";
behind.checked = asked.has("behind");
const order = Number(asked.get("sort"));
const sorted = document.querySelectorAll("thead th")[Math.abs(order) - 1];
if (sorted) sortBy(sorted, Math.sign(order));
filter();
