// The student's files on the site. They are in JupyterLite's IndexedDB, as models of the contents API.

import { download } from "./dialog.js";
import { holds, lessonAt, ours, pathOf, saveOfThisTab, typedCells } from "./stamps.js";

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

// The lesson whose work a file counts for. The two last names are those that version 0.1.0 gave.
function lessonOfWork(path) {
  const [top, lesson, name, deeper] = path.split("/");
  if (!name || deeper) return null;
  const isContinued = name.startsWith(`${lesson}-new`) || name.slice(2).startsWith(`_${lesson}_${lesson}`);
  return top === ".saves" || lessonAt(path) || (isContinued && !/copy/i.test(name.replaceAll(lesson, ""))) ? lesson : null;
}

const isNotebook = (model) => Array.isArray(model.content?.cells);

export class Browser {
  isSite = true;
  #python = {};
  #queue = Promise.resolve();

  constructor(address) {
    this.address = address;
    this.name = `JupyterLite Storage - ${new URL("lite/", address).pathname}`;
  }

  // What the site holds now, which may have been built again since this page was loaded.
  async course() {
    try {
      this.lastCourse = await (await fetch(new URL("course.json", this.address), { cache: "no-store" })).json();
    } catch (error) {
      if (!this.lastCourse) throw error;
    }
    return this.lastCourse;
  }

  async #open(version) {
    const request = indexedDB.open(this.name, version);
    request.onupgradeneeded = () => request.result.objectStoreNames.contains("files") || request.result.createObjectStore("files");
    const database = await settled(request);
    if (database.objectStoreNames.contains("files")) return database;
    database.close();
    return this.#open(database.version + 1);
  }

  async #transaction(mode, use) {
    const database = await this.#open();
    try {
      const transaction = database.transaction("files", mode);
      const [result] = await Promise.all([use(transaction.objectStore("files")), settled(transaction)]);
      return result;
    } finally {
      database.close(); // JupyterLite could not add its other stores while it is open
    }
  }

  // The stored files of one lesson, or all of them, by their paths.
  files(lesson) {
    return this.#transaction("readonly", async (store) => {
      const paths = (await settled(store.getAllKeys())).filter((path) => !lesson || path.split("/")[1] === lesson);
      const models = await Promise.all(paths.map((path) => settled(store.get(path))));
      return Object.fromEntries(paths.map((path, at) => [path, models[at]]).filter(([, model]) => model.type !== "directory"));
    });
  }

  // Writes and removes files all at once. It removes none that has been saved again since `before`.
  #change(written, removed, before) {
    return this.#transaction("readwrite", async (store) => {
      const now = new Date().toISOString();
      const put = (path, model) => {
        const about = { name: path.split("/").pop(), path, created: now, last_modified: now, writable: true };
        const mimetype = model.format === "json" ? "application/json" : "application/octet-stream";
        store.put({ ...about, mimetype, size: JSON.stringify(model.content).length, ...model }, path);
      };
      for (const [path, model] of Object.entries(written)) {
        put(path, model);
        const parts = path.startsWith(".") ? [] : path.split("/").slice(0, -1);
        parts.forEach((_, at) => put(parts.slice(0, at + 1).join("/"), { type: "directory", format: "json", content: null }));
      }
      for (const path of removed) {
        if ((await settled(store.get(path)))?.last_modified === before[path].last_modified) store.delete(path);
      }
    });
  }

  // The merge is Python's, so that it is the same everywhere. Most visits have nothing to merge, and never load this.
  async #merger() {
    const { kit, pyodide } = await this.course();
    this.#python[kit] ??= (async () => {
      const { loadPyodide } = await import(new URL(pyodide, this.address));
      const [python, wheel] = await Promise.all([loadPyodide(), fetch(new URL(kit, this.address))]);
      python.unpackArchive(await wheel.arrayBuffer(), "zip");
      return python.pyimport("autograder.course.student.requests").answer_in_browser;
    })();
    return this.#python[kit].catch((error) => {
      delete this.#python[kit];
      throw error;
    });
  }

  // Carries out a request of requests.py.
  ask(request) {
    const answered = this.#queue.then(async () => {
      const answer = await this.#merger();
      const before = await this.files(request.lesson);
      const { reply, written, removed } = JSON.parse(answer("autograder/_data/assignments", JSON.stringify(request), JSON.stringify(before)));
      await this.#change(written, removed, before);
      for (const [lesson, { digests }] of Object.entries(reply.restored ?? {})) this.#noteRestored(lesson, digests);
      this.askToKeep();
      return reply;
    });
    this.#queue = answered.catch(() => {});
    return answered;
  }

  // Sees to it that a lesson's notebook has all the work, and the present text.
  async merge(path) {
    const { lesson, language } = lessonAt(path);
    const [{ editions }, files] = await Promise.all([this.course(), this.files(lesson)]);
    if (!editions[lesson]) return {};
    const others = Object.keys(files).filter((each) => each !== path && lessonOfWork(each) && isNotebook(files[each]));
    const notebook = files[path]?.content;
    const isCurrent = !files[path] || (ours(notebook).given && ours(notebook).edition === editions[lesson][language]);
    if (isCurrent && others.every((each) => holds(notebook, files[each].content))) return {};
    return this.ask({ do: "merge", lesson });
  }

  // Keeps what this tab is about to save, where no other tab can save over it.
  async beforeSave(path, notebook) {
    const { lesson } = lessonAt(path);
    const [own, files] = [saveOfThisTab(lesson), await this.files(lesson)];
    const spare = Object.keys(files).filter((each) => each.startsWith(".saves/") && each !== own && holds(notebook, files[each].content));
    await this.#change({ [own]: { type: "notebook", format: "json", content: notebook } }, spare, files);
    if (ours(notebook).work) this.askToKeep();
  }

  // Firefox asks the student, so this waits until there is work to keep.
  askToKeep() {
    this.kept ??= navigator.storage?.persist?.();
  }

  // The notebooks that hold each lesson's work, with the one saved last first.
  async work() {
    const found = {};
    const files = Object.entries(await this.files()).sort(([, a], [, b]) => b.last_modified.localeCompare(a.last_modified));
    for (const [path, model] of files) {
      if (lessonOfWork(path) && isNotebook(model)) (found[lessonOfWork(path)] ??= []).push(model.content);
    }
    return found;
  }

  // A lesson's last backup, as its time and the digests of the cells that were in it.
  lastBackup(lesson) {
    return JSON.parse(localStorage.getItem(`${this.name} backup ${lesson}`)) ?? { digests: [] };
  }

  noteBackup(lesson, digests) {
    localStorage.setItem(`${this.name} backup ${lesson}`, JSON.stringify({ at: Date.now(), digests }));
  }

  #noteRestored(lesson, digests) {
    this.noteBackup(lesson, [...new Set([...this.lastBackup(lesson).digests, ...digests])]);
  }

  // The keys of the cells that have changed since the last backup.
  notBackedUp(lesson, notebook) {
    const saved = new Set(this.lastBackup(lesson).digests);
    return Object.entries(typedCells(notebook)).filter(([, digest]) => !saved.has(digest)).map(([key]) => key);
  }

  // Downloads every file of the student's as one. It needs no network.
  async backUpAll() {
    const [files, work] = await Promise.all([this.files(), this.work()]);
    download(`mytorch-course-backup-${new Date().toLocaleDateString("sv")}.json`, { mytorch_course_backup: 1, files });
    for (const [lesson, notebooks] of Object.entries(work)) {
      this.noteBackup(lesson, notebooks.flatMap((each) => Object.values(typedCells(each))));
    }
  }

  // A lesson's notebook with all its work, or undefined if there is none.
  async notebook(language, lesson) {
    const path = pathOf(language, lesson);
    await this.merge(path);
    return (await this.files(lesson))[path]?.content;
  }
}
