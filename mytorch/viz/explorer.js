// The explorer's front end. All the geometry and all the words come from Python.

function render({ model, el }) {
  const [root, send, isBehind] = frame(model, el);
  root.classList.add("mytorch-explorer");
  const buttons = make("div", "buttons", root);
  const sliders = make("div", "sliders", root);
  const code = make("code", "code", root);
  const problem = make("div", "problem", root);
  const readout = make("div", "readout", root);
  const picture = make("div", "picture", root);
  problem.setAttribute("role", "alert");
  const view = () => model.get("view");

  function nameOf(cell) {
    const slot = view().words.slot.replace("#", cell.dataset.slot.split(":")[1]);
    if (!("element" in cell.dataset)) return slot;
    const index = cell.dataset.element.split(",").filter(Boolean);
    const terms = index.map((position, dim) => `${position}×${view().drawn.strides[dim]}`);
    return `y[${index.join(", ")}] → ${[view().drawn.offset, ...terms].join(" + ")} = ${slot}`;
  }

  function light(target) {
    const slot = target?.dataset?.slot;
    const names = [];
    for (const cell of picture.querySelectorAll("[data-slot]")) {
      const lit = cell.dataset.slot === slot;
      cell.classList.toggle("mytorch-lit", lit);
      if (lit && "element" in cell.dataset) names[cell === target ? "unshift" : "push"](nameOf(cell));
    }
    readout.textContent = slot ? names.join("; ") || nameOf(target) : view().words.help;
  }
  for (const name of ["mouseover", "focusin"]) picture.addEventListener(name, (e) => light(e.target));
  for (const name of ["mouseleave", "focusout"]) picture.addEventListener(name, () => light(null));

  function sendLayout() {
    const values = (part) =>
      [...sliders.querySelectorAll(`[data-part=${part}]`)].map((input) => Number(input.value));
    const [offset] = values("offset");
    send({ do: "layout", shape: values("shape"), strides: values("strides"), offset });
  }

  function drawSliders() {
    const { shape, strides, offset, limits, words } = view();
    const wanted = shape.flatMap((size, dim) => [
      ["shape", `${words.shape}[${dim}]`, size],
      ["strides", `${words.strides}[${dim}]`, strides[dim]],
    ]);
    wanted.push(["offset", words.offset, offset]);
    // Keep the inputs while their number stays the same, or a drag would be cut short.
    if (sliders.children.length !== wanted.length) {
      sliders.replaceChildren();
      for (const [part, title] of wanted) {
        const label = make("label", "slider", sliders);
        make("span", "title", label, title);
        const input = make("input", "range", label);
        input.type = "range";
        input.dataset.part = part;
        input.addEventListener("input", sendLayout);
        make("span", "number", label);
      }
    }
    wanted.forEach(([part, , value], position) => {
      const [, input, number] = sliders.children[position].children;
      input.min = Math.min(limits[part][0], value);
      input.max = Math.max(limits[part][1], value);
      // A reply to an earlier step must not take back the later ones.
      if (!input.matches(":active") && !isBehind()) input.value = value;
      number.textContent = value;
    });
  }

  function drawButtons() {
    const { moves, words, can_undo } = view();
    const focused = buttons.querySelector(":focus")?.textContent;
    buttons.replaceChildren();
    const add = (className, text, action) => {
      const button = make("button", className, buttons, text);
      button.addEventListener("click", () => send(action));
      if (text === focused) button.focus();
      return button;
    };
    for (const move of moves) add("move", move, { do: "move", code: move });
    for (const name of ["undo", "reset"]) add("history", words[name], { do: name }).disabled = !can_undo;
  }

  function draw() {
    drawButtons();
    drawSliders();
    code.textContent = view().code;
    problem.textContent = view().problem;
    picture.innerHTML = view().svg;
    picture.firstElementChild.setAttribute("role", "group");
    for (const cell of picture.querySelectorAll("[data-slot]")) {
      cell.setAttribute("tabindex", "0");
      cell.setAttribute("aria-label", nameOf(cell));
    }
    light(null);
  }

  model.on("change:view", draw);
  draw();
  return () => model.off("change:view", draw);
}

export default { render };
