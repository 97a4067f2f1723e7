// Running a notebook's cells.

// JupyterLite drops every waiting cell at any error, even that of a cell tagged "raises-exception", such
// as the check of a skipped exercise. So the cells wait here instead, and go to the kernel one by one.
export function honourRaisesException(CodeCell) {
  const execute = CodeCell.execute;
  const last = new WeakMap();
  CodeCell.execute = (cell, session, ...rest) => {
    const before = last.get(session);
    if (before) cell.model.executionState = "running";
    const reply = (async () => {
      if ((await before) === "stop" || cell.isDisposed) {
        if (!cell.isDisposed) cell.model.executionState = "idle";
        return "stop";
      }
      return execute(cell, session, ...rest);
    })();
    const mayFail = cell.model.getMetadata("tags")?.includes("raises-exception");
    const outcome = reply.then(
      (done) => (done === "stop" || (done?.content.status === "error" && !mayFail) ? "stop" : "go on"),
      () => "stop", // the kernel was restarted
    );
    last.set(session, outcome);
    outcome.then(() => last.get(session) === outcome && last.delete(session));
    return reply.then((done) => (done === "stop" ? undefined : done));
  };
}

// anywidget gives a widget up for good if its script takes two seconds to load, as it may on a busy machine.
export function waitForSlowWidgets() {
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (time) => timeout(time === 2000 && new Error().stack.includes("/anywidget/") ? 120_000 : time);
}

// Runs every cell on a fresh kernel, whatever fails, for as long as `mayGoOn(number, total)` says so.
export async function runEverything(panel, CodeCell, mayGoOn) {
  const session = panel.sessionContext;
  await session.ready;
  await (session.session?.kernel ? session.restartKernel() : session.startKernel());
  await session.session.kernel.info;
  const cells = panel.content.widgets.filter((cell) => cell.model.type === "code");
  for (const [at, cell] of cells.entries()) {
    if (!mayGoOn(at + 1, cells.length)) return;
    await CodeCell.execute(cell, session);
  }
}

// Runs code on a kernel of its own, and gives what it printed. `until` ends that kernel early.
export async function printedBy(code, app, name, until) {
  const kernel = await app.serviceManager.kernels.startNew({ name });
  const lines = [];
  let failure;
  try {
    const running = kernel.requestExecute({ code, store_history: false });
    running.onIOPub = ({ content }) => {
      if (content.name === "stdout") lines.push(content.text);
      if (content.ename) failure = new Error(`${content.ename}: ${content.evalue}`);
    };
    await Promise.race([running.done, until]);
  } finally {
    kernel.shutdown().catch(() => {});
  }
  if (failure) throw failure;
  return lines.join("");
}
