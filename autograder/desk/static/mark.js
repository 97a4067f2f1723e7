// Marking by question: one answer at a time, from the keyboard.
import { ask } from "./asking.js";

const $ = (id) => document.getElementById(id);
const given = JSON.parse($("marking").dataset.given);
const words = JSON.parse($("marking").dataset.words);
const most = Number($("marking").dataset.most);

let answers = [];
let rubric = [];
let comments = [];
let current = null;
let items = null; // the chosen ones, or null while the points are typed or unset
let work = Promise.resolve();
const saves = [];
const texts = new Map();

const filled = (text, blanks) => text.replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
const isMarked = (answer) => answer.mark.points !== null;
const keyOf = (answer) => JSON.stringify([given, answer.members]);
const typed = () => ({ items, points: $("points").value.trim(), comment: $("comment").value });

// One thing at a time, so that keys pressed during a save go to the next answer. A failure drops them.
function later(step) {
  const before = work;
  work = before.then(step).catch((error) => {
    if (!error.isShown) $("said").textContent = error.message;
    throw Object.assign(error, { isShown: true });
  });
  const mine = work;
  mine.catch(() => work === mine && (work = Promise.resolve()));
}

function textOf(answer) {
  const key = keyOf(answer);
  if (!texts.has(key)) {
    texts.set(key, ask("answer", { ...given, members: answer.members }));
    texts.get(key).catch(() => texts.delete(key));
  }
  return texts.get(key);
}

function nextUnmarked(from) {
  const at = answers.indexOf(from) + 1;
  return [...answers.slice(at), ...answers.slice(0, at)].find((each) => each !== from && !isMarked(each));
}

function drawItems() {
  [...$("items").children].forEach((row, at) => {
    row.firstElementChild.ariaPressed = String(Boolean(items?.includes(at)));
  });
  if (!items) return;
  const total = items.reduce((sum, at) => sum + (rubric[at]?.points ?? 0), 0);
  $("points").value = Number(Math.min(Math.max(total, 0), most).toFixed(4));
}

function keepDraft() {
  if (current) sessionStorage.setItem(keyOf(current), JSON.stringify(typed()));
  $("said").textContent = "";
}

function choose(chosen, points = "") {
  if (!current) return;
  items = chosen;
  $("points").value = points;
  drawItems();
  keepDraft();
}

function toggle(at) {
  const had = items ?? [];
  if (at < rubric.length) choose(had.includes(at) ? had.filter((each) => each !== at) : [...had, at]);
}

function reuse(text) {
  $("comment").value = text;
  keepDraft();
}

function drawComments() {
  const wanted = document.activeElement === $("comment") ? $("comment").value.toLowerCase() : "";
  const fitting = comments.filter((text) => text.toLowerCase().includes(wanted)).slice(0, 6);
  $("comments").replaceChildren(
    ...fitting.map((text, at) => {
      const button = Object.assign(document.createElement("button"), { title: text, onclick: () => reuse(text) });
      button.append(Object.assign(document.createElement("kbd"), { textContent: `Alt+${at + 1}` }), ` ${text}`);
      return button;
    }),
  );
}

function drawRubric() {
  $("items").replaceChildren(
    ...rubric.map((item, at) => {
      const row = $("item").content.firstElementChild.cloneNode(true);
      const [button, worth] = row.children;
      button.firstElementChild.textContent = at + 1;
      button.lastElementChild.innerHTML = item.html;
      button.onclick = () => (toggle(at), $("answer").focus());
      worth.value = item.points;
      worth.ariaLabel = filled(words.worth, { n: at + 1 });
      worth.onchange = () => later(() => changeRubric({ item: at, points: worth.value }));
      return row;
    }),
  );
}

function drawNames(names, members) {
  const link = (href, textContent) => Object.assign(document.createElement("a"), { href, textContent });
  const lesson = encodeURIComponent(given.lesson);
  const links = names.map((name, at) => link(`/student/${encodeURIComponent(members[at][0])}?lesson=${lesson}`, name));
  $("names").replaceChildren(...links.slice(0, 20));
  if (!$("answer").innerHTML) $("answer").append(link(`/file/${lesson}/${members[0][1]}`, words.missing));
}

async function show(answer) {
  const text = answer && (await textOf(answer));
  current = answer ?? null;
  const count = (some) => some.reduce((sum, each) => sum + each.members.length, 0);
  const [done, all] = [count(answers.filter(isMarked)), count(answers)];
  $("count").textContent = filled(words.progress, { done, all });
  Object.assign(document.querySelector("progress"), { max: all || 1, value: done });
  $("sheet").hidden = !answer;
  $("finished").hidden = Boolean(answer);
  const mark = (answer && JSON.parse(sessionStorage.getItem(keyOf(answer)))) ?? answer?.mark ?? {};
  items = mark.items ?? null;
  $("points").value = mark.points ?? "";
  $("comment").value = mark.comment ?? "";
  $("said").textContent = "";
  document.activeElement.blur();
  drawItems();
  drawComments();
  if (!answer) return;
  $("place").textContent = filled(words.place, { at: answers.indexOf(answer) + 1 });
  $("state").textContent = isMarked(answer) ? words.marked : "";
  $("together").textContent = answer.members.length > 1 ? filled(words.together, { n: answer.members.length }) : "";
  $("answer").innerHTML = text.html; // the server has escaped it
  drawNames(text.names, answer.members);
  const next = nextUnmarked(answer);
  if (next) textOf(next);
}

async function load() {
  const known = new Map(answers.map((each) => [keyOf(each), each]));
  const queue = await ask("queue", given);
  ({ rubric, comments } = queue);
  // The answer on the screen keeps its version, so that a newer mark is still noticed.
  answers = queue.answers.map((each) => {
    const same = known.get(keyOf(each));
    return same && same === current && same.version !== each.version ? same : Object.assign(same ?? {}, each);
  });
  drawRubric();
}

async function changeRubric(change) {
  await ask("rubric", { ...given, ...change });
  await load();
  await show(current);
}

async function send(answer, mark) {
  try {
    Object.assign(answer, await ask("mark", { ...given, members: answer.members, version: answer.version, ...mark }));
    sessionStorage.removeItem(keyOf(answer));
  } catch (error) {
    if (error.newer) Object.assign(answer, { version: error.newer.version, mark: error.newer.mark });
    throw error;
  }
}

async function save() {
  if (!current) return;
  if (!items && !typed().points) throw new Error(words.choose);
  const [answer, before] = [current, current.mark];
  await send(answer, typed());
  saves.push({ answer, before, version: answer.version });
  const { comment } = answer.mark;
  if (comment && !comments.includes(comment)) comments.unshift(comment);
  if (!nextUnmarked(answer)) await load(); // more may have come
  await show(nextUnmarked(answer));
}

async function undo() {
  const last = saves.pop();
  if (!last) throw new Error(words.nothing);
  try {
    await send(last.answer, { ...last.before, version: last.version });
  } catch (error) {
    if (!error.newer) saves.push(last);
    throw error;
  }
  for (const each of saves) if (each.answer === last.answer) each.version = last.answer.version;
  if (!answers.includes(last.answer)) await load();
  await show(answers.find((each) => keyOf(each) === keyOf(last.answer)) ?? last.answer);
  $("said").textContent = words.undone;
}

const step = (by) => show(answers.at(current ? (answers.indexOf(current) + by) % answers.length : Math.min(by, 0)));
const positive = () => [...rubric.keys()].filter((at) => rubric[at].points > 0);

function reveal() {
  $("names").hidden = !$("names").hidden;
  $("reveal").ariaPressed = String(!$("names").hidden);
}

function digit(number, isAllBut) {
  if (!rubric.length) choose(null, number);
  else if (!number) choose([]);
  else if (isAllBut) choose(positive().filter((at) => at !== number - 1));
  else toggle(number - 1);
}

const KEYS = {
  KeyA: () => (rubric.length ? choose(positive()) : choose(null, most)),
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
  later(action);
});

$("points").oninput = () => ((items = null), drawItems(), keepDraft());
$("comment").oninput = () => (keepDraft(), drawComments());
for (const [id, action] of Object.entries({ save, undo, reveal, back: KEYS.ArrowLeft, on: KEYS.ArrowRight })) {
  $(id).onclick = (event) => (event.detail && $(id).blur(), later(action));
}
$("adding").onsubmit = (event) => {
  event.preventDefault();
  later(() => changeRubric(Object.fromEntries(new FormData(event.target))).then(() => event.target.reset()));
};
later(() => load().then(() => show(nextUnmarked(null))));
