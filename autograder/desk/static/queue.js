// The answers to one question: their marks, the saves that are under way, and what other tabs are doing.
import { ask } from "./asking.js";

const TAB = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);

export class Queue {
  answers = [];
  rubric = [];
  comments = [];
  current = null;
  #others = new Set();
  #stamp = null;
  #texts = new Map();

  // `changed` is called whenever a reply has come.
  constructor(given, changed) {
    Object.assign(this, { given, changed });
  }

  get seen() {
    return this.#stamp[0];
  }

  // What an answer will have once its saves are through.
  markOf(answer) {
    return answer.sending.at(-1) ?? answer.mark;
  }

  draftOf(answer) {
    return JSON.parse(sessionStorage.getItem(answer.key));
  }

  // A draft keeps the version that it was typed over, so a mark that was made since is still noticed.
  keepDraft(answer, mark) {
    if (mark) sessionStorage.setItem(answer.key, JSON.stringify({ ...mark, version: answer.shownVersion }));
    else sessionStorage.removeItem(answer.key);
  }

  textOf(answer) {
    if (!this.#texts.has(answer.key)) {
      const asked = ask("answer", { ...this.given, members: answer.members });
      this.#texts.set(answer.key, asked);
      asked.then((text) => (answer.text = text)).catch(() => this.#texts.delete(answer.key));
    }
    return this.#texts.get(answer.key);
  }

  async sync(isLeaving = false) {
    const at = isLeaving ? null : this.current?.key;
    const reply = await ask("queue", { ...this.given, tab: TAB, at, stamp: this.#stamp }, isLeaving);
    this.#others = new Set(reply.others);
    if (reply.answers && !(this.#stamp?.[0] > reply.stamp[0])) {
      const known = new Map(this.answers.map((each) => [each.key, each]));
      this.answers = reply.answers.map((each) => {
        const key = JSON.stringify([this.given, each.members]);
        const answer = known.get(key) ?? { key, sending: [], turn: Promise.resolve(), version: -1 };
        return each.version >= answer.version && !answer.sending.length ? Object.assign(answer, each) : answer;
      });
      Object.assign(this, { rubric: reply.rubric, comments: reply.comments });
      this.#stamp = reply.stamp;
    }
    this.changed();
  }

  // Saves in the background, after any earlier save of this answer. One that fails stays as a draft.
  send(answer, mark) {
    answer.sending.push(mark);
    answer.failure = null;
    if (mark.comment?.trim() && !this.comments.includes(mark.comment.trim())) this.comments.unshift(mark.comment.trim());
    this.keepDraft(answer, mark);
    answer.turn = answer.turn.then(async () => {
      try {
        if (answer.failure) return; // this one was typed without knowing of that
        const saved = await ask("mark", { ...this.given, members: answer.members, version: answer.shownVersion, ...mark });
        Object.assign(answer, saved, { shownVersion: saved.version });
        const { version, ...draft } = this.draftOf(answer) ?? {};
        this.keepDraft(answer, version === undefined || JSON.stringify(draft) === JSON.stringify(mark) ? null : draft);
      } catch (error) {
        if (error.newer) Object.assign(answer, { mark: error.newer.mark, version: error.newer.version });
        answer.failure = error.message;
      } finally {
        answer.sending.shift();
        this.changed();
      }
    });
  }

  // Claims an answer to start on. Of two tabs that claim the same, only the second hears of the first.
  async first() {
    await this.sync();
    do {
      this.current = this.next(null) ?? null;
      await this.sync();
    } while (this.#others.has(this.current?.key));
    return this.current;
  }

  // The next unmarked answer. Beside other tabs, a jump goes to the middle of the longest free run.
  next(from) {
    const isFree = (each) => each !== from && this.markOf(each).points === null && !each.failure && !this.#others.has(each.key);
    const at = this.answers.indexOf(from) + 1;
    const isAlone = !this.answers.some((each) => this.#others.has(each.key));
    if (isAlone) return [...this.answers.slice(at), ...this.answers.slice(0, at)].find(isFree);
    if (from && this.answers[at] && isFree(this.answers[at])) return this.answers[at];
    const runs = [[]];
    for (const each of this.answers) isFree(each) ? runs.at(-1).push(each) : runs.push([]);
    const longest = runs.reduce((a, b) => (b.length > a.length ? b : a));
    const isApproached = this.#others.has(this.answers[this.answers.indexOf(longest[0]) - 1]?.key);
    return longest[isApproached ? Math.floor(longest.length / 2) : 0];
  }
}
