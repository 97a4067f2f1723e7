// Sorts and filters the table of students.
import "./asking.js";

const body = document.querySelector("tbody");
const rows = [...body.rows];
const [search, section, behind] = ["search", "section", "behind"].map((id) => document.getElementById(id));
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

function filter() {
  const wanted = search.value.trim().toLowerCase();
  for (const row of rows) {
    const who = (row.cells[0].textContent + row.cells[1].textContent).toLowerCase();
    row.hidden =
      !who.includes(wanted) ||
      Boolean(section?.value && row.dataset.section !== section.value) ||
      (behind.checked && !row.classList.contains("behind"));
  }
}

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = (a, b) =>
    a.dataset.sort ? a.dataset.sort - b.dataset.sort : collator.compare(a.textContent, b.textContent);
  rows.sort((a, b) => sign * compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex]));
  body.append(...rows);
}

for (const control of [search, section, behind]) control?.addEventListener("input", filter);
for (const heading of document.querySelectorAll("thead th")) heading.onclick = () => sortBy(heading);
filter();
