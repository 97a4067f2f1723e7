// `explain`'s front end: it tells Python which cell of the result is meant.

function render({ model, el }) {
  const [root, send] = frame(model, el);
  root.classList.add("mytorch-pointer");
  make("div", "help", root, model.get("view").help);
  const picture = make("div", "picture", root);
  const spoken = make("div", "spoken", root);
  spoken.setAttribute("aria-live", "polite");
  const results = `[data-slot^="${model.get("view").strip}:"]`;
  let asked = null;

  function ask({ target }) {
    if (!target.matches(results) || target.dataset.element === asked) return;
    asked = target.dataset.element;
    send({ at: asked.split(",").map(Number) });
  }
  for (const name of ["mousemove", "focusin"]) picture.addEventListener(name, ask);

  function draw() {
    const focused = picture.querySelector(":focus")?.dataset.element;
    picture.innerHTML = model.get("view").svg;
    picture.firstElementChild.setAttribute("role", "group");
    for (const cell of picture.querySelectorAll(results)) {
      cell.setAttribute("tabindex", "0");
      cell.setAttribute("aria-label", `out[${cell.dataset.element}]`);
      if (cell.dataset.element === focused) cell.focus({ preventScroll: true });
    }
    spoken.textContent = model.get("view").alt;
  }

  model.on("change:view", draw);
  draw();
  return () => model.off("change:view", draw);
}

export default { render };
