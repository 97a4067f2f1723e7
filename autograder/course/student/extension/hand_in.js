// The Hand in button: it runs everything, shows the grader's points, and gives the file.

import { Dialog, element, paragraph, t } from "./dialog.js";
import { printedBy, runEverything, unlessStalled } from "./running.js";

// hand_in.py grades the notebook on a second kernel, so a cell that never ends cannot hold the points up.
async function reportOn(lesson, app, until) {
  const notebook = lesson.notebook();
  const cells = notebook.cells.map((cell) => ({ ...cell, outputs: [] }));
  const text = JSON.stringify(JSON.stringify({ ...notebook, cells }));
  const code = `from autograder.course.student.hand_in import print_report\nprint_report(${text})`;
  try {
    const printed = await printedBy(code, app, app.serviceManager.kernelspecs.specs.default, until);
    return JSON.parse(printed.trim().split("\n").pop());
  } catch (error) {
    const total = t(
      `The points could not be worked out here. You can still hand the file in. ${error.message}`,
      `여기서는 점수를 계산하지 못했습니다. 파일은 그대로 제출할 수 있습니다. ${error.message}`,
    );
    return { total, rows: [] };
  }
}

export async function handIn(lesson, app, CodeCell) {
  await lesson.catchUp();
  if (!(await lesson.settleConflicts())) return;
  const dialog = new Dialog(t("Hand in", "제출"));
  const status = paragraph(t("Starting Python afresh …", "파이썬을 다시 시작하는 중 …"));
  let report = null;
  let isRunning = true;
  let given = null;

  async function give() {
    given = report?.file ?? `${lesson.name}.ipynb`;
    await lesson.download(given);
    draw();
  }

  function draw() {
    const rows = report?.rows.map((row) => element("tr", {}, ...row.map((text) => element("td", {}, text))));
    const next = t(
      `${given} is in your downloads. Now hand that file in, where your instructor asks for it.`,
      `파일을 내려받았습니다: ${given}. 이제 선생님이 안내한 곳에 이 파일을 제출하세요.`,
    );
    let label = isRunning ? t("Download without waiting", "기다리지 않고 내려받기") : t("Download anyway", "그래도 내려받기");
    if (given) label = t("Download again", "다시 내려받기");
    const body = [
      paragraph(report?.total ?? t("Working out your points …", "점수를 계산하는 중 …"), "mytorch-total"),
      rows && element("table", {}, ...rows),
      report?.unsigned && paragraph(report.unsigned, "mytorch-warning"),
      given ? paragraph(next) : isRunning && status,
    ];
    dialog.show(body, [element("button", { onclick: give }, label), dialog.button(t("Close", "닫기"), null, "mytorch-main")]);
  }

  draw();
  const graded = reportOn(lesson, app, dialog.closed).then((found) => {
    report = found;
    draw();
  });
  const ran = runEverything(lesson.panel, CodeCell, (number, total) => {
    status.textContent = t(`Running cell ${number} of ${total} …`, `셀 실행 중: ${number}/${total}`);
    return dialog.isOpen;
  }).catch(console.warn); // the file can be handed in without outputs
  await graded;
  // An answer that never ends would hold the notebook's own kernel up for good.
  const session = lesson.panel.sessionContext;
  await unlessStalled(report.is_stuck ? session.restartKernel().catch(console.warn) : ran, session);
  isRunning = false;
  if (dialog.isOpen && !given && !report.unsigned) await give();
  draw();
}
