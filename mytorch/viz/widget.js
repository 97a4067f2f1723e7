// What our widgets share. Each one's own script follows this.

function make(tag, className, parent, text = "") {
  const node = document.createElement(tag);
  node.className = `mytorch-${className}`;
  node.textContent = text;
  parent.append(node);
  return node;
}

// Returns the widget's root, and a way to ask Python that says so when no answer comes.
function frame(model, el) {
  const root = make("div", "widget", el);
  make("style", "hiding", root, `.${model.get("view").still} { display: none }`);
  const asleep = make("div", "asleep", root);
  asleep.setAttribute("role", "alert");
  // Or JupyterLab would take the arrow keys for moving between cells.
  root.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
  let waiting = null;
  model.on("change:view", () => {
    clearTimeout(waiting);
    waiting = null;
    asleep.textContent = "";
  });
  function send(action) {
    waiting ??= setTimeout(() => (asleep.textContent = model.get("view").asleep), 2000);
    model.send(action);
  }
  return [root, send];
}
