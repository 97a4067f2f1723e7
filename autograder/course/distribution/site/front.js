// The front page: each lesson's progress, what is not backed up, and the buttons for both.

import { confirmReset, modelsOf, pickBackups, restore } from "./actions.js";
import { Browser } from "./browser.js";
import { download, element, t, tellFailure, when } from "./dialog.js";
import { conflictsIn, holds, ours, typedCells } from "./stamps.js";

const place = new Browser(new URL(".", location.href));
const language = document.documentElement.lang;
const act = (action) => (event) => action(event).catch(tellFailure).then(draw);

// How many checks showed this mark when the notebook was saved.
function marked(notebook, mark) {
  const shows = (output) => [output.data?.["text/plain"] ?? ""].flat()[0]?.startsWith(mark);
  const checks = notebook.cells.filter((cell) => cell.metadata?.nbgrader?.grade && cell.outputs?.some(shows));
  return new Set(checks.map((cell) => cell.metadata.nbgrader.grade_id)).size;
}

// What a lesson's notebooks come to, without merging them.
function stateOf(lesson, notebooks) {
  const latest = notebooks.filter((each) => notebooks.every((other) => holds(each, other) || !holds(other, each)));
  const most = (mark) => Math.max(...latest.map((each) => marked(each, mark)));
  const changed = [...new Set(latest.flatMap((each) => place.notBackedUp(lesson, each)))];
  const isBegun = latest.some((each) => Object.keys(typedCells(each)).length);
  const hasConflicts = latest.some((each) => conflictsIn(each).length);
  return { passed: most("✓"), ready: most("◇"), changed, isBegun, hasConflicts, named: latest.flatMap(answerNames) };
}

const answerNames = (notebook) => notebook.cells.filter((cell) => cell.metadata?.nbgrader?.solution).map((cell) => cell.id);

function backupLine(lesson, { changed, named }) {
  const { at } = place.lastBackup(lesson);
  if (!at) return element("span", { className: "unsafe" }, t("Not backed up", "백업하지 않음"));
  if (!changed.length) return element("span", { className: "safe" }, t(`✓ Backed up, ${when(at)}`, `✓ 백업됨, ${when(at)}`));
  const answers = changed.filter((key) => named.includes(key));
  const others = changed.length - answers.length;
  const what = [...answers, ...(others ? [t(`other cells (${others})`, `그 밖의 셀 ${others}개`)] : [])].join(", ");
  return element("span", { className: "unsafe" }, t(`Changed since the last backup: ${what}`, `마지막 백업 뒤에 바뀐 내용: ${what}`));
}

async function backUp(lesson) {
  const notebook = await place.notebook(language, lesson).catch(console.warn);
  if (!notebook) return place.backUpAll(); // the merge needs the network, and a backup must not
  download(`${lesson}.ipynb`, notebook);
  place.noteBackup(lesson, Object.values(typedCells(notebook)));
}

function drawLesson(row, state) {
  const { lesson, exercises } = row.dataset;
  const { passed, ready } = state;
  const count = ready > passed ? t(`${ready + passed} ready, of ${exercises}`, `${exercises}문제 중 ${ready + passed}문제 제출 준비됨`) : `${passed}/${exercises}`;
  const reset = async () => (await confirmReset(lesson)) && place.ask({ do: "reset", lesson });
  const button = (text, action) => element("button", { onclick: act(action), ariaLabel: `${text}: ${lesson}` }, text);
  row.querySelector(".state").replaceChildren(
    element("span", {}, element("progress", { max: exercises, value: passed + ready }), ` ${count}`),
    backupLine(lesson, state),
    state.hasConflicts ? element("span", { className: "unsafe" }, t("Two different answers: open it to choose", "서로 다른 답이 두 개 있습니다. 수업을 열어서 고르세요")) : "",
    button(t("Back up", "백업"), () => backUp(lesson)),
    button(t("Start afresh", "처음부터 다시"), reset),
  );
}

async function draw() {
  const work = await place.work();
  const begun = [];
  for (const row of document.querySelectorAll("[data-lesson]")) {
    const { lesson } = row.dataset;
    const state = work[lesson] && stateOf(lesson, work[lesson]);
    if (state?.isBegun) {
      drawLesson(row, state);
      const at = Math.max(0, ...Object.values(ours(work[lesson][0]).work ?? {}).map((stamp) => stamp.at));
      begun.push({ ...state, row, at });
    } else row.querySelector(".state").replaceChildren();
  }
  const unsafe = begun.filter(({ changed }) => changed.length).length;
  const summary = document.getElementById("backed-up");
  summary.className = unsafe ? "unsafe" : "safe";
  summary.textContent = unsafe
    ? t(`Lessons with work that is in no backup: ${unsafe}`, `백업하지 않은 내용이 있는 수업: ${unsafe}개`)
    : t("✓ All your work is backed up.", "✓ 작성한 내용이 모두 백업되어 있습니다.");
  summary.hidden = document.getElementById("back-up").hidden = !begun.length;
  document.body.classList.toggle("begun", begun.length > 0);
  if (!begun.length) return;
  const [title, open] = begun.sort((a, b) => b.at - a.at)[0].row.querySelectorAll("a");
  Object.assign(document.getElementById("start"), { href: open.href, textContent: `${t("Go on with", "이어서 하기:")} ${title.textContent}` });
  place.askToKeep();
  place.kept?.then((isKept) => (document.getElementById("kept").hidden = !isKept));
}

document.getElementById("back-up").onclick = act(() => place.backUpAll());
document.getElementById("restore").onclick = act(async () => restore(place, await pickBackups(), draw));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  act(async () => restore(place, await modelsOf(event.dataTransfer.files), draw))();
});
for (const name of ["pageshow", "focus", "storage"]) addEventListener(name, () => draw().catch(console.warn));
draw().catch(() => (document.getElementById("no-storage").hidden = false));
