// Restoring and starting afresh, for a `place`: the browser's storage, or Jupyter's server.

import { Dialog, element, paragraph, speaking, t, tell } from "./dialog.js";

// Asks for files, and gives each as a model of Jupyter's contents API.
export async function pickBackups() {
  const input = element("input", { type: "file", multiple: true });
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve;
    input.click();
  });
  return modelsOf(input.files);
}

export function modelsOf(files) {
  const read = (file) =>
    new Promise((resolve, reject) => {
      const model = { name: file.name, format: "base64", last_modified: new Date(file.lastModified).toISOString() };
      const reader = Object.assign(new FileReader(), { onerror: () => reject(reader.error) });
      reader.onload = () => resolve({ ...model, content: reader.result.split(",")[1] ?? "" });
      reader.readAsDataURL(file);
    });
  return Promise.all([...files].map(read));
}

function linesAbout(name, { problem, restored }) {
  if (problem === "unknown lesson")
    return [t(`${name} is not a notebook of a lesson that is here.`, `이 강좌에 있는 수업의 노트북이 아닙니다: ${name}`)];
  if (problem)
    return [t(`${name} is no backup of this course, or it is damaged.`, `이 강좌의 백업 파일이 아니거나 손상된 파일입니다: ${name}`)];
  const lessons = Object.entries(restored);
  const names = (field) => lessons.filter(([, each]) => each[field]).map(([lesson]) => lesson).join(", ");
  const [all, later, conflicts] = ["digests", "has_later", "conflicts"].map(names);
  return [
    all ? t(`Restored: ${all}`, `복원한 수업: ${all}`) : t(`${name} holds no lesson.`, `파일에 복원할 수업이 없습니다: ${name}`),
    later &&
      t(
        "Where you have changed an answer since that backup, the later one stays. The backup is in the lesson's folder, under earlier.",
        "백업한 뒤에 고친 답은 그대로 두었습니다. 백업 파일은 수업 폴더의 earlier에 있습니다.",
      ),
    conflicts &&
      t(
        `Some answers differ from those that were here. Open the lesson to choose: ${conflicts}`,
        `복원한 답 중 일부가 기존 답과 다릅니다. 수업을 열어서 고르세요: ${conflicts}`,
      ),
  ];
}

export const tellRestored = (name, reply) => tell(t("Restore", "복원"), ...linesAbout(name, reply));

// Merges backups into their lessons, calls `refresh`, and says what became of each.
export async function restore(place, backups, refresh) {
  if (!backups.length) return;
  const dialog = new Dialog(t("Restore", "복원"));
  dialog.show([paragraph(t("Restoring …", "복원하는 중 …"))]);
  const lines = [];
  try {
    for (const backup of backups) {
      const reply = await place.ask({ do: "restore", backup, language: speaking.language });
      lines.push(...linesAbout(backup.name, reply));
    }
  } finally {
    dialog.close();
  }
  const told = tell(t("Restore", "복원"), ...new Set(lines));
  await refresh();
  await told;
}

export async function confirmReset(lesson) {
  const dialog = new Dialog(t(`Start ${lesson} afresh?`, `${lesson} 수업을 처음부터 다시 풀까요?`));
  const what = t(
    "You get a blank notebook in both languages. Your answers are kept in the lesson's folder, under earlier.",
    "한국어판과 영어판 모두 답을 쓰기 전의 상태로 돌아갑니다. 지금까지 쓴 답은 수업 폴더의 earlier에 보관됩니다.",
  );
  const buttons = [dialog.button(t("Cancel", "취소"), false), dialog.button(t("Start afresh", "처음부터 다시"), true, "mytorch-main")];
  return dialog.show([paragraph(what)], buttons);
}
