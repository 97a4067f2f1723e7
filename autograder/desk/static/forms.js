// Every form is sent without leaving the page, so a failure keeps what was typed.
import { ask } from "./asking.js";

function contentOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.ariaBusy) return;
  const given = JSON.parse(form.dataset.given);
  const file = form.querySelector("[type=file]")?.files[0];
  form.ariaBusy = "true";
  try {
    const typed = Object.fromEntries(new FormData(form));
    await ask(form.dataset.action, { ...given, ...typed, ...(file && (await contentOf(file))) });
    location.reload();
  } catch (error) {
    if (error.newer) form.dataset.given = JSON.stringify({ ...given, version: error.newer.version });
    form.querySelector("output").textContent = error.message;
    form.ariaBusy = null;
  }
});
