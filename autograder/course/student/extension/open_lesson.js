// A lesson's notebook that is open in JupyterLab. It keeps up with what other tabs and files hold.

import { Dialog, download, element, paragraph, t, when } from "./dialog.js";
import { conflictsIn, holds, lessonAt, ours, sourceOf, stamped, typedCells } from "./stamps.js";

const textOf = (notebook) => JSON.stringify(notebook.cells.map(sourceOf));
const rivalsOf = (notebook) => JSON.stringify(conflictsIn(notebook).map(({ key, versions }) => [key, versions.length]));

export class OpenLesson {
  #queue = Promise.resolve();
  #asking = null;

  // `files.read` gives a saved notebook as it is, and `files.write` saves one.
  constructor(panel, place, files) {
    Object.assign(this, { panel, place, files, context: panel.context });
    this.context.saveState.connect((_, state) => state === "started" && this.isLesson && this.#stamp());
    // JupyterLab would ask whether to overwrite or revert, and lose one side. Here both are merged.
    const ask = this.context._raiseConflict;
    this.context._raiseConflict = async (onDisk, model) => {
      if (!this.isLesson) return ask.call(this.context, onDisk, model);
      const saved = await files.write(this.context.path, model);
      this.catchUp().catch(console.warn);
      return saved;
    };
  }

  // False once the file is renamed, and for a copy.
  get isLesson() {
    return Boolean(this.context.isReady && !this.context.isDisposed && lessonAt(this.context.path) && this.name);
  }

  get name() {
    return this.context.model.getMetadata("mytorch_course")?.lesson;
  }

  notebook() {
    return this.context.model.toJSON();
  }

  #stamp() {
    const metadata = stamped(this.notebook());
    if (metadata) this.context.model.setMetadata("mytorch_course", metadata);
  }

  async save() {
    if (this.isLesson && this.context.model.dirty) await this.context.save();
  }

  // Does one thing at a time, each after what the student has typed is saved.
  #inTurn(change) {
    const done = this.#queue.then(async () => {
      if (!this.isLesson) return;
      await this.save();
      await change();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  #show(notebook) {
    const { content } = this.panel;
    const place = content.activeCellIndex;
    this.context.model.fromJSON(notebook);
    content.activeCellIndex = place;
    content.scrollToItem(content.activeCellIndex).catch(() => {});
    return this.context.save();
  }

  // Takes in the work of other tabs, the other language and backups, and a newer text.
  catchUp() {
    return this.#inTurn(async () => {
      const before = textOf(this.notebook());
      await this.place.merge(this.context.path);
      const [saved, shown] = [await this.files.read(this.context.path), this.notebook()];
      if (textOf(shown) !== before) return void this.catchUp().catch(console.warn); // the student has typed since
      const isBehind = !holds(shown, saved) || ours(shown).edition !== ours(saved).edition || rivalsOf(shown) !== rivalsOf(saved);
      if (isBehind && ours(saved).given) await this.#show(saved);
    });
  }

  // Carries out a request that changes the lesson, and shows the result.
  change(request) {
    return this.#inTurn(async () => {
      await this.place.ask({ ...request, lesson: this.name });
      await this.#show(await this.files.read(this.context.path));
    });
  }

  // Has the student choose wherever there are two answers. Gives false if they put it off.
  settleConflicts() {
    this.#asking ??= (async () => {
      let conflict;
      while (this.isLesson && (conflict = conflictsIn(this.notebook())[0])) {
        const digest = await askWhich(conflict);
        if (!digest) return false;
        await this.change({ do: "choose", key: conflict.key, digest });
      }
      return true;
    })().finally(() => (this.#asking = null));
    return this.#asking;
  }

  async download(name) {
    this.#stamp();
    const notebook = this.notebook();
    download(name, notebook);
    if (this.place.isSite) this.place.noteBackup(this.name, Object.values(typedCells(notebook)));
    await this.context.save();
  }
}

function askWhich({ key, versions }) {
  const dialog = new Dialog(t("You have two different answers", "서로 다른 답이 두 개 있습니다"));
  const name = key === "course-student" ? t("your name and number", "이름과 학번") : key;
  const why = t(
    `Choose the one that counts for ${name}. The other is kept in the lesson's folder, under earlier.`,
    `어느 것을 쓸지 고르세요(${name}). 고르지 않은 답은 수업 폴더의 earlier에 보관됩니다.`,
  );
  const choices = versions.map(({ cell, at, language, digest }, number) => {
    const origin = language === "ko" ? t("In Korean", "한국어판") : t("In English", "영어판");
    const button = dialog.button(number ? t("Use this one", "이 답으로 바꾸기") : t("Keep this one", "이 답 그대로 쓰기"), digest);
    return element("section", {}, element("small", {}, `${origin}, ${when(at)}`), element("pre", {}, sourceOf(cell)), button);
  });
  return dialog.show([paragraph(why), ...choices], [dialog.button(t("Later", "나중에"), null)]);
}
