// The course's JupyterLab extension, on the site and on a student's own computer.

import { confirmReset, pickBackups, restore, tellRestored } from "./actions.js";
import { Browser } from "./browser.js";
import { element, speaking, t, tell, tellFailure } from "./dialog.js";
import { handIn } from "./hand_in.js";
import { OpenLesson } from "./open_lesson.js";
import { honourRaisesException, waitForSlowWidgets } from "./running.js";
import { Server } from "./server.js";
import { conflictsIn, lessonAt, pathOf } from "./stamps.js";

const APPS = { en: "lab", ko: "lab-ko" };

export async function makePlugin(shared) {
  const names = ["@jupyterlab/cells", "@jupyterlab/coreutils", "@jupyterlab/services", "@lumino/widgets"];
  const [{ CodeCell }, { PageConfig }, { ServerConnection }, { Widget }] = await Promise.all(names.map(shared));
  const isSite = Boolean(PageConfig.getOption("mytorchCourseSite"));
  const place = isSite ? new Browser(new URL("..", PageConfig.getBaseUrl())) : new Server(ServerConnection);
  if (isSite) honourRaisesException(CodeCell);
  waitForSlowWidgets();
  return { id: "mytorch-course:plugin", autoStart: true, activate: (app) => void new Course(app, place, CodeCell, Widget) };
}

class Course {
  #open = new Map();

  constructor(app, place, CodeCell, Widget) {
    Object.assign(this, { app, place, CodeCell, Widget });
    this.files = this.#watchFiles(app.serviceManager.contents);
    app.docRegistry.addWidgetExtension("Notebook", { createNew: (panel) => this.#adopt(panel) });
    this.#addCommands();
    const leave = () => this.#open.forEach((lesson) => lesson.save().catch(console.warn));
    app.shell.currentChanged.connect(() => this.#saveAll().then(() => this.#comeBack()));
    document.addEventListener("visibilitychange", () => (document.hidden ? leave() : this.#comeBack()));
    addEventListener("blur", leave);
    addEventListener("focus", () => this.#comeBack());
  }

  get current() {
    const lesson = this.#open.get(this.app.shell.currentWidget);
    return lesson?.isLesson ? lesson : null;
  }

  #saveAll() {
    return Promise.allSettled([...this.#open.values()].map((lesson) => lesson.save()));
  }

  async #comeBack() {
    const lesson = this.current;
    speaking.language = /^(en|ko)\//.exec(this.app.shell.currentWidget?.context?.path)?.[1] ?? speaking.language;
    await lesson?.catchUp().catch(console.warn);
    this.#redraw();
  }

  #redraw() {
    for (const name of ["hand-in", "back-up"]) this.app.commands.notifyCommandChanged(`mytorch-course:${name}`);
    this.#open.forEach((lesson) => this.#drawNotice(lesson));
  }

  // A lesson is merged before it is read. An uploaded backup goes into its lesson, and not beside it.
  #watchFiles(contents) {
    const [get, save] = [contents.get.bind(contents), contents.save.bind(contents)];
    contents.get = async (path, options) => {
      if (options?.type === "notebook" && options.content && lessonAt(path)) {
        await this.#saveAll();
        const { repaired } = await this.place.merge(path).catch((error) => console.warn(error) ?? {});
        if (repaired) tellRepaired();
      }
      return get(path, options);
    };
    contents.save = async (path, model) => {
      const isUpload = model.name && model.format !== "text" && !model.path && /\.(ipynb|json)$/i.test(path);
      if (isUpload && lessonAt(path)) await this.place.ask({ do: "merge", lesson: lessonAt(path).lesson });
      else if (this.place.isSite && lessonAt(path) && model.content?.cells) await this.place.beforeSave(path, model.content);
      const saved = await save(path, model);
      if (isUpload && (model.chunk ?? -1) === -1) takeIn(path).catch(tellFailure);
      return saved;
    };
    const takeIn = async (path) => {
      await this.#saveAll();
      const backup = await get(path, { content: true });
      const reply = await this.place.ask({ do: "restore", backup, language: speaking.language });
      if (reply.problem) return; // some other file
      if (!lessonAt(path)) await contents.delete(path);
      await Promise.all([tellRestored(backup.name, reply), this.#comeBack()]);
    };
    return {
      read: async (path) => (await get(path, { type: "notebook", content: true })).content,
      write: async (path, model) => ({ ...(await contents.save(path, model)), ...(await get(path, { content: false, hash: true })) }),
    };
  }

  #adopt(panel) {
    const lesson = new OpenLesson(panel, this.place, this.files);
    this.#open.set(panel, lesson);
    panel.disposed.connect(() => this.#open.delete(panel));
    panel.context.fileChanged.connect(() => this.#redraw());
    panel.context.pathChanged.connect(() => this.#redraw());
    panel.context.ready.then(() => {
      this.#redraw();
      return lesson.settleConflicts().catch(tellFailure);
    });
  }

  // A line above the notebook, for as long as it is only a copy or has two answers somewhere.
  #drawNotice(lesson) {
    if (!lesson.context.isReady || !lesson.name) return;
    const notice = lesson.isLesson ? this.#conflictNotice(lesson) : this.#copyNotice(lesson);
    if (notice?.text === lesson.notice?.text) return;
    lesson.notice?.widget.dispose();
    lesson.notice = notice;
    if (!notice) return;
    const button = element("button", { onclick: () => notice.action().catch(tellFailure) }, notice.label);
    notice.widget = new this.Widget({ node: element("div", { className: "mytorch-notice" }, notice.text, button) });
    lesson.panel.contentHeader.addWidget(notice.widget);
  }

  #conflictNotice(lesson) {
    const keys = conflictsIn(lesson.notebook()).map(({ key }) => key).join(", ");
    if (!keys) return null;
    const text = t(`You have two different answers to ${keys}.`, `서로 다른 답이 두 개 있습니다: ${keys}`);
    return { text, label: t("Choose", "고르기"), action: () => lesson.settleConflicts() };
  }

  #copyNotice(copy) {
    const text = t("This is a copy. What you write here is not in the lesson.", "복사본입니다. 여기에 쓴 내용은 수업 노트북에 들어가지 않습니다.");
    const action = async () => {
      const backup = { name: copy.panel.title.label, format: "json", content: copy.notebook(), last_modified: new Date().toISOString() };
      await this.#restore([backup]);
      await this.app.commands.execute("docmanager:open", { path: pathOf(speaking.language, copy.name) });
    };
    return { text, label: t("Take its answers into the lesson", "복사본의 답을 수업으로 가져오기"), action };
  }

  async #restore(backups) {
    await this.#saveAll();
    await restore(this.place, backups, () => this.#comeBack());
  }

  #backupLabel() {
    const lesson = this.current;
    const count = lesson ? this.place.notBackedUp(lesson.name, lesson.notebook()).length : 0;
    if (count) return t(`Back up (${count} changed)`, `백업 (바뀐 셀 ${count}개)`);
    return lesson && this.place.lastBackup(lesson.name).at ? t("✓ Backed up", "✓ 백업됨") : t("Back up", "백업");
  }

  async #switchLanguage(lesson) {
    const language = t("ko", "en");
    const path = pathOf(language, lesson.name);
    await lesson.save();
    if (this.place.isSite) return location.assign(new URL(`lite/${APPS[language]}/index.html?path=${encodeURIComponent(path)}`, this.place.address));
    await this.app.commands.execute("docmanager:open", { path });
    lesson.panel.close();
  }

  async #showLessons() {
    await this.#saveAll();
    if (this.place.isSite) location.assign(new URL(t("index.html", "index.ko.html"), this.place.address));
    else await this.app.commands.execute("docmanager:open", { path: `${speaking.language}/index.ipynb` });
  }

  #addCommands() {
    const add = (name, label, action, isVisible = () => Boolean(this.current)) => {
      const execute = () => action(this.current).catch(tellFailure);
      this.app.commands.addCommand(`mytorch-course:${name}`, { label, execute, isVisible, isEnabled: isVisible });
    };
    const backUp = (lesson) => lesson.catchUp().then(() => lesson.download(`${lesson.name}.ipynb`));
    const reset = async (lesson) => (await confirmReset(lesson.name)) && lesson.change({ do: "reset" });
    const { isSite } = this.place;
    add("hand-in", () => t("Hand in", "제출"), (lesson) => handIn(lesson, this.app, this.CodeCell));
    add("back-up", () => (isSite ? this.#backupLabel() : ""), backUp, () => isSite && Boolean(this.current));
    add("restore", () => t("Restore from a File…", "파일에서 복원…"), async () => this.#restore(await pickBackups()), () => true);
    add("switch-language", () => t("한국어로 보기", "Read in English"), (lesson) => this.#switchLanguage(lesson));
    add("reset", () => t("Start Afresh…", "처음부터 다시…"), reset);
    add("lessons", () => t("All Lessons", "수업 목록"), () => this.#showLessons(), () => true);
  }
}

function tellRepaired() {
  tell(
    t("The notebook was damaged", "노트북이 손상되어 있었습니다"),
    t(
      "It has been made again, with the answers that could be found. The damaged file is in the lesson's folder, under earlier.",
      "찾을 수 있는 답을 넣어 노트북을 다시 만들었습니다. 손상된 파일은 수업 폴더의 earlier에 있습니다.",
    ),
  );
}
