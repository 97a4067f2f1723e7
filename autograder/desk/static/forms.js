// Every form is sent without leaving the page, and keeps what was typed as a draft until it is saved.
import { ask } from "./asking.js";

function contentOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

const fieldsOf = (form) => [...form.elements].filter((each) => each.name && each.type !== "file");
const valuesOf = (form) => fieldsOf(form).map((each) => (each.type === "checkbox" ? each.checked : each.value));
const forms = new Map();

// What a form is about, which is the same after a reload. `given` is the rest of what it will send.
for (const form of document.querySelectorAll("form[data-action]")) {
  const { version, items, ...about } = JSON.parse(form.dataset.given);
  const key = JSON.stringify([location.pathname, form.dataset.action, about, fieldsOf(form).map((each) => each.name)]);
  const given = { ...about, version, items, seen: Number(document.body.dataset.seen) };
  forms.set(form, { key, given, saved: JSON.stringify(valuesOf(form)) });
  form.autocomplete = "off";
  form.querySelector("output").dataset.draft = document.body.dataset.draft;
  // A draft keeps what its page had seen, so a decision that was made since is still noticed.
  const draft = JSON.parse(sessionStorage.getItem(key));
  if (!draft) continue;
  fieldsOf(form).forEach((field, at) => (field[field.type === "checkbox" ? "checked" : "value"] = draft.values[at]));
  const fresh = { ...given };
  Object.assign(given, draft.given);
  if (keepDraft(form)) form.closest("details")?.setAttribute("open", "");
  else Object.assign(given, fresh);
}

function keepDraft(form) {
  const { key, given, saved } = forms.get(form);
  const isDraft = form.classList.toggle("draft", JSON.stringify(valuesOf(form)) !== saved);
  if (isDraft) sessionStorage.setItem(key, JSON.stringify({ given, values: valuesOf(form) }));
  else sessionStorage.removeItem(key);
  return isDraft;
}

// Points come either from the rubric's items or from what is typed, whichever was touched last.
function followRubric(form, field) {
  const boxes = [...form.querySelectorAll("[name=item]")];
  const { given } = forms.get(form);
  if (field.name === "points" && boxes.length) {
    boxes.forEach((box) => (box.checked = false));
    given.items = null;
  } else if (field.name === "item") {
    const chosen = boxes.filter((box) => box.checked);
    const total = chosen.reduce((sum, box) => sum + Number(box.dataset.points), 0);
    given.items = chosen.map((box) => Number(box.value));
    form.elements.points.value = Number(Math.min(Math.max(total, 0), form.elements.points.dataset.most).toFixed(4));
  }
}

document.addEventListener("input", ({ target }) => {
  if (!forms.has(target.form)) return;
  followRubric(target.form, target);
  keepDraft(target.form);
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.ariaBusy) return;
  const { key, given } = forms.get(form);
  const file = form.querySelector("[type=file]")?.files[0];
  form.ariaBusy = "true";
  try {
    const typed = Object.fromEntries(new FormData(form));
    await ask(form.dataset.action, { ...given, ...typed, ...(file && (await contentOf(file))) });
    sessionStorage.removeItem(key);
    location.reload();
  } catch (error) {
    for (const name of ["version", "seen"]) given[name] = error.newer?.[name] ?? given[name];
    form.querySelector("output").textContent = error.message;
    form.ariaBusy = null;
  }
});

// A page that Back brings out of the browser's cache may be out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());
