// What our widgets share. Each one's own script follows this.

function make(tag, className, parent, text = "") {
  const node = document.createElement(tag);
  node.className = `mytorch-${className}`;
  node.textContent = text;
  parent.append(node);
  return node;
}

// Returns the widget's root, a way to ask Python, and a way to know whether the view is behind.
// A busy kernel answers late, and one that has been restarted never does. Both are said after a while.
function frame(model, el) {
  const root = make("div", "widget", el);
  make("style", "hiding", root, `.${model.get("view").still} { display: none }`);
  const asleep = make("div", "asleep", root);
  asleep.setAttribute("role", "alert");
  // Or JupyterLab would take the arrow keys for moving between cells.
  root.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
  let waiting = null;
  let number = Math.floor(Math.random() * 1e9);
  let last = null;
  const isBehind = () => last !== null;
  model.on("change:view", () => {
    clearTimeout(waiting);
    waiting = null;
    asleep.textContent = "";
    if (model.get("view").answers === last?.number) last = null;
  });
  function send(action) {
    last = { ...action, number: ++number };
    waiting ??= setTimeout(() => (asleep.textContent = model.get("view").asleep), 2000);
    model.send(last);
  }
  return [root, send, isBehind];
}
