// Marking by question: one answer at a time, from the keyboard. No key waits for the server.
import { ask } from "./asking.js";
import { Queue } from "./queue.js";

const $ = (id) => document.getElementById(id);
const given = JSON.parse($("marking").dataset.given);
const words = JSON.parse($("marking").dataset.words);
const most = Number($("marking").dataset.most);
const queue = new Queue(given, draw);
const saves = [];
let items = null; // the chosen ones, or null while the points are typed or unset
let drawnRubric = "";
let isTouched = false; // since this answer was shown

const filled = (text, blanks) => text.replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const say = (text) => ($("said").textContent = text);
const typed = () => ({ items, points: $("points").value.trim(), comment: $("comment").value });
const numberIn = (points) => (points === null || points === "" ? null : Number(String(points).replace(",", ".")));
const plain = ({ items, points, comment }) => JSON.stringify([items ? [...items].sort() : numberIn(points), comment?.trim() || ""]);
const worthOf = (at) => (queue.rubric[at]?.is_removed ? 0 : (queue.rubric[at]?.points ?? 0));

function drawItems() {
  [...$("items").children].forEach((row, at) => {
    row.firstElementChild.ariaPressed = String(Boolean(items?.includes(at)));
  });
  if (!items) return;
  const total = items.reduce((sum, at) => sum + worthOf(at), 0);
  $("points").value = Number(Math.min(Math.max(total, 0), most).toFixed(4));
}

// Says whether the screen shows what the record has, or a draft.
function drawState() {
  const answer = queue.current;
  const isDraft = Boolean(answer) && isTouched && plain(typed()) !== plain(queue.markOf(answer));
  $("marking").classList.toggle("is-draft", isDraft);
  $("discard").hidden = !isDraft;
  if (!answer) return;
  const { points } = answer.mark;
  let state = points === null ? "" : words.marked;
  if (isDraft) state = points === null ? words.draft : filled(words.draftOver, { points });
  else if (answer.sending.length) state = words.saving;
  else if (answer.version !== answer.shownVersion) state = filled(words.elsewhere, { points: points ?? "–" });
  $("state").textContent = state;
}

function drawFailures() {
  const failed = queue.answers.filter((each) => each.failure);
  const lines = failed.map((each) => filled(words.failed, { at: queue.answers.indexOf(each) + 1, why: each.failure }));
  if ($("failures").dataset.lines === String(lines)) return;
  $("failures").dataset.lines = lines;
  $("failures").replaceChildren(
    ...failed.map((answer, at) => {
      const line = make("p", { textContent: `${lines[at]} ` });
      line.append(make("button", { textContent: words.goBack, onclick: () => show(answer) }));
      return line;
    }),
  );
}

function draw() {
  const count = (some) => some.reduce((sum, each) => sum + each.members.length, 0);
  const [done, all] = [count(queue.answers.filter((each) => each.mark.points !== null)), count(queue.answers)];
  $("count").textContent = filled(words.progress, { done, all });
  Object.assign(document.querySelector("progress"), { max: all || 1, value: done });
  $("all-marked").hidden = done < all;
  $("not-all").hidden = done === all;
  if (drawnRubric !== JSON.stringify(queue.rubric)) drawRubric();
  drawItems();
  drawState();
  drawFailures();
}

function keepDraft() {
  isTouched = true;
  if (queue.current) queue.keepDraft(queue.current, plain(typed()) === plain(queue.markOf(queue.current)) ? null : typed());
  say("");
  drawState();
}

function choose(chosen, points = "") {
  if (!queue.current) return;
  items = chosen;
  $("points").value = points;
  drawItems();
  keepDraft();
}

function toggle(at) {
  const had = items ?? [];
  if (queue.rubric[at] && !queue.rubric[at].is_removed) choose(had.includes(at) ? had.filter((each) => each !== at) : [...had, at]);
}

function reuse(text) {
  $("comment").value = text;
  keepDraft();
}

function drawComments() {
  const wanted = document.activeElement === $("comment") ? $("comment").value.toLowerCase() : "";
  const fitting = queue.comments.filter((text) => text.toLowerCase().includes(wanted)).slice(0, 6);
  $("comments").replaceChildren(
    ...fitting.map((text, at) => {
      const button = make("button", { title: text, onclick: () => reuse(text) });
      button.append(make("kbd", { textContent: `Alt+${at + 1}` }), ` ${text}`);
      return button;
    }),
  );
}

async function changeRubric(change) {
  try {
    await ask("rubric", { ...given, seen: queue.seen, ...change });
    return true;
  } catch (error) {
    say(error.message);
    drawnRubric = ""; // so that the fields show what the record has
    return false;
  } finally {
    await sync();
  }
}

// The controls of an item that this class has added.
function ownControls(item, at) {
  const change = (more) => changeRubric({ item: at, points: item.points, ...more });
  const row = make("div", { className: "own" });
  const wording = make("input", { value: item.text, ariaLabel: filled(words.wording, { n: at + 1 }) });
  wording.onchange = () => change({ text: wording.value });
  const label = item.is_removed ? words.putBack : words.remove;
  row.append(item.is_removed ? "" : wording, make("button", { textContent: label, onclick: () => change({ is_removed: !item.is_removed }) }));
  return row;
}

function drawRubric() {
  drawnRubric = JSON.stringify(queue.rubric);
  $("items").replaceChildren(
    ...queue.rubric.map((item, at) => {
      const row = $("item").content.firstElementChild.cloneNode(true);
      const [button, worth] = row.children;
      button.firstElementChild.textContent = at + 1;
      button.lastElementChild.innerHTML = item.html;
      button.onclick = () => (toggle(at), $("answer").focus());
      worth.value = item.points;
      worth.ariaLabel = filled(words.worth, { n: at + 1 });
      worth.onchange = () => changeRubric({ item: at, points: worth.value });
      row.classList.toggle("removed", item.is_removed);
      if (item.is_added) row.append(ownControls(item, at));
      return row;
    }),
  );
}

function drawText({ text, members }) {
  const link = (href, textContent) => make("a", { href, textContent });
  const lesson = encodeURIComponent(given.lesson);
  $("answer").innerHTML = text?.html ?? "…"; // the server has escaped it
  const links = text?.names.map((name, at) => link(`/student/${encodeURIComponent(members[at][0])}?lesson=${lesson}`, name));
  $("names").replaceChildren(...(links ?? []).slice(0, 20));
  if (!$("answer").innerHTML) $("answer").append(link(`/file/${lesson}/${members[0][1]}`, words.missing));
}

function show(answer) {
  queue.current = answer ?? null;
  $("sheet").hidden = !answer;
  $("finished").hidden = Boolean(answer);
  const draft = answer && queue.draftOf(answer);
  const mark = draft ?? (answer ? queue.markOf(answer) : {});
  items = mark.items ?? null;
  isTouched = Boolean(draft);
  $("points").value = mark.points ?? "";
  $("comment").value = mark.comment ?? "";
  say("");
  document.activeElement.blur();
  if (answer) {
    // One who has been told why a save failed may replace what is there.
    if (!answer.sending.length) answer.shownVersion = draft && !answer.failure ? draft.version : answer.version;
    $("place").textContent = filled(words.place, { at: queue.answers.indexOf(answer) + 1 });
    $("together").textContent = answer.members.length > 1 ? filled(words.together, { n: answer.members.length }) : "";
    drawText(answer);
    if (!answer.text) queue.textOf(answer).then(() => queue.current === answer && drawText(answer), (error) => say(error.message));
    const at = queue.answers.indexOf(answer);
    for (const each of [queue.next(answer), ...queue.answers.slice(at + 1, at + 5)]) each && queue.textOf(each).catch(() => {});
  }
  draw();
  drawComments();
  sync();
}

function save() {
  const [answer, mark] = [queue.current, typed()];
  if (!answer) return;
  if (!items && !mark.points) return say(words.choose);
  if (!(numberIn(mark.points) >= 0 && numberIn(mark.points) <= most)) return say(filled(words.range, { most }));
  saves.push({ answer, before: queue.markOf(answer) });
  queue.send(answer, mark);
  show(queue.next(answer));
}

function undo() {
  const last = saves.pop();
  if (!last) return say(words.nothing);
  if (last.answer.failure) {
    last.answer.failure = null; // it was never saved
    queue.keepDraft(last.answer, null);
  } else queue.send(last.answer, last.before);
  show(last.answer);
  say(words.undone);
}

function discard() {
  queue.current.failure = null;
  queue.keepDraft(queue.current, null);
  show(queue.current);
}

function step(by) {
  const { answers, current } = queue;
  show(answers.at(current ? (answers.indexOf(current) + by) % answers.length : Math.min(by, 0)));
}

const positive = () => [...queue.rubric.keys()].filter((at) => worthOf(at) > 0);

function reveal() {
  $("names").hidden = !$("names").hidden;
  $("reveal").ariaPressed = String(!$("names").hidden);
}

function digit(number, isAllBut) {
  if (!queue.rubric.length) choose(null, number);
  else if (!number) choose([]);
  else if (isAllBut) choose(positive().filter((at) => at !== number - 1));
  else toggle(number - 1);
}

const KEYS = {
  KeyA: () => (queue.rubric.length ? choose(positive()) : choose(null, most)),
  KeyC: () => $("comment").focus(),
  KeyP: () => $("points").select(),
  KeyN: reveal,
  KeyU: undo,
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
};

// By the key's place and not its letter, which a Korean input method changes.
document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.repeat) return;
  const { code, target } = event;
  const number = code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  const isTyping = target.matches("input, textarea");
  let action = null;
  if (event.altKey) action = number && (() => $("comments").children[number - 1]?.click());
  else if (code === "Escape") action = () => target.blur();
  else if (code.endsWith("Enter")) {
    const isOurs = !target.matches("a, button, summary, #tools .item input, #adding input");
    action = isOurs && !event.shiftKey && event.keyCode !== 229 && save;
  } else if (!isTyping) action = number ? () => digit(Number(number), event.shiftKey) : KEYS[code];
  if (!action) return;
  event.preventDefault();
  action();
});

// Follows what others mark. The answer on the screen never changes by itself, unless there is none.
let syncing = null;
let isWanted = false;
function sync() {
  isWanted = true;
  syncing ??= (async () => {
    while (isWanted) {
      isWanted = false;
      await queue.sync().catch(() => {}); // a save will say so, if the desk has gone
    }
    syncing = null;
    if (!queue.current && !queue.answers.some((each) => each.sending.length) && queue.next(null)) show(queue.next(null));
  })();
  return syncing;
}

$("points").oninput = () => ((items = null), drawItems(), keepDraft());
$("comment").oninput = () => (keepDraft(), drawComments());
for (const [id, action] of Object.entries({ save, undo, reveal, discard, back: KEYS.ArrowLeft, on: KEYS.ArrowRight })) {
  $(id).onclick = (event) => (event.detail && $(id).blur(), action());
}
$("adding").onsubmit = async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  if (await changeRubric(Object.fromEntries(new FormData(form)))) form.reset();
  form.ariaBusy = null;
};
addEventListener("beforeunload", (event) => queue.answers.some((each) => each.sending.length) && event.preventDefault());
addEventListener("pagehide", () => queue.sync(true).catch(() => {}));
queue.first().then(
  (answer) => (show(answer), setInterval(sync, 1000)),
  (error) => say(error.message),
);
