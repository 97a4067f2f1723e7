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

const seconds = (count) => new Promise((done) => setTimeout(done, 1000 * count));

// Waits for `work` on a notebook's kernel, but gives up once that has not been busy for half a minute.
export async function unlessStalled(work, session) {
  let isDone = false;
  const done = work.then(() => (isDone = true));
  let quiet = 0;
  const heard = () => (quiet = 0);
  session.statusChanged.connect(heard);
  while (!isDone && quiet < 30) {
    await Promise.race([done, seconds(1)]);
    quiet = session.session?.kernel?.status === "busy" ? 0 : quiet + 1;
  }
  session.statusChanged.disconnect(heard);
}

// Runs every cell on a fresh kernel, whatever fails, for as long as `mayGoOn(number, total)` says so.
export async function runEverything(panel, CodeCell, mayGoOn) {
  const session = panel.sessionContext;
  await session.ready;
  // A kernel that is restarted while it is still starting may never answer.
  await Promise.race([session.session?.kernel?.info, seconds(20)]);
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
